"""Worked solutions as data, and their rendering as terminal text, Markdown and HTML."""
