"""What follows from a deployment, for people to read: its cost, its picture, and what a change does to it."""
