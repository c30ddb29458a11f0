"""Everything that commands read and change."""

from typing import TYPE_CHECKING, NamedTuple

from tui_dropout.core.run import Run
from tui_dropout.core.setup import Setup

if TYPE_CHECKING:
    from tui_dropout.practice.drill import Drill

NO_RUN = Run()


class State(NamedTuple):
    """The set-up and its run can be undone. The drill cannot."""

    setup: Setup = Setup()
    run: Run = NO_RUN
    drill: "Drill | None" = None

    @property
    def asking(self) -> "Drill | None":
        """The drill, while it waits for an answer."""
        drill = self.drill
        return drill if drill and not drill.done and not drill.parked else None
