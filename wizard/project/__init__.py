"""The work that the screens and the commands share: review answers, propose a folder, write it."""
