"""Runs a learner's program against the interpreter, and names its mistake."""
