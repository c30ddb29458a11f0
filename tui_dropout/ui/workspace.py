"""The app without its terminal: commands wait their turn, are carried out, and move the screen."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from textual.geometry import Region

from tui_dropout.commands.command import Request
from tui_dropout.commands.families.settings import EXAMPLES
from tui_dropout.commands.state import State
from tui_dropout.core import lcg
from tui_dropout.explain.document import Line
from tui_dropout.interpreter import table
from tui_dropout.interpreter.interpreter import Interpreter, Reply, Unconfirmed
from tui_dropout.interpreter.parsing import head
from tui_dropout.lab.experiment import Interim
from tui_dropout.text import files
from tui_dropout.text.formatting import counted
from tui_dropout.text.refusal import Refusal
from tui_dropout.ui.command_line import CommandLine
from tui_dropout.ui.data_folder import DataFolder
from tui_dropout.ui.editor import Editor
from tui_dropout.ui.screen_state import OpenExperiment, ScreenState
from tui_dropout.ui.snapshot import Snapshot
from tui_dropout.ui.transcript import Exchange, Transcript

if TYPE_CHECKING:
    from tui_dropout.ui.script_writer import ScriptWriter

_WELCOME = (
    "Try  ZOOM network   then Space, to watch dropout",
    "     EXAMPLE drill  then Enter, to step an update",
    "     PRACTICE       for a quiz that names your mistake",
)
_RESUMABLE = "     RESUME         to bring back your last problem"


class Job(NamedTuple):
    text: str
    live: bool = False  # typed by a person just now, who can be asked to confirm
    quiet: bool = False  # the key or the demo speaks for itself, so the line is not echoed
    confirmed: bool = False
    refused: Callable[[Refusal], None] | None = None  # takes the refusal in the transcript's place
    done: Callable[[], None] | None = None


class Confirmation(NamedTuple):
    question: str
    job: Job


class Workspace:
    """With no `folder`, as in a demo, nothing is read from or kept in the user's data folder."""

    def __init__(
        self, folder: DataFolder | None = None, overwrite: bool = False, theme: str | None = None
    ) -> None:
        self.folder, self._resume_trouble = folder, ""
        self.interpreter = self._interpreter_on(State(EXAMPLES["lesson"]), overwrite)
        self.screen = ScreenState(theme or (folder and folder.theme()) or "dark")
        self.snapshot = Snapshot(self.state, self.screen)
        self.bar, self.transcript = CommandLine(folder), Transcript()
        welcome = [Line("prose", line) for line in _WELCOME]
        if folder and folder.open_problem.script:  # three lines are all that 80×24 has
            welcome[1] = Line("note", _RESUMABLE)
        self.transcript.begin().add(welcome)
        self._mention_resume_trouble(self.transcript.entries[-1])
        self.clock: Callable[[], float] = time.monotonic
        self.take_screenshot: Callable[[Path, bool], None] | None = None
        self.copy_to_clipboard: Callable[[str], None] = lambda text: None
        self.share_done: float | None = None  # of the long work under way
        self.confirmation: Confirmation | None = None
        self.script_writer: ScriptWriter | None = None
        self.is_over = False
        self.new_answer: Exchange | None = None  # for the screen to make room for
        self.skill: str | None = None  # to keep to, from one drill to the next
        self.course_rule: str | None = None
        self.is_live = True  # whether the key in hand was pressed by a person
        self.last_keys = deque(("", ""), maxlen=2)
        self.places: dict[str, Region] = {}  # of the panes, as last laid out
        self.overflow: dict[str, int] = {}  # the rows that each could scroll by
        self._jobs: deque[Job] = deque()
        self._work: Iterator[float] | None = None

    def _interpreter_on(self, state: State, overwrite: bool) -> Interpreter:
        if self.folder is None:
            return Interpreter(state, overwrite)
        interpreter = Interpreter(state, overwrite, self.folder.progress_file)
        interpreter.earlier_script = self.folder.open_problem.earlier_script
        return interpreter

    def _mention_resume_trouble(self, exchange: Exchange) -> None:
        """Each trouble once."""
        if self.folder and (trouble := self.folder.open_problem.trouble) != self._resume_trouble:
            self._resume_trouble = trouble
            exchange.add([Line("note", f"note: {trouble}")])

    @property
    def state(self) -> State:
        return self.interpreter.state

    @property
    def is_busy(self) -> bool:
        return self._work is not None or bool(self._jobs)

    @property
    def editor(self) -> Editor:
        """The line that typing goes to."""
        return self.screen.editor or self.bar

    @property
    def has_selection(self) -> bool:
        is_in_line = self.screen.editor is not None or self.screen.focus == "bar"
        editor = self.editor
        return bool(self.screen.selected_text) or (is_in_line and editor.anchor != editor.cursor)

    @property
    def is_fenced(self) -> bool:
        """Whether the transcript leaves out what came before this drill or experiment."""
        screen = self.screen
        return (
            self.snapshot.is_hidden
            or (screen.name != "simulate" and screen.zoom != "transcript")
            or (screen.name == "practice" and bool(self.state.asking))
        )

    def room(self, pane: str) -> tuple[int, int]:
        """Inside a panel's border."""
        region = self.places.get(pane, Region(0, 0, 32, 9))
        return max(region.width - 4, 1), max(region.height - 2, 1)

    def page_height(self, pane: str) -> int:
        return max(self.room(pane)[1] - 1, 1)

    def say(self, kind: str, text: str) -> None:
        self.new_answer = self.transcript.begin()
        self.new_answer.add([Line("wrong", f"✗ {text}") if kind == "wrong" else Line("note", text)])

    def submit(self, job: Job) -> None:
        self._jobs.append(job)
        if not self.bar.text:
            self.bar.forget_edits()  # so that Ctrl+Z undoes this command

    def run(self, line: str, quiet: bool = False) -> None:
        self.submit(Job(line, self.is_live, quiet))

    def confirm(self, key: str) -> bool:
        """Only a live y says yes, and any other key no. False if the key still has its use."""
        confirmation, self.confirmation = self.confirmation, None
        if confirmation and self.is_live and key in ("y", "Y"):
            self.submit(confirmation.job)
            return True
        self.say("note", "left as it was")
        return key in ("n", "N", "y", "Y", "escape", "enter", "ctrl+c")

    def advance(self) -> None:
        """Do a little of what is waiting."""
        if self._work is None:
            self._work = self._carry_out(self._jobs.popleft())
        work, self._work = self._work, None
        self.share_done = next(work, None)
        if self.share_done is not None:
            self._work = work

    def stop(self) -> None:
        self._jobs.clear()
        self._work = self.share_done = None

    def set_aside(self) -> Iterator[float] | None:
        """The long work under way, for `take_up` to go on with."""
        work, self._work, self.share_done = self._work, None, None
        return work

    def take_up(self, work: Iterator[float]) -> None:
        self._work = work

    def open_script(self, path: Path) -> None:
        """Before the screen is up, so a bad script is the command line's error."""
        self.transcript.entries.clear()
        exchange = self.transcript.begin(f"LOAD {path}")
        self.interpreter = self._interpreter_on(State(), self.interpreter.overwrite)
        for step in self.interpreter.load(path):
            if isinstance(step, Reply):
                self._take(step, exchange, Job(""))
        self._refresh()

    def _interpreter_for(self, line: str) -> Interpreter:
        """A setting of the data is meant for the Lab's own, while the problem has none."""
        own, command = self.screen.experiment.own, head(line)[0]
        if own and self.screen.name == "lab" and not self.state.setup.data:
            return own if command and command.needs_data else self.interpreter
        return self.interpreter

    def _carry_out(self, job: Job) -> Iterator[float]:
        before, exchange, name = self.state, Exchange("" if job.quiet else job.text), ""
        try:
            for step in self._interpreter_for(job.text).perform(job.text, job.confirmed):
                if isinstance(step, Interim) and head(job.text)[0] is table.find(step.name):
                    self.screen.watch(step, job.text, self.state, self.clock())
                    self.transcript.fence()
                if isinstance(step, float):
                    yield step
                else:
                    name = step.command
                    self._take(step, exchange, job)
                    if step.loaded:
                        yield self.share_done or 0.0
        except Refusal as refusal:
            self._refuse(refusal, exchange, job)
            return
        command = table.named(name)
        if self.folder and not self.state.has_problem_of(before):
            self.folder.open_problem.keep(self.state)
            self._mention_resume_trouble(exchange)
        exchange.command = command
        if command.shown_in == "problem" or self.screen.name == "lab":
            self.transcript.fence()
        if exchange.lines or not (job.quiet or self.screen.notice):
            self.transcript.add(exchange)
            self.new_answer = exchange
        if self.screen.name == "lab" and not exchange.lines:
            self.transcript.fence()  # the plot needs the row more than an echo does
        if self.script_writer and not job.confirmed:  # no script can say yes
            self.script_writer.note(command, job.text, before, self.state)
        self._refresh()
        if job.done:
            job.done()

    def _refuse(self, refusal: Refusal, exchange: Exchange, job: Job) -> None:
        """What was waiting may rest on the refused line, so it is not run."""
        waiting = len(self._jobs)
        self._jobs.clear()
        self.screen.playing = None
        if job.live and isinstance(refusal, files.FileExists | Unconfirmed):
            what = (
                f"Replace {files.named(refusal.path)}?"
                if isinstance(refusal, files.FileExists)
                else "Erase all your progress?"
            )
            self.confirmation = Confirmation(what, job._replace(confirmed=True))
            return
        if job.refused:
            job.refused(refusal)
            return
        message = str(refusal)
        if isinstance(refusal, files.FileExists):
            message = f"{files.named(refusal.path)} exists; type the command yourself to replace it"
        exchange.add([Line("wrong", f"✗ {message}")])
        if waiting:
            exchange.add([Line("note", f"{counted(waiting, 'later command')} did not run")])
        self.transcript.add(exchange)
        self.new_answer = exchange
        exchange.fault = refusal.span
        self.bar.refused = (job.text, refusal.span)

    def _take(self, reply: Reply, exchange: Exchange, job: Job) -> None:
        if reply.answer is not None:
            exchange.add(reply.answer.brief())
        exchange.add(Line("note", f"note: {note}") for note in reply.notes)
        remark, command = reply.remark, table.named(reply.command)
        if reply.request and not (reply.loaded and command.writes_file):
            remark = self._heed(reply.request, job)
        if remark:
            exchange.add([Line("prose", remark)])
        self.screen.follow(command, reply, self.state, job.text)
        if reply.answer and self.state.drill and self.state.drill is not self.snapshot.state.drill:
            self.screen.show_drill("solution")  # whatever moved the drill on

    def _heed(self, request: Request, job: Job) -> str:
        overwrite = job.confirmed or self.interpreter.overwrite
        match request:
            case Request("QUIT", _):
                self.is_over = True
            case Request("COPY", text) if job.live:
                self.copy_to_clipboard(text)
                copied = counted(text.count("\n") + 1, "line")
                self.screen.notice = f"copied {copied}; if nothing pastes, type EXPORT answer.txt"
            case Request("THEME", theme):
                self.screen.theme = theme
                if self.folder and job.live:
                    self.folder.keep_theme(theme)
            case Request("SCREENSHOT", path) if self.take_screenshot:
                files.check_writable(path, overwrite)
                self.take_screenshot(path, overwrite)
                return "" if job.quiet else f"saved {files.named(path)}"
            case Request("RECORD", None):
                return self.stop_recording()
            case Request("RECORD", path):
                return self._record(path, overwrite)
            case Request("START" | "PAUSE" | "KEY", _) if job.live:
                return "this acts only in a demo: see tui-dropout play --help"
        return ""

    def _record(self, path: Path, overwrite: bool) -> str:
        from tui_dropout.ui.script_writer import ScriptWriter

        files.check_writable(path, overwrite)
        if self.script_writer:
            self.script_writer.path, self.script_writer.overwrite = path, overwrite
        else:
            self.script_writer = ScriptWriter(path, overwrite, self.state, self.screen, self.clock)
        return f"recording to {files.named(path)}; RECORD STOP or quitting saves it"

    def stop_recording(self) -> str:
        script_writer = self.script_writer
        if script_writer is None:
            raise Refusal("nothing is being recorded; RECORD demo.txt starts")
        try:
            script_writer.save()
        except Refusal as refusal:
            raise Refusal(f"{refusal}. RECORD with another name keeps the recording") from None
        self.script_writer = None
        return f"saved {files.named(script_writer.path)}; tui-dropout play performs it"

    def _refresh(self) -> None:
        """Bring the snapshot, and whatever depends on the state, up to date."""
        screen, before = self.screen, self.snapshot
        screen.selected_text = None
        if self.state.seen_from(screen.name) is not self.state:
            deque(self.interpreter.perform(f"VIEW {screen.name}"), maxlen=0)
        if self.state is not before.state:
            after = self.snapshot = Snapshot(self.state, screen, before)
            if before.setup is not after.setup:
                screen.drawn = None
                if screen.name == "lab" and screen.experiment.own:  # it is meant for the picture
                    screen.experiment = OpenExperiment(
                        screen.experiment.name, screen.experiment.name
                    )
            if (before.skip, before.size) != (after.skip, after.size):
                # The same element stays selected, in the draws of whichever mask is now shown.
                screen.draw = (after.skip + before.element(after.size)) % lcg.MODULUS + 1
        if screen.name == "practice":
            self.snapshot.progress = self.interpreter.store.progress()
            if self.state.drill:  # until then, starting one would bury the news
                for trouble in self.interpreter.store.take_troubles():
                    self.say("note", f"note: {trouble}")
