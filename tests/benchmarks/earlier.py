"""This checkout beside an earlier commit, on the same work, through interfaces that both have."""

import os
import random
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from tests.benchmarks.app import SIZE, launching, panels
from tests.benchmarks.batch import PLAIN
from tests.benchmarks.measuring import at_most, in_turn, ms, process, show
from tests.benchmarks.recording import LINES
from tests.support import ROOT, printed
from tests.terminal import Terminal
from tui_dropout.interpreter.interpreter import Interpreter

PROGRAM = [sys.executable, "-m", "tui_dropout"]
MOST_SLOWER = 1.2
SKILLS = ("draw", "mask", "dropout", "backward", "gradient", "momentum", "mixed", "two-updates")
# Each {} is a new number in every round, so that no answer can be remembered.
SMALL = "NEW\nINPUT 4 8.{} 2 6\nP 0.2\nSEED {}\nWEIGHTS 0.{} 0.2 0.3 0.4\nLR 0.000{}"
LARGE, VALLEY = "NEW\nINPUT RANGE 1000000\nSEED {}\nLR 1e-19", "NEW\nLR 0.0{}\nBETA 0.8{}"
COMMANDS = (
    *((SMALL, line) for line in ("TRAIN", "TRACE", "STEP", "UPDATE", "SHOW", "HELP", "UNDO")),
    *((SMALL, line) for line in ("EXPLAIN", "EXPLAIN TRAIN", "EXPECT", "THINNED", "COADAPT")),
    *((SMALL, line) for line in ("DIAGNOSE TRAIN 1 2 3 4", "DIAGNOSE UPDATE 1 2 3 4")),
    *((SMALL, line) for line in ("UPDATE 100", "UPDATE 100000", "PRACTICE CURRENT")),
    (SMALL + "\nUPDATE 10000" + "\nBACK" * 4, "BACK"),
    *((LARGE, line) for line in ("TRAIN", "STEP", "EXPLAIN", "EXPLAIN TRAIN", "UPDATE 100")),
    *((LARGE, f"DIAGNOSE {line} ONES 1000000") for line in ("TRAIN", "UPDATE")),
    (LARGE + "\nUPDATE 100" + "\nBACK" * 4, "BACK"),
    ("NEW\nINPUT ONES 10000\nSEED {}", "EXPECT 100000"),
    ("NEW\nINPUT RANGE 10\nP 0.{}", "THINNED"),
    *((VALLEY, line) for line in ("RACE", "RACE 100000")),
)
CALLS = ("uniforms(n, 5)", "mask(n, 0.3, 5)", "apply_dropout(w, 0.3, 5)")
CALLS += ("momentum_step(w, w, w, beta=0.9, lr=0.1)",)
TIMING = """
import numpy, statistics, timeit
from tui_dropout import *
n = {}
w = numpy.linspace(-1, 1, n)
print(statistics.median(timeit.repeat(lambda: {}, number=1, repeat=201)))
"""


def _unpacked(commit):
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", commit, "tui_dropout"])
    (folder := Path("earlier").resolve()).mkdir()
    subprocess.run(["tar", "-xC", folder], input=archive, check=True)
    return folder


@contextmanager
def _conversation(environment):
    """Times lines sent to a waiting `run`. The answer to HELP QUIT marks the end of theirs."""
    end = subprocess.check_output([*PROGRAM, "run"], input=b"HELP QUIT\n", env=environment)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*PROGRAM, "run"], env=environment, bufsize=0, **pipes) as run:

        def seconds(lines):
            start, heard = time.perf_counter(), b""
            run.stdin.write(f"{lines}\nHELP QUIT\n".encode())
            while not heard.endswith(end):
                chunk = run.stdout.read(2**20)
                assert chunk, heard
                heard = heard[-500:] + chunk
            return time.perf_counter() - start

        yield seconds


# Whatever else the machine does can only add to a time.
_best = partial(in_turn, summary=min)


def _compare(work, now, then):
    show(work, f"{ms(now)}; earlier {ms(then)}", at_most(now / then, MOST_SLOWER))


def _in_either_order(talks, line, setup=""):
    """Whoever goes second finds the processor awake."""
    order = random.sample(talks, 2)
    seconds = {talk: talk(setup) and talk(line) for talk in order}
    return [seconds[talk] for talk in talks]


def _filled(setup):
    return setup.format(*random.sample(range(11, 100), 4))


def _commands(sides, talks):
    for setup, line in COMMANDS:
        rounds, stop = [], time.monotonic() + 2
        while len(rounds) < 9 or (len(rounds) < 601 and time.monotonic() < stop):
            lines = _filled(setup)
            rounds.append(_in_either_order(talks, line, lines))
        size = "10⁶" if setup.startswith(LARGE) else setup.split("\n")[1].partition(".")[0]
        name = line if setup in (SMALL, VALLEY) else f"{line}, {size}"
        _compare(name, *map(median, zip(*rounds, strict=True)))
        if setup in (SMALL, VALLEY) and "000" not in line:
            Path("script.txt").write_text(f"{lines}\n{line}\n")
            _processes("    as a whole process", sides, ["run", "script.txt"], 9)


def _drill(skill):
    """A drill's lines, each with what it counts as."""
    interpreter = Interpreter()
    printed(line := f"PRACTICE {skill} {random.randrange(10**9)}", interpreter)
    yield "PRACTICE", line
    while not (drill := interpreter.state.drill).done:
        right = drill.solution() * 1.0
        yield "HINT", "HINT"
        for kind, values in (
            ("wrong", 1 - right if skill == "mask" else right + 7),
            ("right", right),
        ):
            printed(line := "ANSWER " + " ".join(map(repr, values.tolist())), interpreter)
            yield f"ANSWER, {kind}", line


def _drills(talks):
    times = {}
    for skill in SKILLS * 25:
        for name, line in _drill(skill):
            times.setdefault(name, []).append(_in_either_order(talks, line))
    for name, rounds in times.items():
        _compare(name, *map(median, zip(*rounds, strict=True)))


def _functions(sides):
    def seconds(source, side):
        return float(subprocess.check_output([sys.executable, "-c", source], env=side))

    for n in (4, 10**6):
        for call in CALLS:
            now, then = _best(5, *(partial(seconds, TIMING.format(n, call), s) for s in sides))
            figures = f"{now * 1e6:,.1f} µs; earlier {then * 1e6:,.1f} µs"
            show(f"{call.partition('(')[0]}(), {n:,}", figures, at_most(now / then, MOST_SLOWER))


def _app(sides):
    paths = [side["PYTHONPATH"] for side in sides]
    launches = (partial(launching, PROGRAM, PYTHONPATH=path) for path in paths)
    _compare("app: first frame", *_best(9, *launches))
    for size in (4, 10**6):
        with ExitStack() as stack:
            apps = [stack.enter_context(Terminal(PROGRAM, SIZE, PYTHONPATH=path)) for path in paths]
            for key, both in panels(*((app, size) for app in apps)).items():
                _compare(f"app, {size:,} elements: {key}", *both)


def _processes(work, sides, words, rounds, status=0):
    runs = (lambda s=s: process([*PROGRAM, *words], status=status, env=s)[0] for s in sides)
    _compare(work, *_best(rounds, *runs))


def _subcommands(sides):
    source = Path(PLAIN[1]).read_text()
    Path("right.py").write_text(source)
    Path("faulty.py").write_text(source.replace("/ (1 - p)", "/ p"))
    Path("demo.txt").write_text("\n".join(LINES))
    for status, name in enumerate(("right", "faulty")):
        words = ["check", "--", sys.executable, f"{name}.py"]
        _processes(f"check, a {name} program", sides, words, 9, status)
    for count, rounds in ((8, 15), (1000, 3)):
        words = ["worksheet", *SKILLS, "--count", str(count), "-o", "w.html", "--force"]
        _processes(f"worksheet, {count:,} questions", sides, words, rounds)
    _processes("record", sides, ["record", "demo.txt", "-o", "demo.gif", "--force"], 5)


def beside(commit):
    sides = [os.environ | {"PYTHONPATH": str(folder)} for folder in (ROOT, _unpacked(commit))]
    with ExitStack() as stack:
        talks = [stack.enter_context(_conversation(side)) for side in sides]
        _commands(sides, talks)
        _drills(talks)
    _functions(sides)
    _subcommands(sides)
    _app(sides)
