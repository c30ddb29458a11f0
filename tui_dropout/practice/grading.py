"""Whether an answer is right, rounded too far, a known mistake, or just wrong."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from tui_dropout.core.arrays import Mask, Vector
from tui_dropout.practice.method import Known, Problem, Question, Values
from tui_dropout.practice.mistakes import CATALOGUE, Mistake

_SAME = 1e-9
_SLACK = 1 + 1e-9  # so that a tie may be rounded either way
_DECIMALS, _DIGITS = 4, 3


class Verdict(NamedTuple):
    kind: Literal["right", "wrong", "more digits"]
    mistakes: Sequence[Mistake] = ()
    off: Sequence[int] = ()  # the first few elements that are not right

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(mistake.name for mistake in self.mistakes))


def same(a: Values, b: Values) -> Mask:
    with np.errstate(all="ignore"):
        near: Mask = np.abs(a * 1.0 - b) <= np.maximum(_SAME, np.abs(b * 1e-14))
    return near | (np.isnan(a) & np.isnan(b))


def _leading_place(values: Vector) -> Vector:
    """The power of ten of each first digit."""
    place: Vector = 10.0 ** np.floor(np.log10(np.clip(np.abs(values), 1e-290, 1e290)))
    return place


def _last_place(values: Vector) -> Vector:
    """The power of ten of each last digit that is not 0."""
    leading = _leading_place(values)
    place = np.zeros(len(values))
    for digits in range(14, 0, -1):
        unit = leading * 10.0 ** (1 - digits)
        units = np.abs(values) / unit
        place = np.where(np.abs(units - np.rint(units)) <= units * 1e-15, unit, place)
    return np.where(values == 0, np.inf, place)


class Answered:
    """A learner's numbers, and the values of which they could be a rounding."""

    def __init__(self, values: Vector, is_exact: bool = False) -> None:
        self.values = values
        self._place = np.zeros(len(values)) if is_exact else _last_place(np.nan_to_num(values))

    def _within(self, target: Values, coarsest: Values) -> Mask:
        with np.errstate(all="ignore"):
            reach = np.minimum(self._place, coarsest) / 2 * _SLACK + np.abs(target) * 1e-15
            close: Mask = (np.abs(self.values - target) <= reach) & np.isfinite(target)
        return close | same(self.values, target)

    def rounds(self, target: Values) -> Mask:
        """To four decimals, or to three or more significant digits."""
        three_digits = _leading_place(np.nan_to_num(target * 1.0)) * 10.0 ** (1 - _DIGITS)
        return self._within(target, np.maximum(10.0**-_DECIMALS, three_digits))

    def rounds_too_far(self, target: Values) -> Mask:
        """0 for 0.3 is a wrong answer, not a rough one; so is 10 for 12.5."""
        coarsest = np.maximum(_leading_place(target * 1.0) / 10, 1.0)
        return self._within(target, np.where(self.values == 0, 0.01, coarsest))


def suspects(stages: Iterable[str], in_programs: bool = False) -> list[Mistake]:
    wanted = set(stages)
    return [
        mistake
        for mistake in CATALOGUE
        if wanted.intersection(mistake.stages) and (in_programs or not mistake.in_programs_only)
    ]


def _footings(problem: Problem, accepted: Known) -> Iterator[Known]:
    """The earlier answers that the learner may have carried on from: any of their roundings."""
    rounded = [item for item in accepted.items() if not same(item[1], problem.solve(item[0])).all()]
    for size in range(len(rounded) + 1):
        yield from map(dict, combinations(rounded, size))


def grade(
    problem: Problem,
    question: Question,
    values: Vector,
    stages: Sequence[str] | None = None,
    accepted: Known | None = None,
) -> Verdict:
    """`stages` are those that this answer adds to the accepted ones; by default, all of them."""
    everything = problem.stages(question.quantity)
    stages = everything if stages is None else stages
    footings = list(_footings(problem, accepted or {}))
    truths = [problem.solve(question, known=known) for known in footings]
    if any(same(values, truth).all() for truth in truths):
        return Verdict("right")
    answer = Answered(values, is_exact=truths[0].dtype.kind != "f")

    def matching(candidates: list[Mistake], outermost: list[int]) -> tuple[list[Mistake], bool]:
        """The mistakes that give this answer, exact ones first, and whether any is exact."""
        exact: list[Mistake] = []
        rounded: list[Mistake] = []
        for mistake in candidates:
            for footing in outermost:
                wrong = problem.solve(question, mistake.method, footings[footing])
                if answer.rounds(wrong).all() and not same(wrong, truths[footing]).all():
                    (exact if same(values, wrong).all() else rounded).append(mistake)
                    break
        return exact + rounded, bool(exact)

    matches, is_exact = matching(suspects(stages), sorted({0, len(footings) - 1}))
    fits = [answer.rounds(truth) for truth in truths]
    if not is_exact:
        if any(fit.all() for fit in fits):
            return Verdict("more digits" if matches else "right")
        if any(answer.rounds_too_far(truth).all() for truth in truths):
            return Verdict("more digits")
    if not matches:
        # A slip made afresh in a stage that was already answered.
        matches, _ = matching(suspects(set(everything) - set(stages)), [0])
    best = max(fits, key=np.count_nonzero)
    off = ~(same(values, truths[0]) if best.all() else best)
    return Verdict("wrong", matches, np.flatnonzero(off)[:8].tolist())
