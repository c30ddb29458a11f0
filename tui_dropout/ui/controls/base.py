"""What every group of controls shares."""

from textual.geometry import Region

from tui_dropout.commands.state import State
from tui_dropout.ui import fields
from tui_dropout.ui.session import Job, Session


class BaseControls:
    def __init__(self, session: Session) -> None:
        self.session, self.view, self.bar = session, session.view, session.bar
        self.places: dict[str, Region] = {}
        self.live = True  # whether the key in hand was pressed by a person

    @property
    def _state(self) -> State:
        return self.session.state

    def _room(self, pane: str) -> tuple[int, int]:
        """Inside a panel's border."""
        region = self.places.get(pane, Region(0, 0, 32, 9))
        return max(region.width - 4, 1), max(region.height - 2, 1)

    def command(self, text: str, quiet: bool = False) -> None:
        self.session.submit(Job(text, self.live, quiet))

    def nudge(self, name: str, direction: int) -> None:
        if command := fields.nudge(self._state.setup, name, direction):
            self.command(command, quiet=self.view.name == "lab")

    def _answer(self, key: str) -> bool:
        """Only a live y says yes. Any other key says no, and a letter goes on to the bar."""
        question, self.session.question = self.session.question, None
        if question and self.live and key in ("y", "Y"):
            self.session.submit(question.job)
            return True
        self.session.say("note", "left as it was")
        return key in ("n", "N", "y", "Y", "escape", "enter", "ctrl+c")
