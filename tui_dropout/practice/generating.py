"""Drills without end. A skill and a number give the same drill on every machine."""

from functools import cache

from tui_dropout.core.arrays import Vector, vector
from tui_dropout.core.rules import RULES
from tui_dropout.practice.drill import Drill
from tui_dropout.practice.mistakes import BY_HAND, Mistake, suspects
from tui_dropout.practice.rounding import confusable, same
from tui_dropout.practice.skills import SKILLS, Dice, Skill

LAST_NUMBER = 10**15
_MOST_DECIMALS = _MOST_DIGITS = 4
_LARGEST = 100
# A drill's kind is settled before its numbers, so that awkward kinds are not sifted out.
_KINDS = 12
# The last try is taken, fair or not. Under a rule that it was not made for, a skill gives up soon.
_MOST_TRIES, _MOST_FOREIGN_TRIES = 5000, 20


def _is_handy(values: Vector) -> bool:
    short = [round(float(f"{x:.{_MOST_DIGITS}g}"), _MOST_DECIMALS) for x in values.tolist()]
    return bool(same(vector(*short), values).all()) and max(map(abs, short)) < _LARGEST


@cache
def _listed(name: str) -> tuple[Mistake, ...]:
    names, rules = SKILLS[name].mistakes.split(), (None, *SKILLS[name].rules)
    return tuple(each for each in BY_HAND if each.name in names and each.rule in rules)


def _is_fair(drill: Drill, skill: Skill) -> bool:
    """Every answer is short enough to work by hand, and no listed mistake could pass for it."""
    problem = drill.problem
    truths = [problem.solve(question) for question in drill.questions]
    if (
        skill.is_handy
        and problem.setup.rule.name in skill.rules
        and not all(map(_is_handy, truths))
    ):
        return False
    return not any(
        mistake.applies(problem, question) and confusable(truth, mistake.solve(problem, question))
        for question, truth in zip(drill.questions, truths, strict=True)
        for mistake in suspects(problem, drill.steps(question), _listed(drill.skill))
    )


def _dice_and_kind(name: str, number: int) -> tuple[Dice, int]:
    dice = Dice(f"{name} {number}")
    return dice, dice.pick(range(_KINDS))


def is_edge(name: str, number: int) -> bool:
    """Whether a drill has p of 0 or 1."""
    return _dice_and_kind(name, number)[1] in SKILLS[name].edge_kinds


def next_number(name: str, last: int) -> int:
    """Of the drills with p of 0 or 1 it takes at most one, late in each twenty numbers."""
    number = last % LAST_NUMBER + 1
    while is_edge(name, number):
        stretch = range(number - number % 20 + 15, number + 1)
        if sum(is_edge(name, k) for k in stretch) == 1:
            break
        number += 1
    return number


def generate(name: str, number: int, course_rule: str | None = None) -> Drill:
    """A skill that has no use for `course_rule` keeps to its own."""
    skill, (dice, kind) = SKILLS[name], _dice_and_kind(name, number)
    says_q, rule = dice.pick((False, False, True)), dice.pick(skill.rules)
    if skill.takes is not None and course_rule not in skill.takes:
        course_rule = None
    rule = course_rule or rule
    for _ in range(_MOST_TRIES if rule in skill.rules else _MOST_FOREIGN_TRIES):
        drill = Drill(name, number, *skill.make(dice, kind, RULES[rule]), says_q, course_rule)
        if _is_fair(drill, skill):
            break
    return drill
