"""EXPECT: the mean of many training passes, beside what evaluation gives."""

import math
from collections.abc import Generator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from tui_dropout.core.arrays import Mask, Numbers, Vector, frozen
from tui_dropout.core.setup import Setup
from tui_dropout.core.update import Update
from tui_dropout.explain.document import Table
from tui_dropout.lab.charts import (
    Band,
    Bars,
    Chart,
    ChartAxis,
    Curve,
    Exhibit,
    Points,
    Series,
    axis_for,
    level,
)
from tui_dropout.lab.experiment import Experiment, Moment, Result, digits_for
from tui_dropout.lab.passes import place_name, under_masks
from tui_dropout.text.equations import given, marked, rough, shown_elements
from tui_dropout.text.formatting import answer

EXPERIMENT = Experiment(
    "why divide by 1 − p?",
    ("INPUT 4 8 2 6", "P 0.5", "SEED 10", "EXPECT"),
    ("p", "scaling", "seed"),
    "element",
)
_WATCHED_ELEMENTS, _WATCHED_PASSES, _MOST_POINTS = 64, 12, 160
_DRAWS_AT_ONCE = 2**19


@dataclass(frozen=True, eq=False)
class Expectation(Result):
    """Of the values that feed the last layer, flat, row by row."""

    setup: Setup
    shape: tuple[int, int]
    before: Vector  # in evaluation, before the last dropout
    goals: Vector  # and after it
    means: Vector
    deviations: Vector  # of one pass: exact under a single mask, and otherwise measured
    counts: Numbers  # of passes, at which `running` was noted; the last is all of them
    running: Vector  # the means so far, of the watched elements
    first: Vector  # their first few passes

    @property
    def passes(self) -> int:
        return int(self.counts[-1])

    def _unscaled(self, means: Any) -> Any:
        return means * self.setup.q if self.setup.scaling == "inverted" else means

    def _band(self, j: int, passes: Any) -> Any:
        return 2 * (self.deviations[j] / np.sqrt(passes))

    def _why_inexact(self) -> str:
        """Why evaluation need not be the mean, where an earlier layer has dropout too."""
        outline = self.setup.outline
        if not outline.has_earlier_dropout:
            return ""
        if outline.emptied and self.setup.scaling == "inverted":
            return "at p = 1 nothing is left to scale"
        after = (layer.activation for layer in outline.layers[outline.dropped[0] : -1])
        bend = next((name for name in after if name != "linear"), "")
        return bend and f"dropout comes before a {bend}, so EVAL only approximates the mean"

    def finding(self, j: int | None = None) -> str:
        setup, j = self.setup, int((self.before != 0).argmax()) if j is None else j
        x, mean, goal = (float(values[j]) for values in (self.before, self.means, self.goals))
        element, is_single = (
            place_name("element", j, self.shape),
            not setup.outline.has_earlier_dropout,
        )
        if is_single and setup.rate() == 0:
            return (
                "At p = 0 nothing is dropped, so every pass already equals EVAL: no scale is "
                "needed."
            )
        if setup.rate() == 1 and setup.scaling == "inverted":
            return (
                "At p = 1 every pass is zeros, with nothing left to scale, so no mean reaches EVAL."
            )
        if setup.rate() == 1:
            return "At p = 1 every pass is all zeros, and classic EVAL is too: the input is lost."
        if is_single and x == 0:
            return f"With {element} at 0, kept or dropped, it shows nothing; select another."

        def is_within(mean: float, goal: float, band: float) -> bool:
            return abs(mean - goal) <= band

        band = float(self._band(j, self.passes))
        digits = digits_for(is_within, mean, goal, band)
        after = f"After {self.passes:,} {'pass' if self.passes == 1 else 'passes'}"
        averages = f"{after} {element} averages {rough(mean, digits)}"
        if why := self._why_inexact():
            return (
                f"{averages} (±{rough(band, 2)}) and EVAL gives {rough(goal, digits)}, a gap of "
                f"{rough(abs(mean - goal), 2)}: {why}."
            )
        where = "within" if is_within(mean, goal, band) else "by chance outside"
        contrast = (
            f"; without the scale it is {rough(self._unscaled(mean))}"
            if setup.scaling == "inverted"
            else f"; an unscaled EVAL would be {marked(given(x))}"
        )
        return (
            f"{averages}, {where} two standard errors (±{rough(band, digits)}) of EVAL's "
            f"{rough(goal, digits)}{contrast * is_single}."
        )

    @np.errstate(over="ignore")
    def _variances(self) -> Vector:
        return self.deviations**2

    def table(self) -> Table:
        variances, rows = self._variances(), []
        for j in shown_elements(len(self.means), 12):
            mean, band = self.means[j], self._band(j, self.passes)
            numbers = (mean, self.goals[j], band, self._unscaled(mean), variances[j])
            rows.append((place_name("", j, self.shape), *map(answer, numbers)))
        if len(rows) < len(self.means):
            rows.insert(-1, ("…", *[""] * 5))
        variance = "measured variance" if self.setup.outline.has_earlier_dropout else "variance"
        return Table(("element", "mean", "EVAL", "±2 SE", "unscaled", variance), rows)

    def fields(self) -> dict[str, Any]:
        shape, variances = self.shape[self.shape[0] == 1 :], self._variances()
        if not (is_finite := np.isfinite(variances)).all():
            variances = np.where(is_finite, variances, np.array(None))
        return {
            "values": self.means.reshape(shape),
            "passes": self.passes,
            "variance": variances.reshape(shape),
        }

    def exhibit(self, moment: Moment) -> Exhibit:
        j = (moment.element + moment.choice) % self.running.shape[1]
        goal, x, band = float(self.goals[j]), float(self.before[j]), self._band(j, self.counts)
        is_reached = self.counts <= max(1, round(self.passes**moment.share))
        counts, means = self.counts[is_reached], self.running[is_reached, j]
        along = ChartAxis("training passes", 1, max(self.passes, 10), is_log=True)
        series: list[Series] = [
            Band("±2 standard errors", "right", self.counts, goal - band, goal + band),
            level("EVAL", "right", along, goal),
        ]
        if self.setup.outline.has_earlier_dropout:
            pass
        elif self.setup.scaling == "inverted":
            series.append(
                Curve("mean without the scale", "drop", counts, self._unscaled(means), "○")
            )
        else:
            series.append(Curve("EVAL without the scale", "drop", counts, 0 * means + x, "○"))
        series.append(Curve("mean", "keep", counts, means, "●"))
        up = axis_for("", 0, x, goal * 1.25, self.first[:, j], self.running[:, j], margin=0)
        first = self.first[: int(counts[-1]), j]
        each = ChartAxis("pass", 0.5, _WATCHED_PASSES + 0.5, is_whole=True)
        numbers, is_zero = np.arange(1.0, len(first) + 1), first == 0
        bars: list[Series] = [
            level("", "right", each, goal),
            Bars("", "keep", numbers, first, 0.5),
            Points("", "dim", numbers[is_zero], first[is_zero] + (up.high - up.low) / 1e4, "_"),
        ]
        element = place_name("element", j, self.shape)
        return Exhibit(
            [
                [Chart(f"Mean of {element}", along, up, series, width=46)],
                [Chart("Each pass", each, up, bars, width=30)],
            ],
            self.finding(j),
            f"pass {int(counts[-1]):,} of {self.passes:,}",
        )


def work_of_a_pass(setup: Setup) -> int:
    """What a pass counts as against the limits: its last values, and any products made anew."""
    outline, last = setup.outline, setup.depth - 1
    remade = range(min(outline.dropped, default=last), last)
    products = sum(outline.units(k) * outline.units(k + 1) for k in remade)
    return outline.rows * (outline.units(last) + products)


def _masks(setup: Setup, done: int, count: int) -> dict[int, Mask]:
    """Pass k takes the draws of update k."""
    outline, masks = setup.outline, {}
    for k in outline.dropped:
        kept = setup.draw_mask(count * outline.draws, done * outline.draws, setup.rate(k))
        own = outline.draws_of(k)
        masks[k] = kept.reshape(count, -1)[:, own.start : own.stop]
    return masks


@lru_cache(maxsize=4)
def _noted_passes(passes: int) -> Numbers:
    return frozen(np.unique(np.geomspace(1, passes, _MOST_POINTS).round()).astype(np.int64))


def expect(evaluation: Update, passes: int) -> Generator[float, None, Expectation]:
    """Under a single mask an element has one value when kept, so counting is enough."""
    setup, units = evaluation.setup, evaluation.model.layers[-2]
    n, last, is_single = units.a.size, units.number, not setup.outline.has_earlier_dropout
    goals, whole = evaluation[units.dropped].ravel(), np.full((1, n), setup.rate() < 1)
    unit = under_masks(evaluation, {last: whole})[0] if is_single else np.ones(n)
    counts = _noted_passes(passes)
    totals, squares = np.zeros(n), np.zeros(n)
    running: list[Vector] = []
    first: list[Vector] = []
    stride = max(1, _DRAWS_AT_ONCE // max(work_of_a_pass(setup) // 8, setup.outline.draws, n))
    for done in range(0, passes, stride):
        if done:
            yield done / passes
        size = min(stride, passes - done)
        masks = _masks(setup, done, size) or {last: whole.repeat(size, 0)}
        values: Any = masks[last] if is_single else under_masks(evaluation, masks)
        watched, noted = values[:, :_WATCHED_ELEMENTS], counts[counts > done] - done - 1
        with np.errstate(all="ignore"):
            kind = np.int32 if is_single else None
            so_far = watched.cumsum(0, kind)
            running.append(totals[:_WATCHED_ELEMENTS] + so_far[noted[noted < size]])
            first += list(watched[: _WATCHED_PASSES - len(first)].copy())
            totals += so_far[-1] if is_single and n <= _WATCHED_ELEMENTS else values.sum(0, kind)
            if not is_single:
                squares += ((values - goals) ** 2).sum(axis=0)
    with np.errstate(all="ignore"):
        means, seen = unit * (totals / passes), unit[:_WATCHED_ELEMENTS]
        if is_single:
            deviations = abs(unit) * math.sqrt(setup.rate() * setup.q)
        else:
            deviations = np.sqrt(np.maximum(squares / passes - (means - goals) ** 2, 0))
        means_so_far = seen * (np.concatenate(running) / counts[:, np.newaxis])
        early = seen * np.array(first)
    before = evaluation[units.a].ravel()
    return Expectation(
        setup, units.a.shape, before, goals, means, deviations, counts, means_so_far, early
    )
