"""Generates kernels that set, copy and use values, and follows in Python which of those are set."""

import random
from collections import Counter

ITEMS, GROUP = 8, 4
PRELUDE = [
    "typedef struct { char tag; int x; int y[2]; } pair;",
    "int pass(int value) { return value; }",
    "void put(int* to, int value) { *to = value; }",
]
# Each reads the same in Python and in OpenCL C.
GUARDS = ["1", "1", "1", "v == 2", "v > 3", "v % 2 == 0", "v != 5", "k == 1"]
INDICES = ["0", "1", "v % 2", "k"]
# The text, and the cell that it names. `{}` takes an index, and `i` is the global id.
ADDRESSED = ["a", "b", "row[{}]", "p.x", "p.y[{}]", "q.x", "q.y[{}]"]
LANES = ["c", "lanes.x", "lanes.y", "other.x", "other.y"]
SHARED = ["t[2 * l + {}]", "g[2 * i + {}]"]
WHOLE_COPIES = {
    "q = p;": {"q.x": "p.x", "q.y[0]": "p.y[0]", "q.y[1]": "p.y[1]"},
    "other = lanes.yx;": {"other.x": "lanes.y", "other.y": "lanes.x"},
    "lanes = (int2)(c, a);": {"lanes.x": "c", "lanes.y": "a"},
    "other = vload2(0, row);": {"other.x": "row[0]", "other.y": "row[1]"},
    "vstore2(lanes, 0, p.y);": {"p.y[0]": "lanes.x", "p.y[1]": "lanes.y"},
}
USES = ["sum += {} & 1;", "if ({} == 77) sum++;", "sum += in[{} & 7];", "sum += min({}, 0);"]


class Kernel:
    def __init__(self, seed, name, first_line, has_buffer):
        self.rng = rng = random.Random(seed)
        self.places = ADDRESSED + LANES + SHARED[: 1 + has_buffer]
        self.lines = [
            f"kernel void {name}(global const int* in, global int* g, global int* out) {{",
            "local int t[8]; int a, b, c, row[2]; pair p, q; int2 lanes, other;",
            "int i = get_global_id(0), l = get_local_id(0), v = in[i], sum = 0;",
        ]
        set_odds = rng.choice([0.3, 0.8, 1])
        self.set_first = {place.format(j) for place in self.places for j in (0, 1)}
        self.set_first = {cell for cell in sorted(self.set_first) if rng.random() < set_odds}
        self.lines.append(" ".join(f"{cell} = v;" for cell in sorted(self.set_first)))
        self.lines.append("for (int k = 0; k < 2; k++) {")
        self.statements = [self.statement(first_line + len(self.lines)) for _ in range(14)]
        self.lines += ["}", "out[i] = sum;", "}"]

    def place(self, among):
        return self.rng.choice(among), self.rng.choice(INDICES)

    def statement(self, line):
        rng = self.rng
        guard, kind = rng.choice(GUARDS), rng.choice(["set", "copy", "copy", "whole", "use", "use"])
        to, source = self.place(self.places), self.place(self.places)
        # Copies into a buffer have a rule of their own.
        if kind == "copy" and to[0].startswith("g"):
            to = self.place(ADDRESSED)
        target, value = (place.format(index) for place, index in (to, source))
        if kind == "copy":
            value = rng.choice(["{}", "pass({})", "(v < 9 ? {} : 0)"]).format(value)
        text = {
            "set": f"{target} = v;",
            "copy": f"put(&{target}, {value});"
            if to[0] in ADDRESSED and rng.random() < 0.4
            else f"{target} = {value};",
            "whole": rng.choice(list(WHOLE_COPIES)),
            "use": rng.choice(USES).format(value),
        }[kind]
        self.lines.append(f"if ({guard}) {{ {text} }}")
        return line, guard, kind, to, source, text

    def faults(self):
        """How often each line uses what is not set."""
        faults = Counter()
        for v in range(ITEMS):
            known = set(self.set_first)
            for k in range(2):
                for statement in self.statements:
                    self.run(statement, {"v": v, "k": k}, known, faults)
        return faults

    @staticmethod
    def run(statement, names, known, faults):
        line, guard, kind, to, source, text = statement
        if not eval(guard, {}, names):
            return
        target, cell = (place.format(eval(index, {}, names)) for place, index in (to, source))
        if kind == "set":
            known.add(target)
        elif kind == "use" and cell not in known:
            faults[line] += 1
            # A private value is reported once.
            known |= set() if cell[0] in "tg" else {cell}
        elif kind != "use":
            copies = WHOLE_COPIES[text] if kind == "whole" else {target: cell}
            were_set = {target for target, cell in copies.items() if cell in known}
            known -= set(copies)
            known |= were_set
