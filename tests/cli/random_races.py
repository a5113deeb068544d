"""Generates small kernels, and tells by brute force which of their lines race."""

import random
import re
from itertools import combinations

ITEMS, GROUP, SIZE = 12, 4, 48
FENCES = {"g": "CLK_GLOBAL_MEM_FENCE", "t": "CLK_LOCAL_MEM_FENCE"}

# Each reads the same in Python and in OpenCL C: i and l are the ids, w the group, k a loop's turn.
OWN = ["i", "2 * i", "2 * i + 1", "w * 4 + l", "24 + i", "11 - i", "12 + w * 4 + (l + k) % 4"]
SHARED = ["l", "w", "0", "(i + 1) % 12", "w * 4 + 3 - l", "i + k", "36 + w"]
GUARDS = ["1", "1", "1", "l == 0", "i == 5", "l < 2", "l % 2 == 1", "w == 1", "l == k"]

# The text, whether it writes, whether it is atomic, and which bytes of the element it touches.
ACCESSES = [
    ("sum += {0}[{1}];", False, False, range(4)),
    ("sum += {0}[{1}];", False, False, range(4)),
    ("{0}[{1}] = i + 1;", True, False, range(4)),
    ("{0}[{1}] += 1;", True, False, range(4)),
    ("atomic_add(&{0}[{1}], 1);", True, True, range(4)),
    ("(({2} short*)&{0}[{1}])[1] = i + 1;", True, False, range(2, 4)),
    ("sum += *({2} uchar*)&{0}[{1}];", False, False, range(1)),
]


class Kernel:
    def __init__(self, seed, name):
        self.rng = random.Random(seed)
        self.lines = [
            f"kernel void {name}(global int* g, global int* out) {{",
            f"local int t[{SIZE}];",
            "int i = get_global_id(0), l = get_local_id(0), w = get_group_id(0), k = 0, sum = 0;",
            f"for (int e = l; e < {SIZE}; e += {GROUP}) t[e] = 0;",
            "barrier(CLK_LOCAL_MEM_FENCE);",
        ]
        self.shared_odds = self.rng.choice([0, 0.15, 0.5])
        # With no mention of the group, local memory is watched in the first group only.
        self.keeps_groups_alike = self.rng.random() < 0.4
        self.own = self.rng.sample(OWN, self.rng.randint(1, 2))
        # What every work-item does, in order: a fence, or an access on a turn of its loop.
        self.events = []
        for _ in range(self.rng.randint(2, 4)):
            self.add_loop(self.rng.randint(1, 3))
        self.lines += ["out[i] = sum;", "}"]

    def add_loop(self, turns):
        self.lines.append(f"for (k = 0; k < {turns}; k++) {{")
        body = [self.add_statement() for _ in range(self.rng.randint(1, 3))]
        self.lines.append("}")
        self.events += [(k, statement) for k in range(turns) for statement in body]

    def add_statement(self):
        rng = self.rng
        if rng.random() < 0.4:
            spaces = rng.choice(["g", "t", "gt", "gt"])
            self.lines.append(f"barrier({' | '.join(FENCES[space] for space in spaces)});")
            return spaces
        array, guard = rng.choice("gt"), rng.choice(GUARDS)
        index = rng.choice(SHARED if rng.random() < self.shared_odds else self.own)
        if array == "t" and self.keeps_groups_alike:
            guard, index = (re.sub(r"\b[iw]\b", "l", part) for part in (guard, index))
        text, *traits = rng.choice(ACCESSES)
        space = "global" if array == "g" else "local"
        self.lines.append(f"if ({guard}) " + text.format(array, index, space))
        return (len(self.lines), array, guard, index, *traits)

    def accesses(self):
        interval = dict.fromkeys(FENCES, 0)
        for k, statement in self.events:
            if isinstance(statement, str):
                interval.update({space: interval[space] + 1 for space in statement})
                continue
            line, array, guard, index, writes, is_atomic, offsets = statement
            for i in range(ITEMS):
                names = {"i": i, "l": i % GROUP, "w": i // GROUP, "k": k}
                memory = (array, names["w"] if array == "t" else 0)
                for offset in offsets if eval(guard, names) else []:
                    byte = (memory, 4 * eval(index, names) + offset)
                    yield byte, (line, i, interval[array], writes, is_atomic)

    def racing_accesses(self):
        by_byte = {}
        for byte, access in self.accesses():
            by_byte.setdefault(byte, set()).add(access)
        return [
            (a, b)
            for accesses in by_byte.values()
            for a, b in combinations(sorted(accesses), 2)
            if a[1] != b[1]
            and (a[3] or b[3])
            and not (a[4] and b[4])
            and (a[1] // GROUP != b[1] // GROUP or a[2] == b[2])
        ]

    def races(self):
        """Each pair of lines that race, the lower first."""
        return {(a[0], b[0]) for a, b in self.racing_accesses()}

    def racers(self):
        """For each line, the work-items whose access there races."""
        racers = {}
        for pair in self.racing_accesses():
            for line, item, *_ in pair:
                racers.setdefault(line, set()).add(item)
        return racers
