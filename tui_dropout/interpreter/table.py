"""Every command by name. A family of commands is imported when a name is first sought in it."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from itertools import groupby

from tui_dropout.commands.arguments import closest
from tui_dropout.commands.command import Command
from tui_dropout.text.formatting import listed
from tui_dropout.text.quoting import quoted
from tui_dropout.text.refusal import Refusal

_FAMILIES = {
    "commands.families.settings": "Settings",
    "commands.families.dropout": "Draws and dropout",
    "commands.families.updates": "Updates",
    "commands.families.networks": "Networks",
    "commands.families.files": "Files and history",
    "commands.families.sharing": "Getting work out",
    "commands.families.screen": "The screen and demos",
    "commands.families.diagnose": "Practice",
    "commands.families.practice": "Practice",
    "commands.families.exams": "Practice",
    "commands.families.progress": "Practice",
    "commands.families.lab": "Lab",
    "commands.families.fit": "Training on data",
    "interpreter.help": "Help",
}
# What a textbook's letters and other tools' words most likely stand for.
_HUNCHES = {
    "input": "x a",
    "weights": "w θ theta",
    "velocity": "v",
    "bias": "b",
    "target": "y",
    "gradient": "g grad dw",
    "mask": "m",
    "draws": "u",
    "lr": "α alpha ε learning learning_rate step_size",
    "beta": "α alpha γ gamma μ mu ρ rho beta_1",
    "beta2": "beta_2",
    "p": "ρ rho rate dropout drop drop_prob drop_rate dropout_rate p_drop",
    "q": "keep_prob keep_probability keep_rate p_keep dropout_keep_prob",
    "decay": "lambda weight_decay",
    "rule": "optimizer",
    "seed": "random_state",
    "batch": "batch_size",
    "fit": "epochs",
    "new": "reset clear",
    "eval": "test",
    "train": "forward",
    "step": "next",
}

_known: dict[str, Command] = {}


@cache
def _family(module: str) -> tuple[Command, ...]:
    found: tuple[Command, ...] = import_module(f"tui_dropout.{module}").COMMANDS
    return found


def families() -> Iterator[tuple[str, list[Command]]]:
    """Under each heading of HELP."""
    for title, modules in groupby(_FAMILIES, _FAMILIES.__getitem__):
        yield title, [command for module in modules for command in _family(module)]


def commands() -> Iterator[Command]:
    return (command for module in _FAMILIES for command in _family(module))


# Practice is the slowest to import, so it is sought last.
_unknown = (
    command
    for module in sorted(_FAMILIES, key=lambda module: _FAMILIES[module] == "Practice")
    for command in _family(module)
)


def find(name: str) -> Command | None:
    name = name.casefold()
    while name not in _known and (command := next(_unknown, None)):
        _known.update({word.casefold(): command for word in (command.name, *command.aliases)})
        _known.update({other.name.casefold(): other for other in command.for_other_layers})
    return _known.get(name)


def _hunches(word: str) -> list[Command]:
    """Courses use some letters, such as α, for two things."""
    return [named(name) for name, words in _HUNCHES.items() if word in words.split()]


def labelled(label: str) -> list[Command]:
    """The settings that a name in a textbook or a program may stand for."""
    word = "_".join(label.casefold().split())
    return [*filter(None, [find(word)]), *_hunches(word)]


def named(name: str) -> Command:
    if command := find(name):
        return command
    word = name[:40].casefold()
    stem = word.rstrip("0123456789._")
    near = _known.get(stem) or _known.get(closest(word, _known) or "")
    likely = [command.name for command in _hunches(word) or _hunches(stem) or filter(None, [near])]
    advice = f"did you mean {listed(likely, 'or')}?" if likely else "HELP lists the commands"
    raise Refusal(f"{quoted(name)} is not a command; {advice}", (0, len(name)))
