"""A drill in words: what is given, what is asked, the hints and the worked answers."""

from tui_dropout.core import lcg
from tui_dropout.core.setup import Bowl, Setup
from tui_dropout.explain import masking, reasons, updating, working
from tui_dropout.explain.document import Document, Line, maths, prose
from tui_dropout.practice.drill import Drill
from tui_dropout.practice.method import UPDATE_STAGES, Question, Values
from tui_dropout.text.formatting import comparison, counted
from tui_dropout.text.worked import chain, given, indexed, numbers, shown_elements

MOST_HINTS = 3
_ASKED = {
    "state": "the new state",
    "draws": "the draw u",
    "mask": "the mask m",
    "train": "the output y in training",
    "eval": "the output y in evaluation",
    "backward": "the gradient that reaches the input",
    "activations": "the activations a′",
    "output": "the output o",
    "error": "the error",
    "gradient": "the gradient g",
    "velocity": "the new velocity v",
    "weights": "the new weights w",
}


def _whole(name: str, values: Values) -> str:
    return chain(name, given(values[0]) if len(values) == 1 else numbers(values, len(values)))


def _rate(drill: Drill) -> str:
    setup = drill.problem.setup
    if drill.says_q:
        return f"keep probability {chain('q', given(setup.q))}"
    return f"drop rate {chain('p', given(setup.p))}"


def _mask_source(drill: Drill, number: int = 1) -> Document:
    setup, n = drill.problem.setup, drill.problem.n
    if setup.mask is not None:
        return [Line("given", f"mask {_whole('m', setup.mask)}")]
    draws = setup.take_draws(n, (number - 1) * n).tolist()
    shown = ", ".join(comparison(u, setup.p)[0].rstrip("0").rstrip(".") for u in draws)
    later = f" in update {number:,}" if number > 1 else ""
    return [Line("given", f"draws{later} u = [{shown}]")]


def _draw_givens(drill: Drill) -> Document:
    draw = lcg.draw(drill.problem.setup.seed, 1)
    return [
        prose("The generator makes one draw. Its multiplication is done for you."),
        Line("given", f"state = {draw.previous}"),
        Line("given", f"{draw.previous} × {lcg.MULTIPLIER} = {draw.product}"),
        Line("given", f"increment = {lcg.INCREMENT}"),
        Line("given", f"2³² = {lcg.MODULUS}, 2²⁴ = {lcg.LEVELS}"),
    ]


def _layer_givens(drill: Drill) -> Document:
    problem = drill.problem
    if drill.skill == "mask":
        about = f"Dropout has {_rate(drill)}. A low draw drops; write 1 for kept, 0 for dropped."
        return [prose(about), *_mask_source(drill)]
    assert problem.x is not None
    name = "upstream gradient g" if drill.skill == "backward" else "input x"
    return [
        prose(f"A layer has {problem.setup.scaling} dropout with {_rate(drill)}."),
        Line("given", _whole(name, problem.x)),
        *_mask_source(drill),
    ]


def _neuron_givens(drill: Drill) -> Document:
    setup, first = drill.problem.setup, drill.problem.update(0)
    lines: Document = [
        prose(f"A linear neuron has {setup.scaling} dropout with {_rate(drill)}."),
        Line("given", f"loss {working.formula(setup, 'loss')}"),
        Line("given", _whole("input x", first.input)),
        *_mask_source(drill, first.number),
    ]
    if drill.skill == "two-updates" and setup.mask is None:
        lines += _mask_source(drill, first.number + 1)
    if drill.skill == "gradient":
        lines.append(Line("given", _whole("activations a′", first.activations)))
    b, y = chain("b", given(setup.bias)), chain("y", given(setup.target))
    return [*lines, Line("given", f"bias {b}, target {y}")]


def _update_givens(drill: Drill) -> Document:
    setup, first = drill.problem.setup, drill.problem.update(0)
    lines: Document
    if drill.skill == "momentum" or setup.gradient is not None:
        lines = [Line("given", _whole("gradient g", first.gradient))]
    elif isinstance(setup.loss, Bowl):
        factors = f"{_whole('a', setup.loss.a)}, {_whole('c', setup.loss.c)}"
        lines = [Line("given", f"loss {working.formula(setup, 'loss')}"), Line("given", factors)]
    else:
        lines = _neuron_givens(drill)
    lines.append(Line("given", _whole("weights w", first.old_weights)))
    if drill.skill == "gradient":
        return lines
    rule = setup.rule
    return [
        *lines,
        Line("given", _whole("velocity v", first.old_velocity)),
        Line("given", f"{chain('β', given(setup.beta))}, {chain('η', given(setup.lr))}"),
        Line("given", f"{rule.name} rule: v ← {rule.velocity_formula}, w ← {rule.weights_formula}"),
    ]


def givens(drill: Drill) -> Document:
    if drill.skill == "draw":
        return _draw_givens(drill)
    return _layer_givens(drill) if drill.problem.start is None else _update_givens(drill)


def asked(drill: Drill, question: Question) -> str:
    which = f" in update {question.update + 1}" if drill.skill == "two-updates" else ""
    return _ASKED[question.quantity] + which


def prompt(drill: Drill) -> str:
    position, total = len(drill.answers) + 1, len(drill.questions)
    step = f"Step {position} of {total}: find" if total > 1 else "Find"
    return f"{step} {asked(drill, drill.question)} ({counted(len(drill.solution()), 'number')})."


def _cue_and_formula(setup: Setup, quantity: str) -> tuple[str, str]:
    if quantity in UPDATE_STAGES:
        return reasons.why(setup, quantity), working.formula(setup, quantity)
    evaluation = "y = x" if setup.scaling == "inverted" else "y = x·(1 − p)"
    return {
        "state": (
            "Add the increment; keep what is left after taking out 2³²s.",
            masking.STATE_FORMULA,
        ),
        "draws": ("Drop the lowest 8 bits, then scale to between 0 and 1.", masking.U_FORMULA),
        "mask": ("Compare each draw with the drop rate p = 1 − q.", masking.MASK_FORMULA),
        "train": (reasons.training_cue(setup), f"y = {working.training_formula(setup)}"),
        "eval": ("Evaluation wants the same answer every time: nothing is random.", evaluation),
        "backward": (
            "A gradient goes back the way its input came: same mask, same scale.",
            f"g′ = {working.training_formula(setup, 'g')}",
        ),
    }[quantity]


def _workings(drill: Drill, question: Question) -> list[working.Working]:
    problem, quantity = drill.problem, question.quantity
    if quantity in UPDATE_STAGES:
        return working.workings(problem.update(question.update), quantity)
    assert problem.x is not None
    kept, y = problem.solve(Question("mask")), problem.solve(question)
    if quantity == "eval":
        sides = [
            working.evaluation_sides(problem.setup, x, r) for x, r in zip(problem.x, y, strict=True)
        ]
    else:
        sides = [
            working.training_sides(problem.setup, x, bool(m), r)
            for x, m, r in zip(problem.x, kept, y, strict=True)
        ]
    symbol = "g′" if quantity == "backward" else "y"
    return [working.Working(indexed(symbol, j), sides[j]) for j in shown_elements(problem.n)]


def _substitution(drill: Drill) -> Document:
    setup, question = drill.problem.setup, drill.question
    draw = lcg.draw(setup.seed, 1)
    if question.quantity == "state":
        return [maths(f"state = {draw.total} − {draw.total // lcg.MODULUS} × {lcg.MODULUS}")]
    if question.quantity == "draws":
        return [maths(f"u = ⌊{draw.state} / 256⌋ / {lcg.LEVELS}")]
    if question.quantity == "mask":
        u, p = comparison(float(setup.take_draws(1)[0]), setup.p)
        return [prose(f"Is {u} < {p}? If so, m₁ is 0. Go on in the same way.")]
    return [maths(line.unsolved) for line in _workings(drill, question)]


def hint(drill: Drill, level: int) -> Document:
    """A cue, then the formula, then the substitution."""
    if level == MOST_HINTS:
        return _substitution(drill)
    cue, formula = _cue_and_formula(drill.problem.setup, drill.question.quantity)
    return [prose(cue) if level == 1 else maths(formula)]


def worked(drill: Drill, question: Question) -> Document:
    problem, quantity = drill.problem, question.quantity
    setup, n = problem.setup, problem.n
    if quantity in ("state", "draws"):
        lines = masking.draw_working(lcg.draw(setup.seed, 1))
        return lines[:2] if quantity == "state" else lines[2:]
    before: Document = []
    if "keeps" in problem.stages(quantity) and quantity in (
        "mask",
        "train",
        "backward",
        "activations",
    ):
        before = masking.mask_working(setup, n, problem.start.number if problem.start else 1)
    if quantity == "mask":
        return [*before, maths(chain("m", numbers(problem.solve(question))))]
    if quantity not in UPDATE_STAGES:
        return [*before, *masking.with_gap([maths(str(w)) for w in _workings(drill, question)], n)]
    update = problem.update(question.update)
    unasked = ("activations", "output", "error")
    if drill.skill == "two-updates" and quantity == "gradient" and setup.uses_neuron:
        before = [line for name in unasked for line in updating.quantity_working(update, name)]
    return [*before, *updating.quantity_working(update, quantity)]
