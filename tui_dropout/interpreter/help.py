"""HELP, from the table of commands and the ideas."""

from functools import lru_cache

from tui_dropout.commands.command import Command, Outcome
from tui_dropout.commands.output import Said
from tui_dropout.commands.state import State
from tui_dropout.core.rules import RULES
from tui_dropout.explain.document import Document, Line, Table, heading, prose
from tui_dropout.explain.ideas import IDEAS, TOPICS, rule_formulas
from tui_dropout.interpreter import table
from tui_dropout.text.formatting import listed

_MOST_NEEDED = (
    *("INPUT", "P", "MASK", "TRAIN", "WEIGHTS", "LR", "BETA"),
    *("UPDATE", "EXPLAIN", "DIAGNOSE", "PRACTICE", "EXAMPLE"),
)


def most_needed() -> Document:
    needed = [(c.example or c.name, c.summary) for c in map(table.named, _MOST_NEEDED)]
    return [
        heading("Most problems need only these"),
        Table(("", ""), needed, numeric=False),
        prose(""),
        prose(
            "HELP and a command's name gives its arguments. For an idea, type HELP "
            f"{listed(list(IDEAS)[:4], 'or')}."
        ),
    ]


def all_commands() -> Document:
    document: Document = []
    for title, commands in table.families():
        rows = [(command.name, command.summary) for command in commands]
        document += [heading(title), Table(("", ""), rows, numeric=False)]
    return document


def _about(command: Command) -> Document:
    document: Document = [Line("result", command.usage), prose(command.summary + ".")]
    if command.aliases:
        document.append(prose(f"Also written {listed(list(command.aliases), 'or')}."))
    if others := command.for_other_layers:
        document.append(
            prose(f"Each layer has its own: {others[0].name}, {others[1].name} and so on.")
        )
    if command.example:
        document.append(prose(f"Example: {command.example}"))
    if command.name == "RULE":
        rows = [(name, ",  ".join(rule_formulas(rule))) for name, rule in RULES.items()]
        document += [
            Table(("", ""), rows, numeric=False),
            prose("HELP and a rule's name says more."),
        ]
    return document


@lru_cache(maxsize=4)
def _read_subject(text: str) -> Document:
    """MOMENTUM is both an idea and a command."""
    if not text:
        return [*most_needed(), *all_commands()]
    idea = TOPICS.get(text.lower(), [])
    command = table.find(text) if idea else table.named(text)
    return [*(_about(command) if command else ()), *idea]


def _help(state: State, document: Document) -> Outcome:
    return Outcome(state, Said(lambda: document))


# fmt: off
COMMANDS = (
    Command("HELP", "[command | idea]", "List the commands, or describe a command, rule or idea",
            _read_subject, _help, "HELP nesterov"),
)
# fmt: on
