"""Generates kernels in which each object's accesses nearly always fit together, but not quite.

They have what a rehearsal must get right: groups that go different ways, indices that mix a group's
id with a local one, branches on data, and barriers. Nobody knows their answers, but whatever a
proof leaves out must make no difference. No branch or index depends on memory that they write.
"""

import random
from math import prod

BUFFERS = ["a", "b", "c"]
SHARED = BUFFERS + ["s", "t", "u"]
OWN = 4


class Kernel:
    def __init__(self, seed, name):
        self.rng = rng = random.Random(seed)
        self.name = name
        self.local = [rng.choice([2, 4, 4, 8, 6]), rng.choice([1, 1, 2, 4])]
        self.groups = [rng.randint(1, 6), rng.choice([1, 1, 2, 3])]
        self.size = [local * groups for local, groups in zip(self.local, self.groups)]
        self.offset = rng.choice([0, 0, 0, 3, 8])
        self.width = self.size[0] - rng.choice([0, 0, 1, 3] if self.size[0] > 3 else [0])
        self.items, self.group = prod(self.size), prod(self.local)
        self.layouts = {name: self.layout(name) for name in SHARED}
        self.length = {name: 2 * self.group for name in SHARED}
        self.length.update({name: 2 * self.items + rng.choice([0, 0, 0, -1]) for name in BUFFERS})
        self.counters = []
        tiles = ", ".join(f"{name}[{self.length[name]}]" for name in "stu")
        self.lines = [
            f"void {name}_put(global int* p, int i, int v, int no) {{ if (no) return; p[i] = v; }}",
            f"int {name}_cap(int v, int top) {{ for (;; v -= 2) if (v < top) return v; }}",
            f"void {name}_set(int* p, int i, int v) {{ p[i] = v; }}",
            f"kernel void {name}(global const int* in, global int* a, global int* b,",
            "global int* c, global int* out, int w, int2 shape) {",
            f"local int {tiles}; int own[{OWN}], sum = 0, k = 0;",
            f"int x = get_global_id(0) - {self.offset}, y = get_global_id(1);",
            "int l = get_local_id(1) * get_local_size(0) + get_local_id(0);",
            "int g = get_group_id(1) * get_num_groups(0) + get_group_id(0);",
            "volatile int me = y * get_global_size(0) + x;",
            *(line for name in "stu" for line in self.filling(name)),
            "barrier(CLK_LOCAL_MEM_FENCE);" * (rng.random() < 0.9),
            f"for (int i = 0; i < {rng.choice([OWN] * 5 + [OWN - 1])}; i++) {name}_set(own, i, i);",
            *self.block(0, 7, True),
            "out[me] = sum; }",
        ]

    def layout(self, name):
        """An index that few work-items share, or none."""
        rng, group = self.rng, self.group
        bit = rng.choice([1, 2, 4, 8, 16])
        if name not in BUFFERS:
            return rng.choice(
                ["l", "l", f"({group - 1} - l)", f"((l + g) % {group})", f"(l ^ {bit})", "(2 * l)"]
                + [f"(me % {group})", f"(get_local_id(0) * {self.local[1]} + get_local_id(1))"]
            )
        return rng.choice(
            ["me", "(y * w + x)", "(x * shape.y + y)", f"(g * {group} + l)", "(2 * me)"]
            + [f"(l * {prod(self.groups)} + g)", f"(me ^ {bit})", f"(me | {bit})", f"(me & ~{bit})"]
            + [f"(me / {by} + me % {by} * (1 + {self.items - 1} / {by}))" for by in (2, 3, 4)]
            + [f"((me >> 1) + (me & 1) * {self.items})", f"((me + 3) % {self.items})"]
            + [f"min(me, {self.items - rng.randint(1, 2)})", "(int)(get_global_id(0) - 1 + y * w)"]
            + [
                f"clamp(me - 1, {rng.choice([-1, 0])}, 999)",
                f"(uchar)(me + {rng.choice([0, 250])})",
            ]
            + [f"{self.name}_cap(me, {self.items - rng.randint(0, 1)})", "mad24(y, w, x)"]
        )

    def filling(self, name):
        end = self.length[name] - self.rng.choice([0] * 6 + [1])
        guard = self.rng.choice([""] * 9 + [f"if ({self.condition()})"])
        yield f"{guard} for (int i = l; i < {end}; i += {self.group}) {name}[i] = me;"

    def index(self, name):
        rng = self.rng
        usual = self.layouts[name]
        half = self.length[name] // 2
        others = [f"{usual} + 1", f"{usual} - 1", f"{usual} + {half}", self.layout(name), "g", "0"]
        others += [f"in[me] % {half}", f"{usual} + k", f"{usual} + in[g] % 2"]
        others += [f"{usual} + {counter}{by}" for counter in self.counters for by in ("", " * w")]
        return usual if rng.random() < 0.8 else rng.choice(others)

    def condition(self, is_even=False):
        rng = self.rng
        limit = rng.randint(0, self.items)
        even = [f"g {rng.choice(['<', '==', '!=', '>='])} {rng.randint(0, 3)}", "g % 2", "w > 4"]
        even += ["in[g] & 1", "in[0] > 99"]
        if is_even:
            return rng.choice(even)
        uneven = ["x < w", f"l {rng.choice(['<', '==', '>'])} {rng.randint(0, 3)}", "in[me] & 2"]
        uneven += [f"me {rng.choice(['<', '<=', '==', '!=', '>'])} {limit}", f"me - 2u < {limit}"]
        uneven += [f"get_global_id(0) - 1 {rng.choice('<>')} {limit}", "(me & 3) == 0", "l == k"]
        first, second = rng.choice(uneven), rng.choice(uneven + even)
        return rng.choice([first, second, f"({first}) && ({second})", f"!({first}) || ({second})"])

    def access(self):
        rng = self.rng
        name = rng.choice(SHARED)
        place = f"{name}[{self.index(name)}]"
        forms = [f"{place} = me;", f"sum ^= {place};", f"sum ^= {place};", f"{place} ^= 1 + me;"]
        forms += [f"atomic_inc(&{place});", f"sum ^= ({self.condition()}) ? {place} : 0;"]
        if name in BUFFERS:
            forms += [f"{self.name}_put({name}, {self.index(name)}, me, {self.condition()});"]
        forms += [f"sum ^= own[{rng.choice(['l % 4', 'k', '3', 'in[me] & 3', 'g'])}];"]
        forms += [f"sum ^= 99 / ({rng.choice(['me - 5', 'g + 1', 'k - 2', 'l - g'])});"]
        forms += [f"sum ^= {rng.choice(['me', 'k', 'g'])} + {2**31 - rng.randint(1, 90)};"]
        return rng.choice(forms)

    def loop(self, depth, is_even):
        rng = self.rng
        counter = f"i{depth}"
        end = rng.choice(["2", "g % 3", "in[g] % 3"] + ([] if is_even else ["l", "in[me] % 3"]))
        yield f"for (int {counter} = 0; {counter} < {end}; {counter}++) {{"
        self.counters.append(counter)
        if rng.random() < 0.4:
            yield f"if ({self.condition(is_even)}) {rng.choice(['break', 'continue'])};"
        yield from self.block(depth + 1, 2, is_even)
        self.counters.pop()
        yield "}"

    def block(self, depth, statements, is_even):
        """`is_even` says that a whole group comes here, so that there may be a barrier."""
        rng = self.rng
        for _ in range(statements):
            pick = rng.random()
            stays_even = is_even and rng.random() < 0.3
            if pick < 0.2 and is_even:
                fences = ["CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE"]
                yield f"barrier({rng.choice([*fences, ' | '.join(fences)])});"
            elif pick < 0.3:
                yield f"k {rng.choice(['= l % 2', '= 1', '^= 1', '= in[me] % 2', '= g % 2'])};"
            elif pick < 0.7 or depth > 1:
                yield self.access()
            elif pick < 0.85:
                yield f"if ({self.condition(stays_even)}) {{"
                yield from self.block(depth + 1, 2, stays_even)
                yield "} else {"
                yield from self.block(depth + 1, rng.randint(0, 1), stays_even)
                yield "}"
            elif pick < 0.88:
                yield f"switch (l % 3) {{ case 0: k = 1; case 1: {self.access()} break; }}"
            else:
                yield from self.loop(depth, stays_even)

    def step(self):
        arguments = {name: f'"zeros[{self.length[name]}]"' for name in BUFFERS}
        arguments["in"] = f'"random(0, 50)[{self.items}]"'
        arguments["out"] = f'"zeros[{self.items}]"'
        arguments.update(w=self.width, shape=f'"({self.size[0]}, {self.size[1]})"')
        return (
            f'[[step]]\nkernel = "{self.name}"\nglobal = {self.size}\nlocal = {self.local}\n'
            f"offset = [{self.offset}, 0]\n"
            + "".join(f"args.{name} = {value}\n" for name, value in arguments.items())
        )
