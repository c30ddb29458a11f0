"""A verdict, explained in the learner's own numbers."""

from tui_dropout.core.setup import Setup
from tui_dropout.explain.document import Document, Line, prose
from tui_dropout.explain.working import formula
from tui_dropout.practice.grading import Verdict
from tui_dropout.practice.method import UPDATE_STAGES, Problem, Question
from tui_dropout.practice.mistakes import Mistake
from tui_dropout.text.formatting import listed
from tui_dropout.text.worked import about


def _layer_facts(setup: Setup) -> dict[str, str]:
    p, q = about(setup.p), about(setup.q)
    if setup.scaling == "classic":
        training = "classic dropout leaves kept values as they are."
        evaluation = f"Classic dropout multiplies by 1 − p = {q} there."
    else:
        training = f"kept values are divided by 1 − p = {q}."
        evaluation = "Inverted dropout scales in training, so evaluation returns x as it is."
    return {"p": p, "q": q, "training": training, "evaluation": evaluation}


def _update_facts(problem: Problem, question: Question, j: int) -> dict[str, str]:
    setup, update = problem.setup, problem.update(question.update)
    numbers = {
        "beta": setup.beta,
        "lr": setup.lr,
        "w": update.old_weights[j],
        "v": update.old_velocity[j],
        "g": update.gradient[j],
    }
    if setup.uses_neuron:
        numbers |= {"b": setup.bias, "x": update.input[j], "a": update.activations[j]}
        numbers |= {"o": update.output, "y": setup.target}
    facts = {name: about(float(value)) for name, value in numbers.items()}
    if setup.target < 0:
        facts["y"] = f"({about(setup.target)})"
    return facts | {
        "j": f"{j + 1:,}",
        "rule": setup.rule.name,
        "v_formula": setup.rule.velocity_formula,
        "w_formula": setup.rule.weights_formula,
        "g_formula": formula(setup, "gradient"),
        "loss": formula(setup, "loss"),
    }


def explained(mistake: Mistake, problem: Problem, question: Question, j: int = 0) -> str:
    """`j` is an element at which the mistake shows."""
    facts = _layer_facts(problem.setup)
    if question.quantity in UPDATE_STAGES:
        facts |= _update_facts(problem, question, j)
    return mistake.explanation.format_map(facts)


def _where(verdict: Verdict, n: int) -> str:
    """With no match, only what is known for sure."""
    off = [f"{j + 1:,}" for j in verdict.off]
    if n == 1:
        which = "That is not it"
    elif len(off) == n:
        which = "Every element is off"
    elif len(off) == 1:
        which = f"Element {off[0]} is off; the rest is right"
    else:
        which = f"Elements {listed(off)}{', at least,' if len(off) == 8 else ''} are off"
    return f"{which}. No known mistake gives this, so check the arithmetic."


def feedback(verdict: Verdict, problem: Problem, question: Question, n: int) -> Document:
    if verdict.kind == "right":
        return [Line("right", "✓ Right.")]
    if verdict.kind == "more digits":
        return [
            Line("note", "Close, but give more digits: four decimals, or more where it is small.")
        ]
    if not verdict.mistakes:
        return [Line("wrong", f"✗ {_where(verdict, n)}")]
    likeliest, *others = verdict.names
    explanation = explained(verdict.mistakes[0], problem, question, verdict.off[0])
    lines: Document = [Line("wrong", f"✗ {likeliest}: {explanation}")]
    if others:
        lines.append(prose(f"The same numbers would also come from {listed(others, 'or')}."))
    return lines
