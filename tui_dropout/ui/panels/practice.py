"""The Practice screen: the problem, the solution as it builds up, and the learner's progress."""

from tui_dropout.explain.document import Document, Line, flatten
from tui_dropout.practice import wording
from tui_dropout.practice.drill import SKILLS, Drill
from tui_dropout.ui.rows import (
    Body,
    Row,
    Span,
    document_rows,
    fitted,
    highlighted,
    line_rows,
    paragraph,
    scrolled,
    spaced,
    width_of,
)
from tui_dropout.ui.scene import Scene

_GAP = Span("    ")


def problem_rows(drill: Drill | None, width: int) -> list[Row]:
    """Short givens share a row."""
    if drill is None:
        return paragraph("Enter starts a drill. PRACTICE CURRENT quizzes your own set-up.", width)
    rows: list[Row] = []
    is_joinable = False
    for kind, text in flatten(wording.givens(drill)):
        new = line_rows(Line(kind, text.strip()), width)
        is_short = kind == "given" and len(new) == 1
        if is_joinable and is_short and width_of([*rows[-1], _GAP, *new[0]]) <= width:
            rows[-1] += [_GAP, *new[0]]
        else:
            rows += new
        is_joinable = is_short
    return rows


def problem(scene: Scene, width: int, height: int) -> Body:
    drill, view = scene.state.drill, scene.view
    rows = problem_rows(drill, width)
    view.problem_overflows = len(rows) > height
    view.problem_scroll, foot = scrolled(view.problem_scroll, len(rows), height)
    if not foot and drill and drill.command == "PRACTICE CURRENT mixed" and not drill.answers:
        foot = [Span("for less, add a skill: PRACTICE CURRENT dropout", "dim")]
    return Body(drill.command if drill else "Practice", rows[view.problem_scroll :], foot)


def _indented(document: Document, width: int) -> list[Row]:
    lines = [Line(kind, "  " + text.strip()) for kind, text in flatten(document)]
    return document_rows(lines, width)


def solution(scene: Scene, width: int, height: int) -> Body:
    drill, view = scene.state.drill, scene.view
    if drill is None:
        skills = [[Span(f"{skill:<12}"), Span(about, "dim")] for skill, about in SKILLS.items()]
        return Body("Skills", skills)
    rows: list[Row] = []
    for question, is_clean in zip(drill.questions, drill.clean, strict=False):
        mark = Span("✓ ", "right") if is_clean else Span("· ", "note")
        rows.append([mark, Span(wording.asked(drill, question).removeprefix("the "))])
        rows += _indented(wording.worked(drill, question), width)
    if drill.done:
        rows += paragraph(wording.score(drill), width, "heading")
    else:
        rows += paragraph(f"▸ Find {wording.wanted(drill)}.", width, "heading", hang=2)
        for level in range(1, drill.hints + 1):
            rows += _indented(wording.hint(drill, level), width)
    overflow = max(0, len(rows) - height)
    view.solution_scroll = max(0, min(view.solution_scroll, overflow))
    later = drill.questions[len(drill.answers) + 1 :]
    rows += [[Span(f"  {wording.asked(drill, q).removeprefix('the ')}", "dim")] for q in later]
    first = overflow - view.solution_scroll
    step = f" · step {len(drill.answers) + 1} of {len(drill.questions)}" * (not drill.done)
    return Body(
        f"Solution{step}", rows[first:], [Span("pgup: earlier steps", "dim")] if first else None
    )


def progress(scene: Scene, width: int, height: int) -> Body:
    if scene.progress is None:
        return Body("Progress", [])
    rows: list[Row] = []
    for position, standing in enumerate(scene.progress.weakest_first()):
        click, accuracy = ("practise_skill", standing.skill), standing.accuracy
        score = [Span("–" if accuracy is None else f"{accuracy:.0%}".rjust(5), "text", click)]
        if accuracy is not None:
            length = min(width - 17, 20)
            filled = round(accuracy * length)
            score[:0] = [Span("━" * filled, "right"), Span("─" * (length - filled), "border")]
        row = spaced([Span(standing.skill, "text", click)], score, width)
        is_selected = scene.view.focus == "progress" and position == scene.view.skill_row
        rows.append(highlighted(fitted(row, width)) if is_selected else row)
    if scene.progress.mistakes:
        rows += [[]] * (height > len(rows) + 3) + [[Span("Commonest mistakes", "bold")]]
    for name, count in scene.progress.mistakes:
        rows.append(spaced([Span(name, "wrong")], [Span(f"×{count:,}", "dim")], width))
    first = max(0, scene.view.skill_row + 1 - height) if scene.view.focus == "progress" else 0
    return Body("Right at first try", rows[first:])
