"""A problem, its questions, and how far the learner has come."""

from typing import NamedTuple

from tui_dropout.core.arrays import Vector
from tui_dropout.practice import grading
from tui_dropout.practice.method import UPDATE_STAGES, Problem, Question, Values

SKILLS = {
    "draw": "one step of the generator",
    "mask": "draws against the drop rate",
    "dropout": "the output, in training or evaluation",
    "backward": "a gradient through a mask",
    "gradient": "output, error and gradient",
    "momentum": "velocity and weights, by each rule",
    "mixed": "a whole update, dropout to weights",
    "two-updates": "momentum carried into a second update",
}
RULED_SKILLS = ("momentum", "mixed", "two-updates")


def questions_for(skill: str, problem: Problem) -> tuple[Question, ...]:
    """An update asks only for the stages that it has."""
    setup = problem.setup
    first = 0 if setup.uses_neuron else 3 if setup.gradient is None else 4
    stages = UPDATE_STAGES[first:]
    if skill == "two-updates":
        return tuple(Question(stage, update) for update in (0, 1) for stage in stages[-3:])
    quantities = {
        "draw": ("state", "draws"),
        "dropout": ("train",),
        "gradient": tuple(stage for stage in stages if stage in ("output", "error", "gradient")),
        "momentum": stages[-2:],
        "mixed": stages,
    }
    return tuple(map(Question, quantities.get(skill, (skill,))))


class Drill(NamedTuple):
    skill: str
    number: int | None  # None where the problem is the learner's own set-up
    problem: Problem
    questions: tuple[Question, ...]
    says_q: bool = False  # the problem gives the keep probability, not the drop rate
    course_rule: str | None = None
    answers: tuple[Values, ...] = ()  # as accepted or revealed
    clean: tuple[bool, ...] = ()  # whether each was right at the first try
    tries: int = 0
    hints: int = 0
    parked: bool = False

    @property
    def is_current(self) -> bool:
        return self.number is None

    @property
    def command(self) -> str:
        """The line that starts this drill anywhere."""
        if self.number is None:
            return f"PRACTICE CURRENT {self.skill}"
        return f"PRACTICE {self.skill} {self.number} {self.course_rule or ''}".strip()

    @property
    def done(self) -> bool:
        return len(self.answers) == len(self.questions)

    @property
    def question(self) -> Question:
        return self.questions[len(self.answers)]

    def solution(self) -> Values:
        return self.problem.solve(self.question)

    def stages(self) -> tuple[str, ...]:
        """The stages that the present question adds to what is given or answered."""
        question, position = self.question, len(self.answers)
        before = self.questions[position - 1] if position else None
        if before is not None and before.update == question.update:
            settled = self.problem.stages(before.quantity)
        else:
            settled = self.problem.stages("activations") if self.skill == "gradient" else ()
        return tuple(s for s in self.problem.stages(question.quantity) if s not in settled)

    def grade(self, values: Vector) -> grading.Verdict:
        accepted = dict(zip(self.questions, self.answers, strict=False))
        return grading.grade(self.problem, self.question, values, self.stages(), accepted)

    def moved_on(self, values: Values, answered: bool) -> "Drill":
        clean = (*self.clean, answered and not self.tries)
        return self._replace(answers=(*self.answers, values), clean=clean, tries=0, hints=0)
