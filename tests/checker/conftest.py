import sys
from pathlib import Path

import pytest


@pytest.fixture
def python():
    """Source text → the command that runs it. Without `site`, a launch takes half the time."""

    def command(source):
        Path("learner.py").write_text(source, encoding="utf-8")
        return [sys.executable, "-S", "-E", "learner.py"]

    return command
