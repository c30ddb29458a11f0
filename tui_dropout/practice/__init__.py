"""Drills, the mistake catalogue, grading, progress and worksheets."""
