import math
import random

import numpy as np
import pytest

from tests import oracle
from tests.support import objects
from tui_dropout import apply_dropout, mask, uniforms
from tui_dropout.core import lcg


def states(script):
    return objects(script)[-1]["values"]


def test_the_published_sequence_of_seed_0():
    published = (
        "3C6EF35F 47502932 D1CCF6E9 AAF95334 6252E503 9F2EC686 57FE6C2D A3D95FA8 81FDBEE7 "
        "94F0AF1A CBF633B1"
    )
    assert states("TRACE 11") == oracle.states(11, 0) == [int(h, 16) for h in published.split()]


@pytest.mark.parametrize(("k", "state"), [(10**6, 1352011082), (10**9, 3287466506), (2**32, 10)])
def test_far_draws(k, state):
    assert states(f"SEED 10\nTRACE 1 FROM {k}") == [state] == [oracle.state_of_draw(k, 10)]


def test_jumping_ahead_and_back():
    rng = random.Random(1)
    for _ in range(200):
        seed, k = rng.randint(-(2**70), 2**70), rng.randint(1, 2**32)
        there = oracle.state_of_draw(k, seed)
        assert states(f"SEED {seed}\nTRACE 3 FROM {k}") == [there, *oracle.states(2, there)]
        assert lcg.state_at(there, -k) == seed % 2**32


@pytest.mark.parametrize("n", [lcg.BLOCK - 1, lcg.BLOCK, lcg.BLOCK + 1, 3 * lcg.BLOCK + 5])
def test_across_blocks(n):
    x, kept = np.arange(1.0, n + 1), oracle.mask(n, 0.3, -5)
    assert uniforms(n, -5).tolist() == oracle.uniforms(n, -5)
    assert mask(n, 0.3, -5).tolist() == kept
    assert apply_dropout(x, 0.3, -5).tolist() == oracle.train(x.tolist(), kept, 0.3)
    assert states(f"SEED -5\nTRACE {n} FROM 8") == oracle.states(n + 7, -5)[7:]


def test_p_at_and_beside_each_draw():
    for u in oracle.uniforms(40, 9):
        for p in (math.nextafter(u, 0), u, math.nextafter(u, 1)):
            assert mask(40, p, 9).tolist() == oracle.mask(40, p, 9)


@pytest.mark.parametrize(("state", "p", "kept"), [(2**32 - 1, 1, 0), (0, 0, 1), (255, 5e-324, 0)])
def test_the_highest_and_lowest_states(state, p, kept):
    assert mask(1, p, oracle.state_of_draw(-1, state)).tolist() == [kept]
