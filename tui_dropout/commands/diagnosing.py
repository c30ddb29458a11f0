"""DIAGNOSE: whether a result is a command's answer for the present set-up, and if not, why."""

from tui_dropout.commands import arguments, homework, needs, responses
from tui_dropout.commands.answers import Said
from tui_dropout.commands.outcome import Command, Outcome
from tui_dropout.commands.responses import Response
from tui_dropout.commands.state import State
from tui_dropout.core.setup import Setup
from tui_dropout.explain.document import prose
from tui_dropout.practice import grading
from tui_dropout.practice.feedback import feedback
from tui_dropout.practice.method import Problem, Question
from tui_dropout.text.refusal import Refusal

_QUANTITIES = {
    "train": "train",
    "eval": "eval",
    "mask": "mask",
    "rand": "draws",
    "update": "weights",
}


def _read(text: str) -> tuple[str, Response]:
    word, rest = arguments.first_word(text)
    name = arguments.choice(_QUANTITIES)(word.rstrip(":="))
    if not rest:
        raise Refusal(f"your result is missing; type its numbers after {name.upper()}")
    return name, arguments.part(responses.read_response, rest, len(text) - len(rest))


def _evaluation(setup: Setup) -> Problem:
    x = needs.input_of(setup)
    try:
        needs.check_masks(setup, len(x))
    except Refusal:
        setup = setup._replace(mask=None, draws=None)  # only a mistake would use them
    return Problem(setup, len(x), x)


def _problem(state: State, name: str) -> Problem:
    setup = state.setup
    if name == "update":
        return homework.update_problem(state)
    if name == "mask":
        return homework.mask_problem(setup)
    if name == "eval":
        return _evaluation(setup)
    return homework.layer_problem(setup, needs.input_of(setup))


def _diagnose(state: State, asked: tuple[str, Response]) -> Outcome:
    name, response = asked
    if name == "rand":  # as many draws as the result has
        values, notes = responses.fetch_response(response, None)
        needs.check_draws(state.setup, len(values))
        problem = Problem(state.setup, len(values))
    else:
        problem = _problem(state, name)
        values, notes = responses.fetch_response(response, problem.n)
    question = Question(_QUANTITIES[name])
    responses.check_shape(values, problem.solve(question))
    verdict = grading.grade(problem, question, values)
    responses.check_finite(values, verdict)
    document = feedback(verdict, problem, question, len(values))
    if verdict.kind != "right" and problem.start and problem.start.number > 1:
        number = problem.start.number
        document.append(prose(f"It was compared with update {number:,}; for update 1, REWIND."))
    fields = {"correct": verdict.kind == "right", "mistakes": verdict.names}
    return Outcome(state, Said(lambda: document, **fields), notes)


DIAGNOSE = Command(
    "DIAGNOSE",
    "TRAIN | EVAL | MASK | RAND | UPDATE x…",
    "Say whether x is that command's answer, and if not, why",
    _read,
    _diagnose,
    "DIAGNOSE TRAIN 20 0 10 0",
    words=tuple(name.upper() for name in _QUANTITIES),
)
