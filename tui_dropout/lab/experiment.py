"""What an experiment is: its entry in the Lab, and the result that it comes to."""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from tui_dropout.explain.document import Table

if TYPE_CHECKING:
    from tui_dropout.lab.charts import Exhibit

# In the order of their keys. Each is a command, and a file here.
NAMES = ("EXPECT", "THINNED", "COADAPT", "RACE", "FIT")


class Experiment(NamedTuple):
    question: str
    opening: Sequence[str]  # the commands that open it by key; the last one runs it
    settings: Sequence[str]  # the fields that + and - change
    choice: str = ""  # what the , and . keys choose, if anything
    plays: bool = False  # on opening by key, since its work is over too soon to be followed


def experiment_named(name: str) -> Experiment:
    found: Experiment = import_module(f"tui_dropout.lab.{name.lower()}").EXPERIMENT
    return found


class Moment(NamedTuple):
    """What the viewer has chosen to see of a result."""

    share: float = 1  # of the play
    choice: int = 0  # steps from the first choice, either way
    element: int = 0  # the one selected in the simulator


class Result:
    """It never changes, and is equal only to itself, so that its picture can be kept."""

    def finding(self) -> str:
        """One sentence, computed from its numbers."""
        raise NotImplementedError

    def table(self) -> Table:
        raise NotImplementedError

    def fields(self) -> dict[str, Any]:
        """For JSON."""
        raise NotImplementedError

    def exhibit(self, moment: Moment) -> "Exhibit":
        raise NotImplementedError


class Interim(float):
    """The share done of long work, with a way to get the result so far for the Lab to show live."""

    name: str
    so_far: Callable[[], Result]

    def __new__(cls, share: float, name: str, so_far: Callable[[], Result]) -> Self:
        interim = super().__new__(cls, share)
        interim.name, interim.so_far = name, so_far
        return interim


def digits_for(holds: Callable[..., object], *values: float, least: int = 4) -> int:
    """The digits at which a comparison of the rounded values comes out as the true one does."""
    for digits in range(least, 15):
        if holds(*(float(f"{value:.{digits}g}") for value in values)) == holds(*values):
            return digits
    return 15
