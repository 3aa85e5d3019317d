"""The screens. Importing this package costs nothing; `app` loads Textual, and `flow` all the rest."""
