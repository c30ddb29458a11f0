"""The commands of practice."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from tui_dropout.commands import arguments, learner_answers
from tui_dropout.commands.command import Command, Consult, Forget, Outcome, Remember, Request
from tui_dropout.commands.learner_answers import Response
from tui_dropout.commands.output import Said
from tui_dropout.commands.quiz import own_drill
from tui_dropout.commands.state import NO_RUN, State
from tui_dropout.core.arrays import Vector
from tui_dropout.core.rules import RULES
from tui_dropout.explain.document import Document, Line, Table, flatten, heading, prose
from tui_dropout.practice import exam as exams
from tui_dropout.practice import solution, statement
from tui_dropout.practice.drill import Drill, Exam, Mark
from tui_dropout.practice.feedback import feedback
from tui_dropout.practice.generating import LAST_NUMBER, generate, next_number
from tui_dropout.practice.grading import Verdict
from tui_dropout.practice.mistakes import TITLES
from tui_dropout.practice.problem import Question
from tui_dropout.practice.progress import Attempt, Progress
from tui_dropout.practice.skills import SKILLS
from tui_dropout.reading.numbers import read_integer
from tui_dropout.text.refusal import Refusal

_USUAL_EXAM, _LONGEST_EXAM = 5, 50
_EITHER = Line(
    "note", "That may be the final answer, or a slip in this step: give this step first."
)


class _Wanted(NamedTuple):
    skill: str | None = None
    number: int | None = None
    rule: str | None = None
    current: bool = False


def _read_number(word: str) -> int:
    number = read_integer(word)
    if not 0 <= number <= LAST_NUMBER:
        raise Refusal(f"drills are numbered from 0 to {LAST_NUMBER:,}; type one of those")
    return number


def _without_rule(words: list[str]) -> tuple[list[str], str | None]:
    """adam and lookahead are skills too, so RULE may come before a rule."""
    if words[-2:-1] == ["rule"]:
        return words[:-2], arguments.choice(RULES)(words[-1])
    is_rule = bool(words) and words[-1] in RULES and words[-1] not in SKILLS
    return (words[:-1], words[-1]) if is_rule else (words, None)


def _read_wanted(text: str) -> _Wanted:
    """[CURRENT] [skill] [number] [rule]"""
    words = text.lower().split(None, 5)
    current = words[:1] == ["current"]
    words, rule = (words[1:], None) if current else _without_rule(words)
    skill = arguments.choice(SKILLS)(words.pop(0)) if words else None
    number = _read_number(words.pop(0)) if words and not current and words[0] not in RULES else None
    if words and not current:
        rule = arguments.choice(RULES)(words.pop(0))
    arguments.nothing(" ".join(words))
    return _Wanted(skill, number, rule, current)


def _started(state: State, drill: Drill, notes: Sequence[str] = (), **fields: object) -> Outcome:
    title = heading(exams.title_of(drill))
    document = [title, *statement.givens(drill), Line("result", statement.prompt(drill))]
    question = "\n".join(line.text for line in flatten(document[1:]))
    fields |= {"question": question, "skill": drill.skill, "number": drill.number}
    return Outcome(state._replace(drill=drill), Said(lambda: document, list, **fields), notes)


def _next_drill(state: State, wanted: _Wanted, progress: Progress) -> Outcome:
    present = state.drill
    skill = wanted.skill or progress.next_skill(
        present.skill if present and not present.done else None
    )
    last = progress.having_seen(present).of(skill).last_number
    return _started(state, generate(skill, next_number(skill, last), wanted.rule))


def _practice(state: State, wanted: _Wanted) -> Outcome:
    if wanted.current:
        return _started(state, own_drill(state, wanted.skill or "mixed"))
    if wanted.skill and wanted.number is not None:
        return _started(state, generate(wanted.skill, wanted.number, wanted.rule))
    return Outcome(state, effect=Consult(lambda progress: _next_drill(state, wanted, progress)))


class _Paper(NamedTuple):
    length: int
    skills: list[str]
    numbers: list[int]  # one for each skill, or none
    rule: str | None


def _read_paper(text: str) -> _Paper:
    """[n] [skill…], or skill number …; then [rule]"""
    words, rule = _without_rule(text.lower().split(None, 2 * _LONGEST_EXAM + 2))
    length, numbers = _USUAL_EXAM, []
    if words and not words[0][0].isalpha():
        length = arguments.place("questions", _LONGEST_EXAM)(words.pop(0))
    elif len(words) > 2 * _LONGEST_EXAM:
        raise Refusal(f"an exam has {_LONGEST_EXAM} questions at most; name fewer")
    elif len(words) % 2 == 0 and not any(word[0].isalpha() for word in words[1::2]):
        words, numbers = words[::2], list(map(_read_number, words[1::2]))
    return _Paper(length, list(map(arguments.choice(SKILLS), words)), numbers, rule)


def _exam(state: State, paper: _Paper) -> Outcome:
    def begin(progress: Progress) -> Outcome:
        named = zip(paper.skills, paper.numbers, strict=False)
        drills = tuple(generate(skill, number, paper.rule) for skill, number in named)
        exam = (
            Exam(drills)
            if drills
            else exams.set_exam(
                paper.length, paper.skills, paper.rule, progress.having_seen(state.drill)
            )
        )
        return _started(state, exam.present())

    return Outcome(state, effect=Consult(begin))


def _marked(state: State, exam: Exam, mark: Mark, notes: Sequence[str] = ()) -> Outcome:
    exam = exam._replace(marks=(*exam.marks, mark))
    if not exam.is_over:
        return _started(state, exam.present(), notes, done=False)
    results = [
        {"skill": drill.skill, "number": drill.number, **learner_answers.fields_of(mark.verdict)}
        for drill, mark in zip(exam.drills, exam.marks, strict=True)
    ]
    score = sum(mark.is_right for mark in exam.marks)
    answer = Said(lambda: exams.report(exam), list, done=True, score=score, results=results)
    after = state._replace(drill=exam.present())
    return Outcome(after, answer, notes, Remember(exams.attempts(exam)))


def _review(state: State, position: int | None) -> Outcome:
    exam = state.drill.exam if state.drill else None
    if exam is None or not exam.is_over:
        raise Refusal(
            "only a finished exam can be reviewed; "
            + ("answer or SKIP the rest" if exam else "EXAM starts one")
        )
    position = position or exam.next_miss
    if position is None:
        raise Refusal("no miss is left to review; REVIEW 1 reopens question 1, and EXAM sets more")
    if position > len(exam.drills):
        raise Refusal(f"the exam's last question is {len(exam.drills)}; type that or a lower one")
    return _started(
        state, exam.drills[position - 1]._replace(exam=exam._replace(reopened=position))
    )


def _open_drill(state: State, for_help: bool = False) -> Drill:
    if state.drill is None:
        raise Refusal("no drill is under way; PRACTICE starts one")
    if state.drill.done:
        raise Refusal("this drill is finished; PRACTICE starts another")
    if for_help and state.drill.is_examined:
        raise Refusal("an exam gives no help until the end; answer, or SKIP this question")
    return state.drill


def _attempt(drill: Drill, result: str, mistake: str | None = None) -> Remember | None:
    """An exam's question has been counted once already."""
    step, first_try = len(drill.answers) + 1, drill.tries == 0 and result != "skipped"
    attempt = Attempt(drill.skill, drill.number, step, result, first_try, mistake)
    return None if drill.exam else Remember([attempt])


def _what_next(drill: Drill) -> Line:
    return Line("result", statement.score(drill) if drill.done else statement.prompt(drill))


class _Graded(NamedTuple):
    question: Question
    values: Vector
    verdict: Verdict
    notes: Sequence[str]


def _graded(drill: Drill, question: Question, response: Response) -> _Graded | Refusal:
    truth = drill.problem.solve(question)
    try:
        values, notes = learner_answers.fetch_response(response, len(truth), question.symbol.shape)
        learner_answers.check_shape(values, truth)
        verdict = drill.grade(
            question, values, partial(learner_answers.typed_places, response, len(truth))
        )
        learner_answers.check_finite(values, verdict)
    except Refusal as refusal:
        return refusal
    return _Graded(question, values, verdict, notes)


def _as_meant(drill: Drill, response: Response) -> tuple[_Graded, bool]:
    """As the present step's answer, or else the final one; and whether it could be either."""
    present = _graded(drill, drill.question, response)
    is_last = drill.question == drill.questions[-1]
    if isinstance(present, _Graded) and (
        is_last or present.verdict.kind == "right" or not drill.is_near_final(present.values)
    ):
        return present, False
    final = present if is_last else _graded(drill, drill.questions[-1], response)
    if isinstance(present, Refusal):
        # Too many or too few numbers are a typo, unless they are known for a final answer.
        if isinstance(final, Refusal):
            raise present
        if final.verdict.kind == "wrong" and not final.verdict.mistakes:
            raise Refusal(f"that is not the final answer, and {present}")
        return final, False
    if isinstance(final, Refusal) or final.verdict.kind != "right":
        return present, False
    return (present, True) if present.verdict.mistakes else (final, False)


def _answer(state: State, response: Response) -> Outcome:
    drill = _open_drill(state)
    (question, values, verdict, notes), is_either = _as_meant(drill, response)
    if drill.exam and drill.is_examined:
        return _marked(state, drill.exam, Mark(values, verdict), notes)
    if is_either:
        verdict = Verdict("more-digits")
    document: Document = [_EITHER] if is_either else feedback(verdict, drill.problem, question)
    after, effect = drill, None
    if verdict.kind == "right":
        is_present = question == drill.question
        after = drill.moved_on(values, answered=True) if is_present else drill.finished(values)
        effect = _attempt(drill, "right")
    elif verdict.kind == "wrong" or verdict.mistakes:
        after = drill._replace(tries=drill.tries + 1)
        effect = _attempt(drill, "wrong", next(iter(verdict.names), None))
    if question != drill.question and verdict.kind != "right":
        document.append(prose(f"It was read as the final answer. {statement.prompt(drill)}"))

    def in_full() -> Document:
        passed = drill.questions[len(drill.answers) : len(after.answers)]
        lines = [line for each in passed for line in solution.worked(drill, each)]
        return [*document, *lines, _what_next(after)] if passed else document

    answer = Said(in_full, lambda: document, **learner_answers.fields_of(verdict), done=after.done)
    return Outcome(state._replace(drill=after), answer, notes, effect)


def _hint(state: State, _: None) -> Outcome:
    drill = _open_drill(state, for_help=True)
    level = min(drill.hints + 1, solution.MOST_HINTS)
    answer = Said(lambda: solution.hint(drill, level), list, level=level)
    return Outcome(state._replace(drill=drill._replace(hints=level)), answer)


def _reveal(state: State, _: None) -> Outcome:
    drill = _open_drill(state, for_help=True)
    truth = drill.solution()
    after = drill.moved_on(truth, answered=False)
    document = [*solution.worked(drill, drill.question), _what_next(after)]
    answer = Said(lambda: document, list, values=truth, done=after.done)
    return Outcome(state._replace(drill=after), answer, effect=_attempt(drill, "revealed"))


def _skip(state: State, _: None) -> Outcome:
    drill = state.drill or _open_drill(state)
    if drill.exam and drill.is_examined:
        return _marked(state, drill.exam, Mark())
    if drill.exam and drill.exam.reopened and drill.exam.next_miss:
        return _review(state, None)
    effect = None if drill.done else _attempt(drill, "skipped")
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
            SKILLS[s.skill].about,
        )
        for s in progress.weakest_first()
    ]
    mistakes = [(TITLES.get(name, name), f"×{count:,}") for name, count in progress.mistakes]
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


# fmt: off
COMMANDS = (
    Command("PRACTICE", "[skill [number]] [rule] | CURRENT [skill]",
            "Start a drill (default: your weakest skill), or a quiz on the present set-up",
            _read_wanted, _practice, "PRACTICE mixed 7", words=(*SKILLS, "CURRENT", *RULES),
            shown_in="problem"),
    Command("ANSWER", "x…", "Grade the drill's present step",
            learner_answers.read_response, _answer, "ANSWER 2 0", shown_in="solution"),
    Command("HINT", "", "Give a cue, then the formula, then the substitution",
            arguments.nothing, _hint, shown_in="solution"),
    Command("REVEAL", "", "Work the present step, and move on", arguments.nothing, _reveal,
            shown_in="solution"),
    Command("SKIP", "", "Leave this drill", arguments.nothing, _skip),
    Command("OPEN", "", "Open a finished drill in the simulator", arguments.nothing, _open),
    Command("EXAM", "[n] [skill…] [rule]",
            "Ask n drills (default 5) for their final answers, and mark them at the end",
            _read_paper, _exam, "EXAM 3 dropout momentum", words=tuple(SKILLS), shown_in="problem"),
    Command("REVIEW", "[k]", "Reopen an exam's next miss, or question k, step by step",
            arguments.count("questions", _LONGEST_EXAM), _review, "REVIEW 2", shown_in="problem"),
    Command("PROGRESS", "[RESET]", "Show each skill's accuracy and your commonest mistakes",
            lambda text: arguments.choice(("reset",))(text) if text else None, _progress,
            words=("RESET",)),
)
# fmt: on
