"""The exercise as a capable student would solve it, in plain Python."""

import sys


def uniforms(n, seed):
    state, draws = seed % 2**32, []
    for _ in range(n):
        state = (state * 1664525 + 1013904223) % 2**32
        draws.append((state >> 8) / 2**24)
    return draws


def mask(n, p, seed):
    return [0 if u < p else 1 for u in uniforms(n, seed)]


def main():
    x, p, seed = [], 0.5, 0
    for line in sys.stdin:
        name, *words = line.split()
        if name == "INPUT":
            x = [float(word) for word in words]
        elif name == "P":
            p = float(words[0])
        elif name == "SEED":
            seed = int(words[0])
        elif name == "MASK":
            print(*mask(len(x), p, seed))
        else:
            if name == "TRAIN":
                kept = mask(len(x), p, seed)
                values = [v / (1 - p) if m else 0.0 for v, m in zip(x, kept, strict=True)]
            else:
                values = x if name == "EVAL" else uniforms(int(words[0]), seed)
            print(" ".join(f"{v:.4f}" for v in values))


main()
