"""Generates operations on values near the ends of their types, and works them out exactly."""

import math
import random
from collections import Counter

ITEMS = 16
BITS = {"char": 8, "short": 16, "int": 32, "long": 64}


def fits(value, bits):
    return -(1 << bits - 1) <= value < 1 << bits - 1


def near_an_edge(rng, bits):
    power = 1 << rng.choice([0, 3, bits // 2 - 1, bits // 2, 23, bits - 2, bits - 1])
    value = rng.choice([1, -1]) * power + rng.randint(-2, 2)
    return max(-(1 << bits - 1), min(value, (1 << bits - 1) - 1))


class Kernel:
    def __init__(self, seed, first_line=1):
        self.rng = rng = random.Random(seed)
        self.data = {t: [near_an_edge(rng, b) for _ in range(ITEMS)] for t, b in BITS.items()}
        edges = [0, 0.5, 127.5, 128, 255.5, 32768, 2.0**31, 2.0**31 - 128, 2.0**32, 2.0**63]
        self.data["float"] = [rng.choice([1, -1]) * rng.choice(edges) for _ in range(ITEMS)]
        parameters = "".join(f"global const {t}* {t}s, " for t in self.data)
        self.lines = [f"kernel void k({parameters}global ulong* out) {{"]
        self.lines.append("int i = get_global_id(0); ulong sum = 0;")
        self.faults = Counter()
        for _ in range(40):
            text, fails = rng.choice([self.arithmetic] * 3 + [self.product, self.conversion])()
            self.faults[first_line + len(self.lines)] = sum(map(fails, range(ITEMS)))
            self.lines.append(text)
        self.lines.append("out[i] = sum; }")
        self.faults = +self.faults

    def operand(self, name):
        """Its text and its value in each work-item. The proofs know those that are not loaded."""
        turn, constant = self.rng.randrange(ITEMS), near_an_edge(self.rng, BITS[name]) // 32
        if self.rng.random() < 0.6:
            return f"{name}s[(i + {turn}) % {ITEMS}]", lambda i: self.data[name][(i + turn) % ITEMS]
        return f"({name})({constant}L * i)", lambda i: constant * i

    def arithmetic(self):
        name, op = self.rng.choice(list(BITS)), self.rng.choice(["+", "-", "*", "<<", "neg", "++"])
        (a, left), (b, right), bits = self.operand(name), self.operand(name), BITS[name]
        # A lone char or short would be promoted.
        is_vector = bits < 32 or self.rng.random() < 0.3
        whole, lane = (f"{name}2", ".y") if is_vector else (name, "")
        first, second = (f"({whole})(0, {x})" if is_vector else x for x in (a, b))
        forms = {"neg": ["x = -x"], "++": ["x++", "++x"]}.get(op, [f"x = x {op} y", f"x {op}= y"])
        exact = {
            "<<": lambda i: left(i) << (right(i) % bits),
            "neg": lambda i: -left(i),
            "++": lambda i: left(i) + 1,
        }.get(op, lambda i: eval(f"({left(i)}) {op} ({right(i)})"))
        text = f"{{ {whole} x = {first}, y = {second}; {self.rng.choice(forms)}; sum += x{lane}; }}"
        return text, lambda i: not fits(exact(i), bits)

    def product(self):
        (a, left), (b, right) = self.operand("int"), self.operand("int")
        if self.rng.random() < 0.5:
            text = f"sum += (ulong)((uint){a} * (uint){b});"
            return text, lambda i: (left(i) % 2**32) * (right(i) % 2**32) >= 2**32
        return f"sum += mul24({a}, {b});", lambda i: not (fits(left(i), 24) and fits(right(i), 24))

    def conversion(self):
        name, is_unsigned = self.rng.choice(list(BITS)), self.rng.random() < 0.5
        roundings = {"": math.trunc, "_rte": round, "_rtp": math.ceil, "_rtn": math.floor}
        suffix = self.rng.choice(list(roundings))
        target = "u" * is_unsigned + name
        call = f"convert_{target}{suffix}" if suffix or self.rng.random() < 0.5 else f"({target})"
        half = (1 << BITS[name] - 1) * is_unsigned
        return f"sum += {call}(floats[i]);", lambda i: not fits(
            roundings[suffix](self.data["float"][i]) - half, BITS[name]
        )
