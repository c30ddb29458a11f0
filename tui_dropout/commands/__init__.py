"""The command language: a line becomes a command, and a command an outcome."""
