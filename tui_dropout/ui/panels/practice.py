"""The Practice screen: the problem, the solution as it builds up, and the learner's progress."""

from functools import lru_cache

from tui_dropout.core.rules import RULES
from tui_dropout.explain.document import Document, Line, flatten
from tui_dropout.practice import exam as exams
from tui_dropout.practice import solution, statement
from tui_dropout.practice.drill import Drill, Exam
from tui_dropout.practice.mistakes import TITLES
from tui_dropout.practice.problem import Question
from tui_dropout.practice.skills import SKILLS
from tui_dropout.ui.action import does
from tui_dropout.ui.drawing.rows import (
    Body,
    Row,
    Styled,
    clipped,
    document_rows,
    fitted,
    highlighted,
    line_rows,
    paragraph,
    scrolled,
    spaced,
    width_of,
)
from tui_dropout.ui.keys import KeyTable, key
from tui_dropout.ui.panels.panel import Panel, runs, scrolling_keys, scrolls_text
from tui_dropout.ui.snapshot import Snapshot
from tui_dropout.ui.workspace import Job, Workspace

_GAP = Styled("    ")
_UNBROKEN = 10_000  # columns


def _marked_exam(drill: Drill | None) -> Exam | None:
    """The exam whose marks are on show."""
    exam = drill.exam if drill else None
    return exam if exam and exam.is_over and not exam.reopened else None


def problem_rows(drill: Drill | None, width: int) -> list[Row]:
    """Short givens share a row."""
    if drill is None:
        text = "Enter starts a drill, EXAM sets five, and PRACTICE CURRENT quizzes your own."
        return paragraph(text, width)
    if exam := _marked_exam(drill):
        after = "Enter reopens each miss, step by step." if exam.next_miss else "EXAM sets another."
        return paragraph(f"{exams.score(exam)} {after}", width, "heading")
    rows: list[Row] = []
    is_joinable = False
    for kind, text in flatten(statement.givens(drill)):
        new = line_rows(Line(kind, text.strip()), width)
        is_short = kind == "given" and len(new) == 1
        if is_joinable and is_short and width_of([*rows[-1], _GAP, *new[0]]) <= width:
            rows[-1] += [_GAP, *new[0]]
        else:
            rows += new
        is_joinable = is_short
    return rows


def _problem(snapshot: Snapshot, width: int, height: int) -> Body:
    drill, screen = snapshot.state.drill, snapshot.screen
    title = exams.title_of(drill) if drill else "Practice"
    body = scrolled(title, problem_rows(drill, width), screen.scroll["problem"], height)
    if not body.foot and drill and drill.command == "PRACTICE CURRENT mixed" and not drill.answers:
        return body._replace(
            foot=[Styled("for less, add a skill: PRACTICE CURRENT dropout", "dim")]
        )
    return body


def _indented(document: Document, width: int) -> list[Row]:
    lines = [Line(kind, "  " + text.strip()) for kind, text in flatten(document)]
    return document_rows(lines, width)


@lru_cache(maxsize=64)
def _worked(unanswered: Drill, question: Question) -> Document:
    return solution.worked(unanswered, question)


def _exam_rows(drill: Drill, exam: Exam, width: int) -> list[Row]:
    rows = paragraph(exams.INSTRUCTIONS, width, "dim")
    for position, (each, mark) in enumerate(zip(exam.drills, exam.marks, strict=False), 1):
        rows += paragraph(f"{position}. {each.skill}: {exams.typed(mark)}", width, hang=3)
    return rows + paragraph(f"▸ Find {statement.wanted(drill)}.", width, "heading", hang=2)


def _solution_rows(drill: Drill, width: int) -> list[Row]:
    if exam := _marked_exam(drill):
        return document_rows(exams.marks(exam), width)
    if drill.exam and drill.is_examined:
        return _exam_rows(drill, drill.exam, width)
    rows: list[Row] = []
    if drill.exam:
        typed = exams.typed(drill.exam.marks[drill.exam.reopened - 1])
        rows += paragraph(f"In the exam: {typed}", width, "dim")
    unanswered = drill._replace(answers=(), clean=(), tries=0, hints=0, exam=None)
    for question, is_clean in zip(drill.questions, drill.clean, strict=False):
        mark = Styled("✓ ", "right") if is_clean else Styled("· ", "note")
        rows.append([mark, Styled(statement.asked(drill, question).removeprefix("the "))])
        rows += _indented(_worked(unanswered, question), width)
    if drill.done:
        return rows + paragraph(statement.score(drill), width, "heading")
    rows += paragraph(f"▸ Find {statement.wanted(drill)}.", width, "heading", hang=2)
    for level in range(1, drill.hints + 1):
        rows += _indented(solution.hint(drill, level), width)
    return rows


def solution_fits(drill: Drill | None, width: int, height: int) -> bool:
    """Whether its working is unbroken at this width, and any hints or marks are all in sight."""
    if drill is None:
        return True
    worked = _solution_rows(drill._replace(hints=0), _UNBROKEN)
    lines = [row for row in worked if "".join(piece.text for piece in row).startswith(" ")]
    if any(width_of(row) > width for row in lines):
        return False
    is_reading = drill.hints or _marked_exam(drill)
    return not is_reading or len(_solution_rows(drill, width)) <= max(
        height, len(_solution_rows(drill, _UNBROKEN))
    )


def _solution(snapshot: Snapshot, width: int, height: int) -> Body:
    drill, screen = snapshot.state.drill, snapshot.screen
    if drill is None:
        skills = sorted(SKILLS.items(), key=lambda item: item[1].level)
        rows = [[Styled(f"{name:<12}"), Styled(skill.about, "dim")] for name, skill in skills]
        return Body("Skills", rows)
    rows, title = _solution_rows(drill, width), "Solution"
    overflow = max(0, len(rows) - height)
    first = max(0, overflow - screen.scroll["solution"])
    if drill.is_examined or _marked_exam(drill):
        title = "Your answers"
    elif not drill.done:
        step = f"{len(drill.answers) + 1} of {len(drill.questions)}"
        title += f" · step {step}"
        if any(row and row[0].text.startswith("▸") for row in rows[:first]):  # hints push it away
            title = f"Step {step} · find {statement.wanted(drill)}"
        later = (statement.asked(drill, q) for q in drill.questions[len(drill.answers) + 1 :])
        rows += [[Styled(f"  {asked.removeprefix('the ')}", "dim")] for asked in later]
    foot = [Styled("pgup: earlier steps", "dim")] if first else None
    return Body(title, rows[first:], foot, overflow)


def _progress(snapshot: Snapshot, width: int, height: int) -> Body:
    if snapshot.progress is None:
        return Body("Progress", [])
    rows: list[Row] = []
    for position, standing in enumerate(snapshot.progress.weakest_first()):
        click, accuracy = does(_click_skill, position), standing.accuracy
        score = [Styled("–" if accuracy is None else f"{accuracy:.0%}".rjust(5), "text", click)]
        if accuracy is not None:
            length = min(width - 17, 20)
            filled = round(accuracy * length)
            score[:0] = [Styled("━" * filled, "right"), Styled("─" * (length - filled), "border")]
        row = spaced([Styled(standing.skill, "text", click)], score, width)
        is_selected = (
            snapshot.screen.focus == "progress" and position == snapshot.screen.scroll["progress"]
        )
        rows.append(highlighted(fitted(row, width)) if is_selected else row)
    if snapshot.progress.mistakes:
        if snapshot.screen.focus != "progress":  # the strongest skills make way
            del rows[max(height - 1 - min(len(snapshot.progress.mistakes), 3), height // 2) :]
        rows += [[]] * (height > len(rows) + 3) + [[Styled("Commonest mistakes", "bold")]]
    for name, count in snapshot.progress.mistakes:
        times = f"×{count:,}"
        title = clipped(TITLES.get(name, name), width - len(times) - 1)
        rows.append(spaced([Styled(title, "wrong")], [Styled(times, "dim")], width))
    first = (
        max(0, snapshot.screen.scroll["progress"] + 1 - height)
        if snapshot.screen.focus == "progress"
        else 0
    )
    return Body("Right at first try", rows[first:])


def start_drill(workspace: Workspace, line: str, words: list[str]) -> None:
    """A skill that is named is kept to, and so is the course's rule."""

    def started() -> None:
        drill = workspace.state.drill
        if drill and not drill.is_current and not drill.exam:
            workspace.skill = drill.skill if drill.skill in words[:1] else None
            workspace.course_rule = drill.course_rule or workspace.course_rule
        workspace.screen.focus = "bar"

    is_open = len(words) <= 1 or all(word in SKILLS for word in words[1:])
    has_choice = "rule" not in words and set(words).isdisjoint({"current", *RULES} - {*SKILLS})
    if workspace.course_rule and is_open and has_choice and not line.upper().startswith("REVIEW"):
        line = f"{line} RULE {workspace.course_rule}"
    workspace.submit(Job(line, workspace.is_live, done=started))


def _practise(workspace: Workspace, skill: str) -> None:
    start_drill(workspace, f"PRACTICE {skill}".strip(), skill.split())


def next_drill(workspace: Workspace) -> None:
    drill = workspace.state.drill
    if drill and drill.exam and drill.exam.next_miss:
        workspace.run("REVIEW")
    else:
        _practise(workspace, workspace.skill or "")


def _skip(workspace: Workspace) -> None:
    drill = workspace.state.drill
    has_next = drill and drill.exam and drill.exam.next_miss  # SKIP itself goes on to it
    workspace.run("SKIP", quiet=True)
    if not has_next:
        _practise(workspace, workspace.skill or "")


def _choose_skill(workspace: Workspace, rows: int) -> None:
    if progress := workspace.snapshot.progress:
        positions = workspace.screen.scroll
        positions["progress"] = (positions["progress"] + rows) % len(progress.standings)


def _practise_chosen(workspace: Workspace) -> None:
    if progress := workspace.snapshot.progress:
        _practise(workspace, progress.weakest_first()[workspace.screen.scroll["progress"]].skill)


def _click_skill(workspace: Workspace, position: int) -> None:
    """The first click only chooses, so that a stray one does not abandon the open drill."""
    screen = workspace.screen
    if screen.focus == "progress" and screen.scroll["progress"] == position:
        _practise_chosen(workspace)
    screen.scroll["progress"] = position


def _is_between_drills(workspace: Workspace) -> bool:
    return not workspace.state.asking


def _is_finished(workspace: Workspace) -> bool:
    drill = workspace.state.drill
    return bool(drill) and not _marked_exam(drill) and _is_between_drills(workspace)


_scroll_solution = scrolls_text("solution", from_end=True)
# fmt: off
DRILL_KEYS = KeyTable("a drill", (
    key("?", "a hint: cue, formula, substitution", runs("HINT"), "hint"),
    key("!", "reveal this step", runs("REVEAL"), "reveal"),
    key(">", "skip to the next drill", does(_skip), "skip"),
))
EXAM_KEYS = KeyTable("an exam", (key(">", "leave this question out", runs("SKIP"), "leave out"),))
PANELS = (
    Panel("problem", _problem, scrolls_text("problem"), (
        KeyTable("between drills", (
            key("enter", "the next drill, or an exam's next miss", does(next_drill), "next"),
        ), _is_between_drills),
        KeyTable("a finished drill", (
            key("^o", "open it in the simulator", runs("OPEN"), "open in simulator"),
        ), _is_finished),
    ), takes_focus=False),
    Panel("solution", _solution, _scroll_solution, (
        KeyTable("", scrolling_keys("solution", _scroll_solution, "scroll", "scroll")),
    )),
    Panel("progress", _progress, _choose_skill, (KeyTable("Progress", (
        scrolling_keys("progress", _choose_skill, "choose a skill", "choose")[0],
        key("enter", "practise it", does(_practise_chosen), "practise"),
        key("delete", "erase it all", runs("PROGRESS RESET"), "reset"),
    )),)),
)
# fmt: on
