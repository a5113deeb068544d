"""Generates kernels whose accesses are known exactly.

Every piece is made twice: as OpenCL C, and as a Python function that does the same with C's integer
rules. Running the Python side tells which lines go out of bounds, and how often.
"""

import random
from collections import Counter

ITEMS, GROUP, OUT_SIZE = 8, 4, 4
TYPES = {"char": (8, 1), "uchar": (8, 0), "short": (16, 1), "ushort": (16, 0), "uint": (32, 0)}
SCALARS = {"c": "char", "b": "uchar", "s": "short", "u": "uint", "j": "int"}


class Undefined(Exception):
    """The kernel would overflow a signed int, and so has no known answer."""


def wrap(value, ctype):
    bits, signed = TYPES.get(ctype, (32, 1))
    value &= (1 << bits) - 1
    return value - (1 << bits) if signed and value >> (bits - 1) else value


def arithmetic(op, a, b, ctype):
    a, b = wrap(a, ctype), wrap(b, ctype)
    if op in "/%":
        quotient = abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)
        return quotient if op == "/" else a - quotient * b
    exact = {"+": a + b, "-": a - b, "*": a * b, "&": a & b, "^": a ^ b, "|": a | b}.get(op)
    exact = a >> (b & 31) if op == ">>" else exact
    if ctype == "int" and exact != wrap(exact, "int"):
        raise Undefined
    return wrap(exact, ctype)


def promoted(*ctypes):
    return "uint" if "uint" in ctypes else "int"


class Kernel:
    """`fault` is the number of the access whose index is left unguarded, or None."""

    def __init__(self, seed, name, fault):
        self.random = random.Random(seed)
        self.name, self.fault = name, fault
        self.sizes = {"A": self.random.randint(5, 40), "B": self.random.randint(5, 40), "own": 6}
        self.n = self.random.randint(1, 5)
        self.lines, self.accesses, self.counters = [], 0, []
        self.emit(f"int {name}_at(__global const int* p, int i) {{")
        self.helper_line = self.emit("return p[i]; }")
        self.emit(f"__kernel void {name}(__global const int* A, __global const int* B, int n,")
        self.emit("    __global const float* F, __global float* out) {")
        self.emit("int g = get_global_id(0), l = get_local_id(0), j = 0, own[6] = {0};")
        self.emit("char c = 120 + g; uchar b = 250 + l; short s = -g; uint u = l - 1u, sum = 0;")
        self.emit("__global const int *p = A, *q = B + 1; float real = F[0];")
        self.emit(f"out += g * {OUT_SIZE};")
        self.body = self.block(0, 9)
        self.emit("out[0] = sum % 65521u; out[1] = real; out[2] = own[g % 6] + j + c + b + s; }")

    def emit(self, line):
        self.lines.append(line)
        return len(self.lines)

    def value(self, depth=0):
        """(text, type, evaluate) of an integer expression without side effects."""
        pick = self.random.random()
        if depth > 2 or pick < 0.35:
            name = self.random.choice(["g", "l", "n", *SCALARS, *self.counters * 3, "", ""])
            constant = self.random.randint(0, 9)
            if not name:
                return str(constant), "int", lambda env: constant
            return name, SCALARS.get(name, "int"), lambda env: env[name]
        text, ctype, first = self.value(depth + 1)
        if pick < 0.45:
            to = self.random.choice([*TYPES, "int"])
            return f"({to})({text})", to, lambda env: wrap(first(env), to)
        if pick < 0.62:
            op, by = self.random.choice(["/", "%", ">>", "&", "*"]), self.random.randint(1, 7)
            common = promoted(ctype)
            return f"({text} {op} {by})", common, lambda e: arithmetic(op, first(e), by, common)
        other, other_type, second = self.value(depth + 1)
        common = promoted(ctype, other_type)
        if pick < 0.7:
            choose = self.random.choice([min, max])
            return (
                f"{choose.__name__}(({common}){text}, ({common}){other})",
                common,
                lambda env: choose(wrap(first(env), common), wrap(second(env), common)),
            )
        if pick < 0.78:
            test, holds = self.condition(depth + 1)
            return (
                f"({test} ? {text} : {other})",
                common,
                lambda env: wrap(first(env) if holds(env) else second(env), common),
            )
        op = self.random.choice("++--^|")
        return (
            f"({text} {op} {other})",
            common,
            lambda e: arithmetic(op, first(e), second(e), common),
        )

    def condition(self, depth=1):
        (left, left_type, a), (right, right_type, b) = self.value(depth), self.value(depth + 1)
        op = self.random.choice(["<", "<=", ">", ">=", "==", "!="])
        common = promoted(left_type, right_type)

        def holds(env):
            x, y = wrap(a(env), common), wrap(b(env), common)
            return {"<": x < y, "<=": x <= y, ">": x > y, ">=": x >= y, "==": x == y}.get(
                op, x != y
            )

        return f"{left} {op} {right}", holds

    def index(self, size):
        """(guard, index, reached, evaluate): in bounds, unless this is the planted fault."""
        self.accesses += 1
        slack = self.random.choice([1, 1, 2, 50]) if self.accesses - 1 == self.fault else 0
        text, ctype, evaluate = self.value(1)
        style = self.random.randrange(5)
        if style == 0:
            low, high = self.random.choice([(-slack, size), (0, size + slack)])
            guard = f"if ((int){text} >= {low} && (int){text} < {high}) "
            signed = lambda env: wrap(evaluate(env), "int")
            return guard, f"(int){text}", lambda env: low <= signed(env) < high, signed
        always = lambda env: True
        if style == 1:
            top = size - 1 + slack
            clamped = lambda env: min(max(wrap(evaluate(env), "int"), 0), top)
            return "", f"clamp((int){text}, 0, {top})", always, clamped
        if style == 2:

            def stepping(env):
                env["b"] = wrap(env["b"] + 1, "uchar")
                return wrap(env["b"] - 1, "uchar") % (size + slack)

            return "", f"b++ % {size + slack}", always, stepping
        common = promoted(ctype) if slack and style == 3 else "uint"
        limit = size + slack
        return (
            "",
            f"({common}){text} % {limit}",
            always,
            lambda e: arithmetic("%", evaluate(e), limit, common),
        )

    def access(self):
        form = self.random.choice(["A", "B", "p", "q", "helper", "own", "real"])
        shortest = min(self.sizes["A"], self.sizes["B"]) - 2
        size = self.sizes.get(form, self.sizes["A"] if form == "real" else shortest)
        guard, text, reached, evaluate = self.index(size)
        line = self.emit(
            guard
            + {
                "helper": f"sum = sum * 31u + {self.name}_at(p, {text});",
                "own": f"own[{text}] += l + 1;",
                "real": f"out[3] += F[{text}] * real, real = real * 1.7f + out[3];",
            }.get(form, f"sum = sum * 31u + {form}[{text}];")
        )

        def run(env):
            if not reached(env):
                return
            name, start = env.get(
                {"helper": "p"}.get(form, form), ({"real": "A"}.get(form, form), 0)
            )
            if not 0 <= start + evaluate(env) < self.sizes[name]:
                env["faults"][self.helper_line if form == "helper" else line] += 1

        return run

    def assignment(self):
        name, op = self.random.choice(list(SCALARS)), self.random.choice(["", "+", "-", "^"])
        text, ctype, evaluate = self.value()
        self.emit(f"{name} {op}= {text};")
        common = promoted(SCALARS[name], ctype)

        def run(env):
            result = arithmetic(op, env[name], evaluate(env), common) if op else evaluate(env)
            env[name] = wrap(result, SCALARS[name])

        return run

    def pointer_move(self):
        if self.random.random() < 0.5:
            self.emit("{ __global const int* t = p; p = q; q = t; }")
            return lambda env: env.update(p=env["q"], q=env["p"])
        test, holds = self.condition()
        self.emit(f"p = {test} ? A + 2 : &B[l & 1];")
        return lambda env: env.update(p=("A", 2) if holds(env) else ("B", env["l"] & 1))

    def branch(self, depth):
        test, holds = self.condition()
        self.emit(f"if ({test}) {{")
        then = self.block(depth + 1, 2)
        self.emit("} else {")
        otherwise = self.block(depth + 1, 1)
        self.emit("}")
        return lambda env: then(env) if holds(env) else otherwise(env)

    def loop(self, depth):
        name, step, start = f"k{depth}", self.random.randint(1, 3), self.random.randint(0, 2)
        goes_down = self.random.random() < 0.3
        if goes_down:
            self.emit(f"for (int {name} = n * 2; {name} >= {start}; {name} -= {step}) {{")
        else:
            self.emit(f"for (int {name} = {start}; {name} < n + l; {name} += {step}) {{")
        self.counters.append(name)
        body = self.block(depth + 1, 3)
        test, holds = self.condition()
        self.emit(f"if ({test}) break; }}")
        self.counters.pop()

        def run(env):
            down, up = range(env["n"] * 2, start - 1, -step), range(
                start, env["n"] + env["l"], step
            )
            for env[name] in down if goes_down else up:
                body(env)
                if holds(env):
                    break

        return run

    def block(self, depth, length):
        makers = [self.access] * 4 + [self.assignment] * 2 + [self.pointer_move]
        if depth < 2:
            makers += [lambda: self.branch(depth), lambda: self.loop(depth)]
        statements = [self.random.choice(makers)() for _ in range(length)]
        return lambda env: [statement(env) for statement in statements]

    def faults(self):
        """How often each line goes out of bounds."""
        faults = Counter()
        for g in range(ITEMS):
            local = g % GROUP
            env = {"g": g, "l": local, "n": self.n, "j": 0, "s": -g, "p": ("A", 0), "q": ("B", 1)}
            env.update(c=wrap(120 + g, "char"), b=250 + local, u=wrap(local - 1, "uint"))
            self.body({**env, "faults": faults})
        return faults

    def arguments(self):
        return {
            "A": f"random(-99, 99)[{self.sizes['A']}]",
            "B": f"random(-99, 99)[{self.sizes['B']}]",
            "F": f"random(-0.5, 0.5)[{self.sizes['A']}]",
            "n": self.n,
        }


def generate(seed, name, is_faulty):
    """The first kernel from `seed` on that has a known answer, and a fault if one is wanted."""
    for attempt in range(10_000):
        kernel = Kernel(f"{seed}.{attempt}", name, attempt % 5 if is_faulty else None)
        try:
            if bool(kernel.faults()) == is_faulty:
                return kernel
            assert is_faulty, "a kernel with no planted fault has one"
        except Undefined:
            continue
    raise AssertionError("the generator makes no such kernel")
