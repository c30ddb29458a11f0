"""A problem, its questions, and how far the learner has come."""

from collections.abc import Callable
from typing import NamedTuple

from tui_dropout.core.arrays import Numbers, Vector
from tui_dropout.core.expressions import Symbol
from tui_dropout.practice import grading
from tui_dropout.practice.grading import Verdict
from tui_dropout.practice.problem import Problem, Question
from tui_dropout.practice.rounding import Fit, Typed

_SHOWN_DECIMALS = 4  # in hints and worked steps


class Drill(NamedTuple):
    skill: str
    number: int | None  # None where the problem is the learner's own set-up
    problem: Problem
    questions: tuple[Question, ...]
    told: tuple[Symbol, ...] = ()  # results that the problem states
    says_q: bool = False  # the problem gives the keep probability, not the drop rate
    course_rule: str | None = None
    answers: tuple[Numbers, ...] = ()  # as accepted or revealed
    clean: tuple[bool, ...] = ()  # whether each was right at the first try
    tries: int = 0
    hints: int = 0
    parked: bool = False
    exam: "Exam | None" = None  # which it is part of, or is reopened from

    @property
    def is_current(self) -> bool:
        return self.number is None

    @property
    def is_examined(self) -> bool:
        return self.exam is not None and not self.exam.is_over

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
        return self.questions[-1 if self.is_examined else len(self.answers)]

    def solution(self) -> Numbers:
        return self.problem.solve(self.question)

    def steps(self, question: Question, answered: int | None = None) -> list[Symbol]:
        """What a question needs beyond what is told and the first few answers (default: all)."""
        before = self.questions[: self.questions.index(question) if answered is None else answered]
        known = (*self.told, *(q.symbol for q in before if q.update == question.update))
        settled = {step.name for symbol in known for step in self.problem.needs(symbol)}
        return [step for step in self.problem.needs(question.symbol) if step.name not in settled]

    def grade(
        self, question: Question, values: Vector, places: Callable[[], Vector] | None = None
    ) -> Verdict:
        has_shown = self.answers or self.hints
        typed = Typed(values, places, _SHOWN_DECIMALS) if has_shown else Typed(values, places)
        answers = dict(zip(self.questions, self.answers, strict=False))
        steps = self.steps(question, len(answers))
        verdict = grading.grade(self.problem, question, typed, steps, answers)
        if verdict.kind == "other-convention" and not self.is_current:
            return verdict._replace(kind="wrong")  # a drill states its convention
        if verdict.kind == "more-digits" and verdict.fit >= Fit.CARRIED and self.is_examined:
            return verdict._replace(kind="right")  # an exam cannot ask again
        return verdict

    def is_near_final(self, values: Vector) -> bool:
        final = self.problem.solve(self.questions[-1])
        return len(final) == len(values) and Typed(values).could_be(final)

    def moved_on(self, values: Numbers, answered: bool) -> "Drill":
        clean = (*self.clean, answered and not self.tries)
        return self._replace(answers=(*self.answers, values), clean=clean, tries=0, hints=0)

    def finished(self, values: Numbers) -> "Drill":
        """With the final answer, and the steps before it passed over."""
        drill = self._replace(exam=None)
        while len(drill.answers) < len(drill.questions) - 1:
            drill = drill.moved_on(drill.solution(), answered=True)._replace(tries=self.tries)
        return drill.moved_on(values, answered=True)._replace(exam=self.exam)


class Mark(NamedTuple):
    """An exam's question as it was answered. One that was skipped has neither."""

    values: "Vector | None" = None
    verdict: Verdict | None = None

    @property
    def is_right(self) -> bool:
        return self.verdict is not None and self.verdict.kind == "right"


class Exam(NamedTuple):
    drills: tuple[Drill, ...]
    marks: tuple[Mark, ...] = ()
    reopened: int = 0  # the question that is open again, counted from 1

    @property
    def is_over(self) -> bool:
        return len(self.marks) == len(self.drills)

    @property
    def command(self) -> str:
        """The line that sets the same exam anywhere."""
        rule = next((drill.course_rule for drill in self.drills if drill.course_rule), None)
        numbered = " ".join(f"{drill.skill} {drill.number}" for drill in self.drills)
        return f"EXAM {numbered}" + (f" RULE {rule}" if rule else "")

    @property
    def next_miss(self) -> int | None:
        misses = (k for k, mark in enumerate(self.marks, 1) if not mark.is_right)
        return next((k for k in misses if k > self.reopened), None) if self.is_over else None

    def present(self) -> Drill:
        """The question to be answered or, once it is over, the last one as a finished drill."""
        drill = self.drills[min(len(self.marks), len(self.drills) - 1)]._replace(exam=self)
        return drill.finished(drill.problem.solve(drill.questions[-1])) if self.is_over else drill
