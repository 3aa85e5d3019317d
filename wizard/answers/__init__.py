"""What a person says: the questions, and the file that holds the answers. Only shape is checked here."""
