"""The commands of practice, and DIAGNOSE."""

import re
from typing import NamedTuple

import numpy as np

from tui_dropout.commands import arguments, needs
from tui_dropout.commands.answers import Said
from tui_dropout.commands.outcome import Command, Consult, Forget, Outcome, Request, Store
from tui_dropout.commands.questions import through_mask
from tui_dropout.commands.sources import Source, fetch, read_source
from tui_dropout.commands.state import NO_RUN, State
from tui_dropout.commands.updates import next_update
from tui_dropout.core.arrays import Vector, frozen
from tui_dropout.core.momentum import RULES
from tui_dropout.core.neuron import Start
from tui_dropout.explain.document import Document, Line, Table, flatten, heading, prose
from tui_dropout.practice import grading, wording
from tui_dropout.practice.drill import SKILLS, Drill, questions_for
from tui_dropout.practice.feedback import feedback
from tui_dropout.practice.generating import generate
from tui_dropout.practice.method import Problem, Question, Values
from tui_dropout.practice.progress import Attempt, Progress
from tui_dropout.text.formatting import counted
from tui_dropout.text.numbers import read_integer
from tui_dropout.text.refusal import Refusal
from tui_dropout.text.vectors import as_mask, read_bits, read_vector

LAST_NUMBER = 10**15
MOST_QUIZZED = 64
_DIAGNOSED = {
    "train": "train",
    "eval": "eval",
    "mask": "mask",
    "rand": "draws",
    "update": "weights",
}
_NOT_FINITE = re.compile(r"\b(?:nan|inf)\b", re.IGNORECASE)


class _Wanted(NamedTuple):
    skill: str | None = None
    number: int | None = None
    rule: str | None = None
    current: bool = False


def _read_wanted(text: str) -> _Wanted:
    """[CURRENT] [skill] [number] [rule]"""
    words = text.lower().split(None, 4)
    current = words[:1] == ["current"]
    skill = number = rule = None
    del words[:current]
    if words and not current and words[-1] in RULES:
        rule = words.pop()
    if words:
        skill = arguments.choice(SKILLS)(words.pop(0))
    if words and not current:
        number = read_integer(words.pop(0))
        if not 0 <= number <= LAST_NUMBER:
            raise Refusal(f"drills are numbered from 0 to {LAST_NUMBER:,}; type one of those")
    if words and not current:
        rule = arguments.choice(RULES)(words.pop(0))
    arguments.nothing(" ".join(words))
    return _Wanted(skill, number, rule, current)


def _update_problem(state: State, count: int = 1) -> Problem:
    """The update under way, or else the next."""
    first = next_update(state, count)
    start = Start(first.number, first.old_weights, first.old_velocity)
    if state.run.under_way and count > 1 and first.setup is not state.setup:
        raise Refusal("the settings changed during this update; type UPDATE to finish it first")
    return Problem(first.setup, len(first.weights), start=start)


def _own_problem(state: State, skill: str) -> Problem:
    setup = state.setup
    if skill == "draw":
        if setup.draws is not None:
            raise Refusal("the draws are fixed, so there is none to work out; type DRAWS AUTO")
        return Problem(setup, 1)
    if skill not in ("mask", "dropout", "backward"):
        return _update_problem(state, 2 if skill == "two-updates" else 1)
    n = needs.length(setup)
    if skill == "mask" and setup.mask is not None:
        raise Refusal("the mask is fixed, so there is none to work out; type MASK AUTO")
    x = needs.input_of(setup) if skill == "dropout" else frozen(np.arange(1.0, n + 1))
    through_mask(setup, x)
    return Problem(setup, n, x)


def _own_drill(state: State, skill: str) -> Drill:
    problem = _own_problem(state, skill)
    if problem.n > MOST_QUIZZED:
        raise Refusal(f"a quiz has {MOST_QUIZZED} elements at most; DIAGNOSE checks longer results")
    questions = questions_for(skill, problem)
    if not questions:
        raise Refusal("the gradient is fixed, so there is none to work out; type GRADIENT AUTO")
    return Drill(skill, None, problem, questions)


def _started(state: State, drill: Drill) -> Outcome:
    document = [
        heading(drill.command),
        *wording.givens(drill),
        Line("result", wording.prompt(drill)),
    ]
    question = "\n".join(line.text for line in flatten(document[1:]))
    fields = {"question": question, "skill": drill.skill, "number": drill.number}
    return Outcome(state._replace(drill=drill), Said(lambda: document, list, **fields))


def _next_drill(state: State, wanted: _Wanted, progress: Progress) -> Outcome:
    skill = wanted.skill or progress.weakest_first()[0].skill
    present = state.drill.number if state.drill and state.drill.skill == skill else None
    number = max(progress.of(skill).last_number, present or 0) % LAST_NUMBER + 1
    return _started(state, generate(skill, number, wanted.rule))


def _practice(state: State, wanted: _Wanted) -> Outcome:
    if wanted.current:
        return _started(state, _own_drill(state, wanted.skill or "mixed"))
    if wanted.skill and wanted.number is not None:
        return _started(state, generate(wanted.skill, wanted.number, wanted.rule))
    return Outcome(state, effect=Consult(lambda progress: _next_drill(state, wanted, progress)))


def _open_drill(state: State) -> Drill:
    if state.drill is None:
        raise Refusal("no drill is under way; PRACTICE starts one")
    if state.drill.done:
        raise Refusal("this drill is finished; PRACTICE starts another")
    return state.drill


def _attempt(drill: Drill, result: str, mistake: str | None = None) -> Store:
    step, first_try = len(drill.answers) + 1, drill.tries == 0 and result != "skipped"
    return Store(Attempt(drill.skill, drill.number, step, result, first_try, mistake))


def _what_next(drill: Drill) -> Line:
    if not drill.done:
        return Line("result", wording.prompt(drill))
    return Line("result", f"Done: {sum(drill.clean)} of {len(drill.clean)} right at the first try.")


def _read_answer(text: str) -> "Source | None":
    """None stands for a result with nan or inf in it, which only dividing by zero explains."""
    if not text.startswith("@") and _NOT_FINITE.search(text):
        return None
    return read_source(text, read_bits if "True" in text or "False" in text else read_vector)


def _values(source: "Source | None", problem: Problem, truth: Values) -> Vector:
    """Refuses what is a typo rather than an attempt."""
    if source is None:
        if problem.setup.p == 1 and truth.dtype.kind == "f":
            return np.full(len(truth), np.nan)
        raise Refusal("nan and inf are not finite; type ordinary numbers")
    values, _ = fetch(source)
    if len(values) != len(truth):
        raise Refusal(
            f"this takes {counted(len(truth), 'number')}, not {len(values):,}; type it again"
        )
    if truth.dtype.kind == "b":
        as_mask(values)
    return values


def _read_drill_answer(text: str) -> str:
    """Kept as text: 0,2 is one number or two according to the question."""
    if not text:
        raise Refusal("the numbers are missing")
    if not re.fullmatch(r"[-−]?\d+,\d+", text):
        _read_answer(text)
    return text


def _answer(state: State, text: str) -> Outcome:
    drill = _open_drill(state)
    truth = drill.solution()
    if re.fullmatch(r"[-−]?\d+,\d+", text) and not re.fullmatch(r"[-−]?[1-9]\d*,\d{3}", text):
        text = text.replace(",", "." if len(truth) == 1 else " ")
    values = _values(_read_answer(text), drill.problem, truth)
    verdict = drill.grade(values)
    document = feedback(verdict, drill.problem, drill.question, len(values))
    after, effect = drill, None
    if verdict.kind == "right":
        after, effect = drill.moved_on(values, answered=True), _attempt(drill, "right")
    elif verdict.kind == "wrong":
        after = drill._replace(tries=drill.tries + 1)
        effect = _attempt(drill, "wrong", next(iter(verdict.names), None))
    more = (
        [*wording.worked(drill, drill.question), _what_next(after)]
        if verdict.kind == "right"
        else []
    )
    fields = {"correct": verdict.kind == "right", "done": after.done, "mistakes": verdict.names}
    answer = Said(lambda: [*document, *more], lambda: document, **fields)
    return Outcome(state._replace(drill=after), answer, effect=effect)


def _hint(state: State, _: None) -> Outcome:
    drill = _open_drill(state)
    level = min(drill.hints + 1, wording.MOST_HINTS)
    answer = Said(lambda: wording.hint(drill, level), list, level=level)
    return Outcome(state._replace(drill=drill._replace(hints=level)), answer)


def reveal(state: State, _: None) -> Outcome:
    drill = _open_drill(state)
    truth = drill.solution()
    after = drill.moved_on(truth, answered=False)
    document = [*wording.worked(drill, drill.question), _what_next(after)]
    answer = Said(lambda: document, list, values=truth, done=after.done)
    return Outcome(state._replace(drill=after), answer, effect=_attempt(drill, "revealed"))


def _skip(state: State, _: None) -> Outcome:
    if state.drill is None:
        _open_drill(state)
    drill = state.drill
    effect = _attempt(drill, "skipped") if drill and not drill.done else None
    answer = Said(lambda: [prose("Skipped. PRACTICE starts another drill.")], list)
    return Outcome(state._replace(drill=None), answer, effect=effect)


def _open(state: State, _: None) -> Outcome:
    drill = state.drill
    if drill is None or not drill.done:
        raise Refusal("only a finished drill opens in the simulator; ANSWER or REVEAL its steps")
    if not drill.is_current:
        state = State(drill.problem.setup, NO_RUN)
    return Outcome(state._replace(drill=None), effect=Request("VIEW", "simulate"))


def progress_report(progress: Progress) -> Document:
    rows = [
        (
            s.skill,
            "not yet" if s.accuracy is None else f"{s.accuracy:.0%} of {len(s.recent)}",
            SKILLS[s.skill],
        )
        for s in progress.weakest_first()
    ]
    mistakes = [(name, f"×{count:,}") for name, count in progress.mistakes]
    return [
        heading("Right at the first try, weakest first"),
        Table(("", "", ""), rows, numeric=False),
        heading("Commonest mistakes"),
        Table(("", ""), mistakes, numeric=False) if mistakes else prose("None so far."),
    ]


def _progress(state: State, word: str | None) -> Outcome:
    def report(progress: Progress) -> Outcome:
        accuracy = {standing.skill: standing.accuracy for standing in progress.weakest_first()}
        fields = {"accuracy": accuracy, "mistakes": dict(progress.mistakes)}
        return Outcome(state, Said(lambda: progress_report(progress), **fields))

    return Outcome(state, effect=Forget() if word else Consult(report))


def _read_diagnosed(text: str) -> tuple[str, "Source | None"]:
    word, rest = arguments.first_word(text)
    name = arguments.choice(_DIAGNOSED)(word.rstrip(":="))
    if not rest:
        raise Refusal(f"your result is missing; type its numbers after {name.upper()}")
    read = (lambda bits: read_source(bits, read_bits)) if name == "mask" else _read_answer
    return name, arguments.part(read, rest, len(text) - len(rest))


def _diagnosed_problem(state: State, name: str, source: "Source | None") -> Problem:
    setup = state.setup
    if name == "update":
        return _update_problem(state)
    if name == "rand":
        n = 1 if source is None else len(fetch(source)[0])
        needs.check_draws(setup, n)
        return Problem(setup, n)
    x = needs.input_of(setup) if name != "mask" else np.zeros(needs.length(setup))
    try:
        through_mask(setup, x)
    except Refusal:
        if name != "eval":
            raise
        setup = setup._replace(mask=None, draws=None)  # evaluation needs no mask
    return Problem(setup, len(x), x)


def _diagnose(state: State, asked: tuple[str, "Source | None"]) -> Outcome:
    name, source = asked
    source = source if source is None else fetch(source)[0]
    problem, question = _diagnosed_problem(state, name, source), Question(_DIAGNOSED[name])
    values = _values(source, problem, problem.solve(question))
    verdict = grading.grade(problem, question, values)
    document = feedback(verdict, problem, question, len(values))
    if (
        name == "update"
        and verdict.kind != "right"
        and state.run.update
        and not state.run.under_way
    ):
        document.append(
            prose(f"This was update {state.run.number + 1:,}; for update 1, type REWIND.")
        )
    fields = {"correct": verdict.kind == "right", "mistakes": verdict.names}
    return Outcome(state, Said(lambda: document, **fields))


# fmt: off
COMMANDS = (
    Command("PRACTICE", "[skill [number]] [rule] | CURRENT [skill]",
            "Start a drill (default: your weakest skill), or a quiz on the present set-up",
            _read_wanted, _practice, "PRACTICE mixed 7", words=(*SKILLS, "CURRENT", *RULES)),
    Command("ANSWER", "x…", "Grade the drill's present step",
            _read_drill_answer, _answer, "ANSWER 2 0"),
    Command("HINT", "", "Give a cue, then the formula, then the substitution",
            arguments.nothing, _hint),
    Command("REVEAL", "", "Work the present step, and move on", arguments.nothing, reveal),
    Command("SKIP", "", "Leave this drill", arguments.nothing, _skip),
    Command("OPEN", "", "Open a finished drill in the simulator", arguments.nothing, _open),
    Command("PROGRESS", "[RESET]", "Show each skill's accuracy and your commonest mistakes",
            lambda text: arguments.choice(("reset",))(text) if text else None, _progress,
            words=("RESET",)),
    Command("DIAGNOSE", "TRAIN | EVAL | MASK | RAND | UPDATE x…",
            "Say whether x is that command's answer, and if not, why",
            _read_diagnosed, _diagnose, "DIAGNOSE TRAIN 20 0 10 0",
            words=tuple(name.upper() for name in _DIAGNOSED)),
)
# fmt: on
