"""What keys and clicks do. Whatever changes the state goes to the session as a command."""

import re
from collections.abc import Callable, Iterable

from textual.geometry import Region

from tui_dropout.commands.parsing import head, is_open, statements, uncommented
from tui_dropout.commands.state import State
from tui_dropout.text.refusal import Refusal
from tui_dropout.ui import fields, keys
from tui_dropout.ui.editor import Editor
from tui_dropout.ui.fields import FIELDS
from tui_dropout.ui.panels import inputs, mask
from tui_dropout.ui.rows import Action, Span
from tui_dropout.ui.session import Job, Session
from tui_dropout.ui.view import EXPERIMENTS, FOCUS_ORDER, LAB_FRAMES, SIMULATOR_PANELS

_TICKS_TO_FILL = 40  # a long mask plays in as many steps


class Controls:
    def __init__(self, session: Session, open_palette: Callable[[], None]) -> None:
        self.session, self.view, self.bar = session, session.view, session.bar
        self.open_palette = open_palette
        self.places: dict[str, Region] = {}
        self.live = True  # whether the key in hand was pressed by a person
        self._was_interrupted = False

    @property
    def _state(self) -> State:
        return self.session.state

    def _room(self, pane: str) -> tuple[int, int]:
        """Inside a panel's border."""
        region = self.places.get(pane, Region(0, 0, 32, 9))
        return max(region.width - 4, 1), max(region.height - 2, 1)

    # Dispatch

    def key_places(self) -> list[str]:
        """The key tables that apply now, the first of them winning."""
        view, drill = self.view, self._state.drill
        if view.editor is not None:
            return ["a field being edited", "typing", "anywhere"]
        if view.focus == "bar" and self.bar.text:
            asks = view.name == "practice" and self._state.asking and not head(self.bar.text)[0]
            return [*["a drill"] * bool(asks), "a half-typed line", "the bar", "typing", "anywhere"]
        places = ["a zoom"] if view.zoom else []
        if view.zoom in ("help", "transcript"):
            places.append("long text")
        elif view.focus == "inputs":
            places += ["Inputs", *["p, q, seed, β, η and choices"] * fields.can_nudge(view.field)]
        elif view.focus == "solution":
            places.append("long text")
        elif view.focus != "bar" and not (view.name == "simulate" and self._state.asking):
            places.append(view.focus.capitalize())
        if self._state.asking:
            places.append("a drill")
        elif view.name == "practice":
            places += ["between drills", *["a finished drill"] * bool(drill)]
        elif view.focus == "bar" and view.name == "simulate":
            places.append("the empty bar")
        if view.focus == "bar":
            places += ["the bar", *["Lab"] * (view.name == "lab")]
        return [*places, "anywhere"]

    def press(self, key: str) -> bool:
        """`key` is a name or one character. True if only the bar's text changed."""
        was_interrupted, self._was_interrupted = self._was_interrupted, False
        if key == "ctrl+c" and was_interrupted:
            self.quit()
        elif self.session.question is not None and self._answer(key):
            pass
        elif action := keys.action_for(self.key_places(), key):
            self.act(action)
        elif len(key) == 1:
            was_typing = self.view.focus == "bar" and self.view.zoom != "help"
            self.type(key)
            return was_typing
        return False

    def act(self, action: Action) -> None:
        name, *arguments = action
        getattr(self, str(name))(*arguments)

    def click(self, pane: str, span: Span | None, offset: int) -> None:
        if self.session.question is not None:
            self._answer("escape")
        had_focus = self.view.focus == pane
        self.focus(pane)
        if span and span.click and (had_focus or span.click != ("pick_field", self.view.field)):
            self.act((*span.click, offset) if span.click[0] == "pick_in_run" else span.click)

    def choose(self, line: str, is_whole: bool) -> None:
        """From the palette. A command that needs more is left in the bar."""
        self.focus("bar")
        self.bar.set(line if is_whole else f"{line} ")
        if is_whole:
            self.submit()

    def _answer(self, key: str) -> bool:
        """Only a live y says yes. Any other key says no, and a letter goes on to the bar."""
        question, self.session.question = self.session.question, None
        if question and self.live and key in ("y", "Y"):
            self.session.submit(question.job)
            return True
        self.session.say("note", "left as it was")
        return key in ("n", "N", "y", "Y", "escape", "enter", "ctrl+c")

    def command(self, text: str, quiet: bool = False) -> None:
        self.session.submit(Job(text, self.live, quiet))

    # Anywhere

    def quit(self) -> None:
        self.session.is_over = True

    def escape(self) -> None:
        view = self.view
        if self.session.is_busy:
            self.session.stop()
            self.session.say("note", "stopped; that command changed nothing")
        elif view.editor is not None:
            view.editor = None
        elif view.playing:
            view.playing = None
        elif view.focus == "bar" and self.bar.text:
            self.bar.set("")
        elif view.zoom == "help" or view.zoomed_for_answer:
            view.zoom, view.zoomed_for_answer, self.session.transcript.scroll = None, False, 0
        elif view.zoom:
            self.command("ZOOM OFF", quiet=True)
        else:
            view.focus, view.drawn, self.session.transcript.scroll = "bar", None, 0

    def interrupt(self) -> None:
        self.escape()
        self.session.say("note", "press Ctrl+C again to quit")
        self._was_interrupted = True

    def focus(self, pane: str) -> None:
        view = self.view
        if pane in FOCUS_ORDER[view.name] and pane != view.focus:
            view.focus, view.editor = pane, None
            if pane in SIMULATOR_PANELS:
                view.latest_panel = pane
            if pane != "bar" and view.zoom:
                view.zoom = pane if view.zoom in SIMULATOR_PANELS else None
                view.zoomed_for_answer = False

    def cycle_focus(self, direction: int) -> None:
        order = FOCUS_ORDER[self.view.name]
        self.focus(order[(order.index(self.view.focus) + direction) % len(order)])

    def toggle_help(self) -> None:
        view = self.view
        view.zoom = None if view.zoom == "help" else "help"
        view.focus, view.editor, view.zoomed_for_answer = "bar", None, False

    def toggle_zoom(self) -> None:
        wanted = self.view.focus if self.view.focus in SIMULATOR_PANELS else "transcript"
        self.command(f"ZOOM {'OFF' if self.view.zoom else wanted}", quiet=True)

    def toggle_evaluation(self) -> None:
        if not self._state.asking:
            self.command("TRAIN" if self.view.evaluating else "EVAL")

    def show(self, name: str) -> None:
        def arrived() -> None:
            self.view.zoom, self.view.editor = None, None
            self.view.focus = "lab" if name == "lab" else "bar"
            if name == "practice" and self._state.drill is None:
                self.next_drill()

        self.session.submit(Job(f"VIEW {name}", self.live, quiet=True, done=arrived))

    # Typing

    def type(self, text: str) -> None:
        view = self.view
        if view.editor is None and view.focus == "inputs" and text[0] in "0123456789-−.[(@":
            view.editor, view.field_error = Editor(), ""
        if view.editor is not None:
            view.editor.insert(text)
        elif text != " " or self.bar.text:
            view.focus = "bar"
            view.zoom = None if view.zoom == "help" else view.zoom
            self.bar.insert(text)

    def paste(self, text: str) -> None:
        """Several commands run line by line. One stays in the bar, to be looked over."""
        if self.session.question is not None:
            self._answer("escape")
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        lines = text.strip("\n").split("\n", 1)
        in_field = self.view.editor is not None or (
            self.view.focus == "inputs" and not head(text)[0]
        )
        if not text.strip():
            return
        if in_field:
            self.view.editor = self.view.editor or Editor()
            self.view.editor.insert(text.strip("\n"))
        elif len(lines) == 1:
            self.type(lines[0])
        elif (head(self.bar.text)[0] and not head(lines[1])[0]) or (
            self._state.asking and not head(text)[0]
        ):
            self.type(f"[{text.strip()}]" if _is_column(text) else text.strip())
        else:
            self.type(text)
            self._submit_all(self.bar.text.split("\n"))

    def _submit_all(self, lines: Iterable[str]) -> None:
        self.bar.set("")
        try:
            jobs = [Job(text) for _, text in statements(lines)]
        except Refusal as refusal:
            self.session.say("wrong", str(refusal))
            return
        for job in jobs:
            self.session.submit(job)

    def move(self, motion: str) -> None:
        editor = self.view.editor or self.bar
        if editor is self.bar and motion == "right" and editor.cursor == len(editor.text):
            self.bar.insert(self.bar.completion())
        else:
            editor.move(motion)

    def delete(self, motion: str) -> None:
        (self.view.editor or self.bar).delete(motion)

    def recall(self, steps: int) -> None:
        self.bar.recall(steps)

    def complete(self) -> None:
        self.bar.complete()

    def submit(self) -> None:
        text = uncommented(self.bar.text).strip()
        if is_open(text) and not self.bar.text.endswith("\n"):
            self.bar.set(self.bar.text + "\n")
            return
        self.bar.take(keep=self.live and not self._is_answer(text))
        if self._is_answer(text):
            # Of a line of working, such as o − y = 0.4 − 1 = −0.6, the last side is the answer.
            self.command("ANSWER " + re.sub(r"^[^\[(]*[=≈]\s*", "", text))
        elif text:
            command, start = head(text)
            if command and command.name == "PRACTICE":
                self._practise(text, text[start:].lower().split())
            else:
                self.command(text)

    def _is_answer(self, text: str) -> bool:
        """In a drill the numbers alone will do."""
        has_number = any(character.isnumeric() for character in text[:200]) or "True" in text
        return bool(self._state.asking) and has_number and head(text)[0] is None

    # The simulator's panels

    def go_to(self, draw: int) -> None:
        self.view.draw = max(
            1, min(draw, max(self.session.scene.draw_count, self.session.scene.size))
        )
        if self.view.drawn is not None:
            self.view.drawn, self.view.playing = None, None
        if self.session.tape:
            self.session.tape.add(f"GOTO {self.view.draw}")

    def pick_element(self, j: int) -> None:
        scene = self.session.scene
        self.go_to(scene.skip + max(0, min(j, scene.size - 1)) + 1)

    def pick_in_run(self, first: int, cell: int, offset: int = 0) -> None:
        self.pick_element(first + offset // cell)

    def select(self, steps: int) -> None:
        scene = self.session.scene
        self.pick_element(scene.element(scene.size) + steps)

    def _scrolled_pane(self) -> str:
        view = self.view
        if view.zoom in ("help", "transcript"):
            return view.zoom
        if view.focus == "bar":
            return "solution" if view.name == "practice" else "transcript"
        return view.focus

    def scroll(self, rows: int, pane: str = "") -> None:
        view, scene = self.view, self.session.scene
        match pane or self._scrolled_pane():
            case "help":
                view.help_scroll += rows
            case "transcript":
                self.session.transcript.scroll = max(0, self.session.transcript.scroll - rows)
            case "solution":
                view.solution_scroll -= rows
            case "generator":
                self.go_to(view.draw + rows)
            case "mask" if mask.is_grid(scene.n):
                self.select(rows * mask.grid_shape(scene.n, self._room("mask")[0])[0])
            case "mask" | "momentum":
                self.select(rows)
            case "inputs" if view.editor is None:
                self.move_field(0, 1 if rows > 0 else -1)
            case "progress" if scene.progress:
                view.skill_row = (view.skill_row + rows) % len(scene.progress.standings)
            case "lab":
                self.pick_setting(view.lab.setting + rows)

    def scroll_page(self, pages: int) -> None:
        self.scroll(pages * max(self._room(self._scrolled_pane())[1] - 1, 2))

    def nudge(self, name: str, direction: int) -> None:
        if command := fields.nudge(self._state.setup, name, direction):
            self.command(command, quiet=self.view.name == "lab")

    def flip(self) -> None:
        scene = self.session.scene
        self.command(f"FLIP {scene.element(scene.n or 1) + 1}")

    def take_draw(self, count: int = 1) -> None:
        view, scene = self.view, self.session.scene
        if isinstance(scene.mask, Refusal) or scene.setup.mask is not None:
            view.playing = None
            self.go_to(view.draw + 1)
            return
        drawn = min((view.drawn or 0) + count, scene.n)
        view.draw, view.evaluating = scene.skip + drawn, False
        view.drawn = drawn if drawn < scene.n else None
        if view.drawn is None:
            view.playing = None

    def toggle_play(self, what: str) -> None:
        view = self.view
        view.playing = None if view.playing == what else what
        if view.playing == "lab" and view.lab.frame == LAB_FRAMES:
            view.lab.frame = 0
        elif view.playing:
            self.tick()

    def tick(self) -> None:
        """One step of whatever is playing."""
        if self.session.is_busy:
            return
        if self.view.playing == "draws":
            self.take_draw(-(-self.session.scene.n // _TICKS_TO_FILL))
        elif self.view.playing == "stages":
            self.command("STEP")
        elif self.view.playing == "lab":
            self.step_lab(1)
            self.view.playing = "lab" if self.view.lab.frame < LAB_FRAMES else None

    # Inputs

    def pick_field(self, name: str) -> None:
        if self.view.field == name and self.view.editor is None:
            self.edit_field()
        else:
            self.view.field, self.view.editor = name, None

    def move_field(self, across: int, down: int) -> None:
        grid = inputs.grid_for(*self._room("inputs"))
        y = next(y for y, names in enumerate(grid) if self.view.field in names)
        if down:
            row = grid[(y + down) % len(grid)]
            self.view.field = row[min(grid[y].index(self.view.field), len(row) - 1)]
        else:
            order = [name for names in grid for name in names]
            self.view.field = order[(order.index(self.view.field) + across) % len(order)]

    def nudge_field(self, direction: int) -> None:
        self.nudge(self.view.field, direction)

    def edit_field(self) -> None:
        view = self.view
        view.editor, view.field_error = Editor(fields.editable(self._state.setup, view.field)), ""

    def commit_field(self, onward: int = 0) -> None:
        view, editor = self.view, self.view.editor
        assert editor is not None
        name = view.field.upper()
        text = editor.text.strip() or ("AUTO" if view.field in fields.FIXABLE else "")

        def refused(refusal: Refusal) -> None:
            view.field_error = str(refusal).removeprefix(f"{name}: ")
            start = len(name) + 1
            editor.set(text, refusal.span and (refusal.span[0] - start, refusal.span[1] - start))

        def done() -> None:
            view.editor = None
            if onward and view.focus == "inputs":
                self.move_field(onward, 0)
                self.edit_field()

        if editor.text == fields.editable(self._state.setup, view.field):
            done()  # setting the same weights again would rewind the run
        else:
            self.session.submit(Job(f"{name} {text}", self.live, refused=refused, done=done))

    # Practice

    def _practise(self, text: str, words: list[str]) -> None:
        """A skill that is named is kept to, and so is the course's rule."""
        session = self.session

        def started() -> None:
            drill = self._state.drill
            if drill and not drill.is_current:
                session.skill = drill.skill if drill.skill in words else None
                session.course_rule = drill.course_rule or session.course_rule
            self.view.focus = "bar"

        takes_rule = session.course_rule and len(words) <= 1 and words != ["current"]
        line = f"{text} {session.course_rule}" if takes_rule and not _names_rule(words) else text
        session.submit(Job(line, self.live, done=started))

    def next_drill(self) -> None:
        self.practise_skill(self.session.skill or "")

    def skip_drill(self) -> None:
        self.bar.set("")
        self.command("SKIP", quiet=True)
        self.next_drill()

    def practise_skill(self, skill: str | None = None) -> None:
        progress = self.session.scene.progress
        if skill is None:
            skill = progress.weakest_first()[self.view.skill_row].skill if progress else ""
        self._practise(f"PRACTICE {skill}".strip(), skill.split())

    # The Lab

    def experiment(self, name: str) -> None:
        lab = self.view.lab
        lab.name = lab.command = name
        lab.setting, lab.frame, lab.result, lab.trouble = 0, LAB_FRAMES, None, ""
        self.view.playing = None
        self.session.rerun_experiment()

    def pick_setting(self, position: int) -> None:
        self.view.lab.setting = position % len(EXPERIMENTS[self.view.lab.name])

    def nudge_setting(self, direction: int) -> None:
        if self.session.is_busy:
            self.session.stop()  # the picture being computed is out of date
        lab = self.view.lab
        self.nudge(EXPERIMENTS[lab.name][lab.setting], direction)

    def step_lab(self, frames: int) -> None:
        self.view.playing = None
        self.view.lab.frame = max(0, min(self.view.lab.frame + frames, LAB_FRAMES))


def _names_rule(words: list[str]) -> bool:
    return any(word in FIELDS["rule"].steps for word in words)


def _is_column(text: str) -> bool:
    """As copied from a spreadsheet: the brackets keep its lines in one command."""
    return not any(mark in text for mark in "[](){}\\")
