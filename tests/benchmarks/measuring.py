import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median


def show(work, figures, verdict=""):
    print(f"{work:<50} {figures}{'   ' + verdict if verdict else ''}", flush=True)


def ms(seconds):
    return f"{seconds * 1000:,.{2 if seconds < 0.1 else 0}f} ms"


def at_least(ratio, target):
    return f"{ratio:.2f}× (target {target}× or more: {'met' if ratio >= target else 'MISSED'})"


def at_most(ratio, target):
    return f"{ratio:.2f}× (target {target}× or less: {'met' if ratio <= target else 'MISSED'})"


def timed(work, rounds):
    def once():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return median(once() for _ in range(rounds))


# A child's peak memory starts at its parent's, so a small parent stands between.
_PARENT = """
import os, sys, time
start = time.perf_counter()
_, ending, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print("\\n", time.perf_counter() - start, usage.ru_maxrss / 1024, os.waitstatus_to_exitcode(ending))
"""


def process(command, stdin=None, status=0, **options):
    """Seconds and peak megabytes. Output goes down a pipe, as it would to a grader."""
    with (
        Path(stdin or os.devnull).open() as source,
        subprocess.Popen(
            [sys.executable, "-S", "-c", _PARENT, *command],
            stdin=source,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            **options,
        ) as parent,
    ):
        last = b""
        while chunk := parent.stdout.read1(2**20):
            last = (last + chunk[-500:])[-500:]
    seconds, megabytes, ending = map(float, last.split()[-3:])
    assert ending == status, last
    return seconds, megabytes


def in_turn(rounds, *contenders, summary=median):
    """The median of each, run alternately so that they share whatever else the machine does."""
    results = [[contender() for contender in contenders] for _ in range(rounds)]
    return [summary(column) for column in zip(*results, strict=True)]
