"""Generates kernels with barriers under conditions, and runs each work-item in Python."""

import random
from collections import Counter

ITEMS, GROUP = 12, 4
# Each reads the same in Python and in OpenCL C. l is the local id, w the group and k a loop's turn.
# u and v come from a buffer, and u is the same in a whole group.
ALIKE = ["w == 1", "k == 1", "u == 2", "u > k", "u % 2 == 1", "l < 4", "u + w != 3"]
DIFFERENT = ["l == 0", "v == 5", "v > 6", "l == k", "v % 3 == 1"]
TURNS = ["2", "u", "w + 1"]


class Leave(Exception):
    """Its argument is break, continue or return."""


class Kernel:
    def __init__(self, seed, name, first_line):
        self.rng = random.Random(seed)
        self.odds = self.rng.choice([0, 0, 0.2, 0.4])
        self.first_line = first_line
        self.lines = [f"void {name}_part(int l, int w, int u, int v, int k, int* sum) {{"]
        self.helper = self.block(1, in_loop=False, call=None)
        self.lines += [
            "}",
            f"kernel void {name}(global const int* in, global int* out) {{",
            "int i = get_global_id(0), l = get_local_id(0), w = get_group_id(0), k = 0;",
            "int v = in[i], u = v / 4 + 1, own = 0, *sum = &own;",
        ]
        self.body = self.block(0, in_loop=False, call=f"{name}_part(l, w, u, v, k, sum);")
        self.lines += ["out[i] = own;", "}"]

    def choose(self, alike, different):
        return self.rng.choice(different if self.rng.random() < self.odds else alike)

    def block(self, depth, in_loop, call):
        return [self.statement(depth, in_loop, call) for _ in range(self.rng.randint(1, 3))]

    def statement(self, depth, in_loop, call):
        kinds = ["barrier", "work", "jump", "call"] + ["if", "if", "loop"] * (depth < 2)
        kind, line = self.rng.choice(kinds), self.first_line + len(self.lines)
        if kind == "barrier":
            self.lines.append("barrier(CLK_LOCAL_MEM_FENCE);")
            return kind, line
        if kind == "call" and call:
            self.lines.append(call)
            return kind, line
        if kind == "jump":
            jump = self.rng.choice(["break", "continue"] * in_loop + ["return"])
            condition = self.choose(ALIKE, DIFFERENT)
            self.lines.append(f"if ({condition}) {jump};")
            return kind, condition, jump
        if kind == "if":
            condition = self.choose(ALIKE, DIFFERENT)
            self.lines.append(f"if ({condition}) {{")
            first = self.block(depth + 1, in_loop, call)
            self.lines.append("} else {")
            second = self.block(depth + 1, in_loop, call) if self.rng.random() < 0.5 else []
            self.lines.append("}")
            return kind, condition, first, second
        if kind == "loop":
            turns = self.choose(TURNS, ["l", "v % 3"])
            self.lines.append(f"for (int k = 0; k < {turns}; k++) {{")
            body = self.block(depth + 1, True, call)
            self.lines.append("}")
            return kind, turns, body
        self.lines.append(f"*sum = (*sum * 3 + v + {line}) % 1000;")
        return "work", line

    def run(self, block, names, path, state):
        """`path` tells one turn of a loop, or one call, from another."""
        for kind, *parts in block:
            if kind == "barrier":
                state["barriers"].append((parts[0], path))
            elif kind == "work":
                state["sum"] = (state["sum"] * 3 + names["v"] + parts[0]) % 1000
            elif kind == "call":
                self.run_function(self.helper, names, (*path, -parts[0]), state)
            elif kind == "jump" and eval(parts[0], {}, names):
                raise Leave(parts[1])
            elif kind == "if":
                self.run(parts[1 if eval(parts[0], {}, names) else 2], names, path, state)
            elif kind == "loop":
                self.run_loop(*parts, names, path, state)

    def run_loop(self, turns, body, names, path, state):
        for k in range(eval(turns, {}, names)):
            try:
                self.run(body, {**names, "k": k}, (*path, k), state)
            except Leave as leave:
                if leave.args[0] == "return":
                    raise
                if leave.args[0] == "break":
                    break

    def run_function(self, body, names, path, state):
        """Whether it ran to its end."""
        try:
            self.run(body, names, path, state)
        except Leave:
            return False
        return True

    def outcome(self):
        """How often each barrier's line is missed, the output, and whether the order of lines
        alone shows a fault."""
        missed, output, shows_in_order = Counter(), [], False
        for w in range(ITEMS // GROUP):
            reached = []
            for item in range(GROUP):
                v, state = w * GROUP + item, {"barriers": [], "sum": 0}
                names = {"l": item, "w": w, "v": v, "u": v // 4 + 1, "k": 0}
                ends = self.run_function(self.body, names, (), state)
                output.append(state["sum"] if ends else 0)
                reached.append(state["barriers"])
            for (line, _), count in Counter(sum(reached, [])).items():
                missed[line] += GROUP - count
            shows_in_order |= len({tuple(line for line, _ in each) for each in reached}) > 1
        return +missed, output, shows_in_order
