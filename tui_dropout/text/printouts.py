"""What Python's libraries print around a vector, and the brackets that give it its shape."""

import re

from tui_dropout.text.quoting import quoted
from tui_dropout.text.refusal import Refusal
from tui_dropout.text.typography import rewrite

_DEEPEST = 32
_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_LABEL = (
    r"\A\s*(?:Parameter containing:|Out\s?\[\d+\]:|>>>"
    r"|\\?[^\W\d][\w′'^{}]{0,30}(?:\(\w{1,5}\))?\s{0,9}[=:≈←])"
)
_TENSORFLOW = r"\A\s*<(?:tf\.)?(?:Tensor|Variable)\b[^\[]{0,300}?(?:numpy|value)=([^>]*)>"
_KEYWORD = (
    r",\s*(?:dtype|device|shape|size|requires_grad|grad_fn|weak_type|name|layout)\s*=\s*"
    r"(?:\([^()]{0,99}\)|<[^<>]{0,99}>|'[^']{0,99}'|\"[^\"]{0,99}\"|[\w.:]+(?:\([^()]{0,99}\))?)"
)
# Only calls that leave their numbers as they are: never range(5), np.ones(3) or sqrt(2).
_CONTAINER = (
    r"\b(?:(?:np|numpy|jnp|torch|tf)\.)?(?:(?:as|Device)?[aA]rray|(?:Float|Double)?[tT]ensor"
    r"|constant|Variable|matrix|list|c)\s?(?=\()"
)
_SCALAR = r"\b(?:np|numpy)\.(?:float|u?int)\d+\(([^(),\s]*)\)"
_AFTERWORD = r"(?<=[\])])\s*(?:\^\{?(?:T|\\top|\\intercal|⊤)\}?|[ᵀT⊤'′]|\.T)?\s?[.;]?\s*\Z"


def unwrapped(text: str) -> str:
    """Only the numbers, their separators and their brackets."""
    if text.lstrip().startswith("<"):
        text = rewrite(_TENSORFLOW, lambda m: f"{m[1]} ".rjust(len(m[0])), text)
    if label := re.match(_LABEL, text):
        text = " " * label.end() + text[label.end() :]
    if "=" in text:
        text = rewrite(_KEYWORD, "", text)
    if "(" in text:
        text = rewrite(_SCALAR, lambda m: f"{m[1]} ".rjust(len(m[0])), text)
        text = rewrite(_CONTAINER, "", text)
    body = text.rstrip()
    return (body[:-40] + rewrite(_AFTERWORD, "", body[-40:])).ljust(len(text))


def _matrix(span: tuple[int, int] | None = None) -> Refusal:
    return Refusal("this is a matrix, not a vector; give one row or one column", span)


def without_brackets(text: str) -> str:
    """Brackets must pair up, and hold one row or one column."""
    marks = r"[][()]" if "^" in text else r"[][(){}]"  # 10^{-3} keeps its braces
    if "^(" in text or "**(" in text:
        text = rewrite(r"(\^|\*\*)\(([-+]?\d+)\)", r"\1\2", text)
    opened: list[re.Match[str]] = []
    children = [0]  # of the whole text, then of each open bracket
    number_depths: set[int] = set()
    long_axes: set[int] = set()
    position = 0
    for bracket in re.finditer(marks, text):
        _note_numbers(text[position : bracket.start()], len(opened), number_depths, long_axes)
        position = bracket.end()
        if bracket[0] in _CLOSERS:
            _refuse_factor(text, bracket.start() - 1, bracket)
            children[-1] += 1
            if children[-1] > 1:
                long_axes.add(len(opened))
            opened.append(bracket)
            children.append(0)
            if len(opened) > _DEEPEST:
                raise Refusal("the brackets nest too deeply; one pair will do", bracket.span())
        elif opened and _CLOSERS[opened.pop()[0]] == bracket[0]:
            _refuse_factor(text, bracket.end(), bracket)
            children.pop()
        else:
            raise Refusal(f"'{bracket[0]}' closes no such bracket; remove it", bracket.span())
        if len(long_axes) > 1:
            raise _matrix(bracket.span())
    if opened:
        mark = opened[-1][0]
        raise Refusal(f"unclosed bracket '{mark}'; end it with {_CLOSERS[mark]}", opened[-1].span())
    _note_numbers(text[position:], 0, number_depths, long_axes)
    if len(number_depths) > 1:
        raise Refusal("some of this is inside brackets and some outside; bracket all or none")
    if len(long_axes) > 1:
        raise _matrix()
    for mark in marks[1:-1]:
        text = text.replace(mark, " ")
    return text


def _note_numbers(stretch: str, depth: int, number_depths: set[int], long_axes: set[int]) -> None:
    if content := stretch.strip(" \t\n,;"):
        number_depths.add(depth)
        if re.search(r"[\s,;]", content):
            long_axes.add(depth)


def _refuse_factor(text: str, neighbour: int, bracket: re.Match[str]) -> None:
    """2(3) is a product, -[1 2] a negation and sqrt(2) a call: none is a list."""
    character = text[neighbour : neighbour + 1] if neighbour >= 0 else ""
    if character and not character.isspace() and character not in "[](){},;\"'":
        start = bracket.start() if neighbour > bracket.start() else max(neighbour - 20, 0)
        words = text[start : max(bracket.end(), neighbour + 20 * (neighbour > start))].split()
        near = next(word for word in words if bracket[0] in word)
        raise Refusal(
            f"{quoted(near)} is not a number, and nothing is worked out; type the numbers "
            "themselves",
            bracket.span(),
        )


def refuse_rows(text: str) -> None:
    """1 2; 3 4 is MATLAB's and LaTeX's way to write a matrix."""
    rows = [row for row in text.split(";", 64)[:64] if row.strip()]
    widths = {len(row.replace(",", " ").split(None, 1000)) for row in rows}
    if len(rows) > 1 and len(widths) == 1 and widths != {1}:
        raise _matrix()
