"""The linear congruential generator, with jump-ahead."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tui_dropout.core.arrays import States, Vector

MULTIPLIER = 1664525
INCREMENT = 1013904223
MODULUS = 2**32
SHIFT = 8
LEVELS = MODULUS >> SHIFT

# A block of states and the numbers that it masks fit in a processor's second-level cache.
BLOCK = 32768
_NEARBY = 1024
_STATE = np.dtype(np.uint32)


class Draw(NamedTuple):
    """One step of the generator, with every number on the way."""

    number: int
    previous: int
    product: int
    total: int
    state: int
    top: int
    u: float


def jump(steps: int) -> tuple[int, int]:
    """The (a, c) for which `steps` steps, forwards or back, are the one step a·state + c."""
    steps %= MODULUS  # the period is 2³², so going back is going nearly all the way round
    a, c = 1, 0
    step_a, step_c = MULTIPLIER, INCREMENT
    while steps:
        if steps & 1:
            a, c = a * step_a % MODULUS, (c * step_a + step_c) % MODULUS
        step_a, step_c = step_a * step_a % MODULUS, (step_c * step_a + step_c) % MODULUS
        steps >>= 1
    return a, c


@lru_cache(maxsize=_NEARBY + 64)
def _known_jump(steps: int) -> tuple[int, int]:
    return jump(steps)


def state_at(seed: int, number: int) -> int:
    """The state behind draw `number`; 0 gives the state before the first draw."""
    # A run asks for one nearby draw after another, so both parts of the jump are soon known.
    near = number % _NEARBY
    (far_a, far_c), (a, c) = _known_jump(number - near), _known_jump(near)
    return (a * (far_a * seed + far_c) + c) % MODULUS


@lru_cache(maxsize=16)
def draw(seed: int, number: int) -> Draw:
    previous = state_at(seed, number - 1)
    product = previous * MULTIPLIER
    total = product + INCREMENT
    state = total % MODULUS
    top = state >> SHIFT
    return Draw(number, previous, product, total, state, top, top / LEVELS)


@lru_cache(maxsize=16)
def _jump_table(n: int) -> tuple[States, States]:
    """jump(k) for k = 1 … n, up to BLOCK. uint32 arithmetic wraps, which is the mod."""
    if n != BLOCK:
        a, c = _jump_table(BLOCK)
        return a[:n], c[:n]
    a = np.multiply.accumulate(np.full(BLOCK, MULTIPLIER, np.uint32), dtype=np.uint32)
    earlier_powers = np.add.accumulate(a, dtype=np.uint32) - a + 1
    return a, earlier_powers * np.uint32(INCREMENT)


def first_block(n: int, seed: int) -> States:
    """The states of the first n draws, up to BLOCK of them."""
    a, c = _jump_table(n)
    block = a * np.asarray(seed % MODULUS, _STATE)
    block += c
    return block


def state_blocks(n: int, seed: int, skip: int = 0) -> Iterator[tuple[slice, States]]:
    """The states of n draws after the first `skip`, in blocks that share one buffer."""
    block = first_block(n, state_at(seed, skip))
    yield slice(0, BLOCK), block
    if n > BLOCK:
        a, c = map(np.uint32, jump(BLOCK))
        for start in range(BLOCK, n, BLOCK):
            block *= a
            block += c
            yield slice(start, start + BLOCK), block[: n - start]


def states(n: int, seed: int, skip: int = 0) -> States:
    if n <= BLOCK:
        return first_block(n, state_at(seed, skip) if skip else seed)
    result = np.empty(n, np.uint32)
    for place, block in state_blocks(n, seed, skip):
        result[place] = block
    return result


def to_uniform(state: States) -> Vector:
    return (state >> SHIFT) / LEVELS


def uniforms(n: int, seed: int, skip: int = 0) -> Vector:
    return to_uniform(states(n, seed, skip))
