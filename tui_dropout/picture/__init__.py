"""A grid of terminal cells, written as GIF, PNG, SVG or asciicast."""
