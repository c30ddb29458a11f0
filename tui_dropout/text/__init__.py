"""Reading and formatting numbers and vectors; reading files and writing them whole."""
