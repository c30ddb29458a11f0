import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import COMMAND
from tui_dropout.checker.running import run
from tui_dropout.text.refusal import Refusal

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")

# The program and its child hold a named pipe open, so its end of file shows that both are gone.
WITH_CHILD = """
import os, time
alive = os.open("alive", os.O_WRONLY)
if os.fork() == 0:
    time.sleep(600)
os.write(alive, b".")
"""


@pytest.fixture
def alive():
    os.mkfifo("alive")
    with os.fdopen(os.open("alive", os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as pipe:
        os.set_blocking(pipe.fileno(), True)
        yield pipe


def test_a_program_need_not_read_its_input(python):
    assert run(python("import os; os.close(0); print(1)"), "MASK\n", 60) == ("1\n", "", 0, None)


def test_bytes_that_are_not_utf8_are_replaced(python):
    assert run(python("import os; os.write(1, b'\\xff 1')"), "", 60).stdout == "\ufffd 1"


def test_the_output_limit_counts_both_streams(python):
    source = "import sys; print('x' * 600_000); print('x' * 600_000, file=sys.stderr)"
    assert run(python(source), "", 60).limit == "flood"


@posix_only
@pytest.mark.parametrize(
    ("then", "seconds", "limit"), [("", 60, None), ("time.sleep(600)", 1, "timeout")]
)
def test_children_end_with_the_program(python, alive, then, seconds, limit):
    assert run(python(WITH_CHILD + then), "", seconds).limit == limit
    assert alive.read() == b"."


@posix_only
def test_a_child_that_leaves_the_group_with_the_pipe_is_not_waited_for(python):
    source = (
        "import subprocess; print(subprocess.Popen(['sleep', '600'], start_new_session=True).pid)"
    )
    ending = run(python(source), "", 60)
    os.kill(int(ending.stdout), signal.SIGKILL)
    assert (ending.status, ending.limit) == (0, None)


@posix_only
def test_ctrl_c_ends_the_program_and_its_children(python):
    os.mkfifo("alive")
    command = [COMMAND, "check", "--", *python(WITH_CHILD + "time.sleep(600)")]
    with (
        subprocess.Popen(
            command,
            stderr=subprocess.PIPE,
            # A test run in the background would pass on its deafness to Ctrl+C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as checking,
        Path("alive").open("rb") as alive,
    ):
        assert alive.read(1) == b"."
        checking.send_signal(signal.SIGINT)
        assert alive.read() == b""
        assert (checking.stderr.read(), checking.wait()) == (b"", 130)


@posix_only
@pytest.mark.parametrize(
    ("program", "advice"),
    [
        ("dropout.py", "put python3 before it"),
        ("python3 dropout.py", "without quotes"),
        ("notes", "put ./ before"),
        ("./notes", "make it executable"),
        ("no-such-program", "name the program"),
    ],
)
def test_a_program_that_cannot_start_is_refused_with_advice(program, advice):
    Path("notes").touch()
    with pytest.raises(Refusal, match=advice):
        run([program], "", 60)
