"""Generates kernels whose indices lie close to the ends of their buffers, on either side.

Nobody knows their answers. But whatever a proof leaves out must make no difference.
"""

import random
from math import prod

NARROW = ["char", "uchar", "short", "ushort"]
WRAPPING = ["uint", "ulong"]
SIZE = 48


class Kernel:
    def __init__(self, seed, name):
        self.rng = rng = random.Random(seed)
        self.name = name
        axes = range(rng.randint(1, 3))
        self.local = [rng.randint(1, 3) for _ in axes]
        self.size = [local * rng.randint(1, 3) for local in self.local]
        self.offset = [rng.choice([0, 0, 1, 5, 250]) for _ in axes]
        self.n = rng.randint(1, 8)
        self.leaves = ["n", "c", "b", "s"] + [
            f"(int)get_{query}({axis})"
            for query in ["global_id"] * 3 + ["local_id", "group_id", "local_size", "num_groups"]
            + ["global_size", "global_offset"]
            for axis in axes
        ]
        item = " + ".join(
            f"(get_global_id({axis}) - {self.offset[axis]}) * {prod(self.size[:axis])}"
            for axis in axes
        )
        self.lines = [
            f"int {name}_at(global const int* p, int i) {{ return p[i]; }}",
            f"int {name}_next(int v, int top) {{ if (v >= top) return top; return v + 1; }}",
            f"kernel void {name}(global const int* in, global int* shared, global uint* out,",
            "int n) {",
            f"const int me = {item};",
            "char c = 125 + me; uchar b = 253 + me; short s = -me; uint sum = 0; int own[5] = {0};",
            "global const int* p = in;",
            *self.block(0, 7),
            "out[me] = sum + own[me % 5]; }",
        ]

    def value(self, depth=0):
        """An int of at most 20 bits, so that no signed arithmetic overflows."""
        rng = self.rng
        if depth > 2 or rng.random() < 0.3:
            return rng.choice([rng.choice(self.leaves)] * 3 + [str(rng.randint(0, 9)), "me"])
        a, b, k = self.value(depth + 1), self.value(depth + 1), rng.randint(1, 5)
        wrapping = rng.choice(WRAPPING)
        return rng.choice(
            [
                f"({a} {rng.choice('++--&|^')} {b})",
                f"({a} {rng.choice(['/', '%', '>>'])} {k})",
                f"((short){a} * {k})",
                f"(int)({rng.choice(NARROW)})({a})",
                f"(int)((({wrapping}){a} - {b}) % {rng.randint(2, 60)})",
                f"{rng.choice(['min', 'max'])}((int){a}, (int){b})",
                f"({self.condition(depth + 1)} ? {a} : {b})",
                f"{self.name}_next({a}, {b})",
            ]
        )

    def condition(self, depth=1):
        cast = self.rng.choice(["", "", "(uint)", "(long)", "(uchar)"])
        op = self.rng.choice(["<", "<=", ">", ">=", "==", "!="])
        return f"{cast}{self.value(depth)} {op} {self.value(depth + 1)}"

    def access(self):
        rng = self.rng
        size, text = rng.choice(
            [
                (SIZE, "sum = sum * 31 + in[i];"),
                (SIZE, "sum = sum * 31 + p[i];"),
                (SIZE, f"sum = sum * 31 + {self.name}_at(in, i);"),
                (SIZE, "sum = sum * 31 + ((global const int*)(((size_t)p + 3) & ~3ul))[i];"),
                (SIZE, "{ global const int* two[2] = {in, p}; sum = sum * 31 + two[me % 2][i]; }"),
                (SIZE - 1, "sum = sum * 31 + vload2(0, in + i).y;"),
                (5, "own[i] += me;"),
                (SIZE, "sum += 1000 / (i + 1);"),
            ]
        )
        top = size + rng.choice([-1, 0, 0, 1])
        guard = rng.choice(
            [
                "",
                f"if (i < {top})",
                f"if (i >= {rng.choice([0, 0, -1])} && i < {top})",
                f"if ((uint)i < {top})",
                f"if (!(i < 0 || i + 2 > {top} + 1))",
                f"i = clamp((int)i, 0, {top - 1});",
                f"i %= {top};",
            ]
        )
        index_type = rng.choice([*NARROW, *WRAPPING, "int", "int", "long"])
        return [f"{{ {index_type} i = {self.value()}; {guard} {text} }}"]

    def shared_store(self):
        """Its value differs from work-item to work-item, so that a race is an error."""
        strides = [prod(self.size[:axis]) - self.rng.choice([0, 0, 1]) for axis in range(3)]
        ids = [f"(get_global_id({a}) - {at}) * {strides[a]}" for a, at in enumerate(self.offset)]
        base = self.rng.choice(["shared"] * 2 + ["((global int*)(((size_t)shared + 15) & ~15ul))"])
        return [f"{base}[{' + '.join(ids)} + {self.rng.choice([0, 0, 0, 1])}] = me;"]

    def assignment(self):
        rng = self.rng
        if rng.random() < 0.3:
            return [f"p = {self.condition()} ? in + {rng.randint(0, 2)} : p;"]
        return [f"{rng.choice('cbs')} {rng.choice(['', '+', '-', '^'])}= {self.value()};"]

    def branch(self, depth):
        then, otherwise = self.block(depth + 1, 2), self.block(depth + 1, 1)
        return [f"if ({self.condition()}) {{", *then, "} else {", *otherwise, "}"]

    def loop(self, depth):
        rng, k = self.rng, f"k{depth}"
        counter, step = rng.choice(["int", "uint", "uchar", "short"]), rng.randint(1, 3)
        head = rng.choice(
            [
                f"for ({counter} {k} = get_local_id(0); {k} <= n + me % 4; {k} += {step})",
                f"for (int {k} = n; {k} >= {rng.randint(-1, 1)}; {k} -= {step})",
                f"for (uchar {k} = 254; {k} != 2; {k}++)",
            ]
        )
        self.leaves += [f"(int){k}"] * 8
        body = self.block(depth + 1, 2)
        jump = f"if ({self.condition()}) {rng.choice(['break', 'continue'])};"
        del self.leaves[-8:]
        return [head + " {", *body, jump, "}"]

    def block(self, depth, length):
        makers = [self.access] * 5 + [self.assignment] * 2 + [self.shared_store]
        if depth < 2:
            makers += [lambda: self.branch(depth), lambda: self.loop(depth)]
        return [line for _ in range(length) for line in self.rng.choice(makers)()]

    def step(self):
        """The step of a launch file, whose output is the buffer of the kernel's name."""
        return (
            f'[[step]]\nkernel = "{self.name}"\nglobal = {self.size}\nlocal = {self.local}\n'
            f'offset = {self.offset}\nargs = {{ in = "iota[{SIZE}]", n = {self.n}, '
            f'shared = "zeros[{prod(self.size)}]", out = "{self.name}" }}\n'
        )
