"""The mathematics. NumPy only: no input, no output, no text."""
