"""Every equation printed is read back and worked in exact fractions."""

import random
import re
from fractions import Fraction
from itertools import pairwise

import pytest

from tests.commands.problems import problem
from tests.support import objects, printed, scaled
from tui_dropout.text.refusal import Refusal

NUMBER = r"\d+(?:\.\d+)?(?:e-?\d+)?"
TOKEN = re.compile(rf"{NUMBER}|\S")


def worked(text):
    """A side's value, and the size of its largest term. None if it is not all numbers."""
    text = text.replace("−", "-").strip().removesuffix(".")
    if not re.fullmatch(r"[-+/()²½×.e\d ]+", text):
        return None
    tokens = [*TOKEN.findall(text), ")"]

    def factor():
        token = tokens.pop(0)
        value = total()[0] if token == "(" else Fraction(token.replace("½", "0.5"))
        return value**2 if tokens[0] == "²" and tokens.pop(0) else value

    def total():
        terms = []
        while tokens[0] != ")":
            value = -1 if tokens[0] in "+-" and tokens.pop(0) == "-" else 1
            while tokens[0] not in "+-)":
                sign = tokens.pop(0) if tokens[0] in "/×" else "×"
                value = value / factor() if sign == "/" else value * factor()
            terms.append(value)
        tokens.pop(0)
        return sum(terms), max(map(abs, terms))

    return total()


def check_equations(lines, tolerance):
    """Returns how many pairs of sides were compared."""
    compared = 0
    for line in lines:
        assert not re.search(r"\b(nan|inf)\b|−0(?![.\d])|\+ −", line), line
        parts = re.split(" ([=≈]) ", line)
        if len(parts) == 1:
            continue
        for sign, sides in zip(parts[1::2], pairwise(map(worked, parts[::2])), strict=True):
            if None not in sides:
                (left, size), (right, _) = sides
                if sign == "=":
                    allowed = max(abs(right), size) * tolerance
                else:
                    allowed = abs(right) / 20 + size / (10**13 if right else 500)
                assert abs(left - right) <= allowed + Fraction(1, 10**300), line
                compared += 1
    return compared


def explained(script):
    return printed(f"{script}\nEXPLAIN TRAIN\nEXPLAIN 3\nUPDATE 3" + "\nSTEP" * 5)


@pytest.mark.parametrize("seed", range(scaled(8, 100)))
def test_problems_done_by_hand_come_out_exactly_and_without_noise(seed):
    rng = random.Random(seed)
    for _ in range(10):
        script, _ = problem(rng, lambda: rng.choice([-0.3, -0.1, 0, 0.1, 0.2, 0.3, 1, 3]))
        lines = explained(script)
        assert check_equations(lines, Fraction(1, 10**11)) > 20
        for line in lines:
            assert not re.search(r"\.\d*(0{9}|9{9})\d", line), line
            assert not re.search(r"e−(1[6-9]|[2-9]\d)", line) or "L " in line, line


@pytest.mark.parametrize("seed", range(scaled(8, 100)))
def test_numbers_of_any_size(seed):
    rng = random.Random(seed)
    for _ in range(10):
        powers = rng.choices([-200, -15, -15, -9, -3, 0, 0, 4, 11, 15, 60, 200], k=2)

        def number(powers=powers):
            return rng.choice([0, 1, -3, 1.0001, rng.uniform(-9, 9)]) * 10.0 ** rng.choice(powers)

        script, _ = problem(rng, number, most=rng.choice([3, 12]))
        extreme = ["", "", "LR 1e-18", "BETA 0.99999999", "P 0.999999999\nMASK AUTO"]
        try:
            check_equations(explained(f"{script}\n{rng.choice(extreme)}"), Fraction(1, 10**11))
        except Refusal as refusal:
            assert "overflow" in str(refusal)


@pytest.mark.parametrize("count", [30, 100, 300, 500, 560, 620, 700])
@pytest.mark.parametrize("setup", ["INPUT 1 2\nP 0", "LOSS QUADRATIC 1", "LOSS QUADRATIC 1 AT 3"])
def test_on_the_way_to_convergence(setup, count):
    explanation, update = objects(f"{setup}\nUPDATE {count}\nEXPLAIN\nUPDATE")[1:]
    lines = explanation["text"].splitlines()
    assert check_equations(lines, Fraction(1, 10**11))
    answer = lines[lines.index("Answer") + 2].replace("−", "-")
    shown = list(map(float, re.findall(rf"-?{NUMBER}", answer)))
    assert shown == pytest.approx(update["values"], rel=1e-3, abs=1e-12)


@pytest.mark.parametrize(
    ("script", "line"),
    [
        ("EXAMPLE drill", "v₁ = 0.9(0.1) − 0.1(−1.2) = 0.09 + 0.12 = 0.21"),
        ("EXAMPLE drill", "w = [0.41, 0.21]"),
        ("INPUT 1 2\nP 0\nTARGET 0.3", "o − y = 0.3 − 0.3 = 0"),
        ("INPUT 1e6 2e6\nP 0\nWEIGHTS 1.1\nTARGET 3.3e6", "g₁ = (0)(1000000) = 0"),
        ("INPUT 1 2\nP 0\nTARGET 0.3\nUPDATE", "weights w = [0.1, 0.1], velocity v = [0, 0]"),
        ("INPUT 1e-15\nMASK 1", "a′₁ = 1(1e−15) / (1 − 0.5) = 1e−15 / 0.5 = 2e−15"),
        ("INPUT 1e15\nP 0\nWEIGHTS 1e-15", "o = 1e−15(1e15) + 0 = 1 + 0 = 1"),
        ("GRADIENT 1e-15\nUPDATE", "v = [−1.9e−16]"),
        ("GRADIENT -1e-15", "w₁ = 0.1 + 1e−16 ≈ 0.1"),
        ("GRADIENT 1e200", "v₁ = 0.9(0) − 0.1(1e200) = 0 − 1e199 = −1e199"),
        ("INPUT 1\nP 0\nWEIGHTS 1.00001234", "o − y = 1.00001234 − 1 = 1.234e−5"),
        ("INPUT 1\nP 0\nWEIGHTS 100.001\nTARGET 100", "o − y = 100.001 − 100 = 0.001"),
        ("INPUT 1\nP 0.99999999\nMASK 0", "a′₁ = 0(1) / (1 − 0.99999999) = 0"),
        (
            "INPUT 1e8\nP 0.7\nMASK 1",
            "a′₁ = 1(100000000) / (1 − 0.7) = 100000000 / 0.3 ≈ 333333333",
        ),
        ("INPUT 1\nP 0.99999999\nMASK 1", "a′₁ = 1(1) / (1 − 0.99999999) = 1 / 1e−8 ≈ 99999999.5"),
        ("INPUT 1\nP 0.7\nMASK 1", "a′₁ = 1(1) / (1 − 0.7) = 1 / 0.3 ≈ 3.3333"),
    ],
)
def test_particular_lines(script, line):
    assert line in map(str.strip, printed(f"{script}\nEXPLAIN"))


def test_the_generator_s_arithmetic():
    lines = [line.strip() for line in printed("SEED 1030549473\nINPUT 1\nEXPLAIN TRAIN")]
    total = 1030549473 * 1664525 + 1013904223
    assert f"1030549473 × 1664525 + 1013904223 = {total}" in lines
    assert f"state = {total} mod 4294967296 = 797165516" in lines
    assert "state >> 8 = ⌊797165516 / 256⌋ = 3113927" in lines
    assert "u = 3113927 / 16777216 ≈ 0.1856" in lines
