import os
import subprocess
import time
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


def process(command, stdin=None, status=0, **options):
    """Seconds and peak megabytes. Output goes down a pipe, as it would to a grader."""
    start = time.perf_counter()
    with open(stdin or os.devnull) as source:  # noqa: PTH123
        child = subprocess.Popen(
            command, stdin=source, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options
        )
    last = b""
    while chunk := child.stdout.read1(2**20):
        last = chunk
    _, ending, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(ending)
    assert child.returncode == status, last[-500:]
    return seconds, usage.ru_maxrss / 1024


def in_turn(rounds, *contenders):
    """The median of each, run alternately so that they share whatever else the machine does."""
    results = [[contender() for contender in contenders] for _ in range(rounds)]
    return [median(column) for column in zip(*results, strict=True)]
