"""A right program, written without the product's code, and a way to put faults into it."""

SOURCE = """
import sys

def uniforms(n, seed):
    state = seed % 2**32
    draws = []
    for i in range(n):
        state = (state * 1664525 + 1013904223) % 2**32
        draws.append((state >> 8) / 2**24)
    return draws

def mask(n, p, seed):
    return [0 if u < p else 1 for u in uniforms(n, seed)]

def apply_dropout(x, p, seed, training):
    if not training:
        return list(x)
    kept = mask(len(x), p, seed)
    return [v / (1 - p) if m else 0.0 for v, m in zip(x, kept)]

def show(values):
    print(*("%.4f" % v for v in values))

for line in sys.stdin:
    name, *words = line.split()
    if name == "INPUT":
        x = [float(word) for word in words]
    elif name == "P":
        p = float(words[0])
    elif name == "SEED":
        seed = int(words[0])
    elif name == "RAND":
        show(uniforms(int(words[0]), seed))
    elif name == "MASK":
        show(mask(len(x), p, seed))
    else:
        show(apply_dropout(x, p, seed, name == "TRAIN"))
"""

START = "    state = seed % 2**32\n"
ADVANCE = "        state = (state * 1664525 + 1013904223) % 2**32\n"
DRAW = "        draws.append((state >> 8) / 2**24)\n"
VERDICT = "0 if u < p else 1"
EVALUATION = "return list(x)"
KEPT = "mask(len(x), p, seed)\n"
SCALED = "v / (1 - p) if m else 0.0"
SHOW = 'print(*("%.4f" % v for v in values))'
SEEDING = "seed = int(words[0])"


def edited(changes):
    source = SOURCE
    for old, new in changes.items():
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    return source
