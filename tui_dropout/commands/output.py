"""Answers, formatted only when asked: in full, in brief for the app, or as JSON's fields."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from tui_dropout.core.arrays import Numbers
from tui_dropout.explain.document import Block, Line, flatten
from tui_dropout.text import formatting

BRIEF_ELEMENTS, _BRIEF_ROWS = 200, 50
_ELEMENTS_AT_ONCE = 16384


class Answer:
    def lines(self) -> Iterable[Line]:
        raise NotImplementedError

    def fields(self) -> dict[str, Any]:
        """May hold arrays, and a text as an iterator over its lines."""
        raise NotImplementedError

    def brief(self) -> Iterable[Line]:
        """As much as is worth scrolling through."""
        return self.lines()

    def document(self) -> Iterable[Block]:
        return self.lines()

    def texts(self) -> Iterable[str]:
        return (line.text for line in self.lines())


def by_rows(values: Numbers) -> Numbers:
    """A batch keeps its rows; a single example is a plain list."""
    return values[0] if values.shape[:-1] == (1,) else values


def _in_brief(values: Numbers) -> str:
    if len(values) <= BRIEF_ELEMENTS:
        return formatting.answers(values)
    first, last = formatting.answers(values[:5]), formatting.answers(values[-1:])
    return f"{first} … {last}  ({len(values):,} in all; tui-dropout run prints each)"


class Values(Answer):
    """A line for each row."""

    def __init__(self, values: Numbers) -> None:
        self._rows = values if values.ndim == 2 else values.reshape(1, -1)

    def lines(self) -> Iterable[Line]:
        return (Line("result", text) for text in self.texts())

    def texts(self) -> Iterable[str]:
        return map(formatting.answers, self._rows)

    def fields(self) -> dict[str, Any]:
        return {"values": by_rows(self._rows)}

    def brief(self) -> Iterator[Line]:
        yield from (Line("result", _in_brief(row)) for row in self._rows[:_BRIEF_ROWS])
        if (more := len(self._rows) - _BRIEF_ROWS) > 0:
            yield Line("note", f"… {more:,} more rows; tui-dropout run prints each")


class Labelled(Answer):
    """A line for each label."""

    def __init__(self, rows: Mapping[str, Numbers], fields: Callable[[], dict[str, Any]]) -> None:
        self._rows, self._fields = rows, fields

    def _lines(self, show: Callable[[Numbers], str]) -> Iterable[Line]:
        return (
            Line("result", f"{label} {show(row)}".lstrip()) for label, row in self._rows.items()
        )

    def lines(self) -> Iterable[Line]:
        return self._lines(formatting.answers)

    def fields(self) -> dict[str, Any]:
        return self._fields()

    def brief(self) -> Iterable[Line]:
        return self._lines(_in_brief)


class Said(Answer):
    """A document. `in_brief` stands in for it where the panels show the rest."""

    def __init__(
        self,
        document: Callable[[], Iterable[Block]],
        in_brief: Callable[[], Iterable[Block]] | None = None,
        /,
        **fields: Any,
    ) -> None:
        self._document, self._in_brief, self._fields = document, in_brief, fields

    def lines(self) -> Iterable[Line]:
        return flatten(self._document())

    def document(self) -> Iterable[Block]:
        return self._document()

    def brief(self) -> Iterable[Line]:
        return flatten((self._in_brief or self._document)())

    def fields(self) -> dict[str, Any]:
        return {**self._fields, "text": iter(self.texts())}


def _plain(value: Numbers) -> Any:
    """An array as JSON's lists: a mask as 0 and 1, and no -0.0."""
    return (value if value.dtype.kind == "O" else value + 0).tolist()


def _pieces(value: Any, encode: Callable[[Any], str]) -> Iterator[str]:
    """Five vectors of a million numbers would take 300 MB to write in one piece."""
    is_long = isinstance(value, np.ndarray) and value.size > _ELEMENTS_AT_ONCE
    if isinstance(value, Iterator):
        yield '"'
        for position, line in enumerate(value):
            yield ("\\n" if position else "") + encode(line)[1:-1]
        yield '"'
    elif isinstance(value, dict) and value:
        for position, (name, item) in enumerate(value.items()):
            yield f"{', ' if position else '{'}{encode(name)}: "
            yield from _pieces(item, encode)
        yield "}"
    elif is_long and value[0].size <= _ELEMENTS_AT_ONCE:
        stride = _ELEMENTS_AT_ONCE // value[0].size
        for start in range(0, len(value), stride):
            yield (", " if start else "[") + encode(value[start : start + stride])[1:-1]
        yield "]"
    elif is_long or (isinstance(value, list) and value):
        for position, item in enumerate(value):
            yield ", " if position else "["
            yield from _pieces(item, encode)
        yield "]"
    else:
        yield encode(value + 0.0 if isinstance(value, float) else value)


def json_pieces(command: str, answer: Answer) -> Iterator[str]:
    """One object."""
    import json

    encode = json.JSONEncoder(default=_plain, allow_nan=False).encode
    return _pieces({"command": command, **answer.fields()}, encode)
