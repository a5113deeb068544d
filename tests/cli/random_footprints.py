"""Generates kernels whose guards, loops and helpers decide what they write, and models them."""

import random

ITEMS, GROUP, SIZE = 8, 4, 48
HEAD = "void put(global int* to, int at) { to[at] = 1; }\n"


class Kernel:
    def __init__(self, seed, name):
        self.random = random.Random(seed)
        self.n = self.random.randrange(7)
        self.loops = 0
        text, python = self.block(["g", "l", "w"], 0)
        self.source = (
            f"kernel void {name}(global int* a, int n) {{ int g = get_global_id(0), "
            f"l = get_local_id(0), w = get_group_id(0);\n{text}}}\n"
        )
        self.written = set()
        scope = {}
        exec("def item(g, l, w, n, put):\n" + indented(python), scope)
        for g in range(ITEMS):
            scope["item"](g, g % GROUP, g // GROUP, self.n, self.written.add)

    def sum(self, names):
        terms = self.random.sample(names, self.random.choice([0, 1, 1, 2]))
        parts = [f"{name} * {self.random.choice([1, 1, 2, 3])}" for name in terms]
        if self.random.random() < 0.15:
            parts = ["w * 4 + l"]
        return " + ".join([*parts, self.random.choice(["0", "1", "n"])])

    def condition(self, names):
        left = self.random.choice([*names, self.sum(names), "g % 2"])
        operator = self.random.choice(["<", "<=", ">", ">=", "==", "!="])
        test = f"{left} {operator} {self.random.choice(['n', '0', '1', '3'])}"
        if self.random.random() < 0.3:
            return f"{test} {self.random.choice(['and', 'or'])} {self.condition(names)}"
        return test

    def statement(self, names, depth):
        kinds = ["write", "write", "if", "jump", "loop"] if depth < 2 else ["write", "jump"]
        kind, test = self.random.choice(kinds), self.condition(names)
        in_c = test.replace("and", "&&").replace("or", "||")
        if kind == "write":
            at = self.sum(names)
            form = self.random.choice(["a[{}] = 1;", "*(a + ({})) = 1;", "put(a + 1, {} - 1);"])
            return form.format(at), f"put({at})"
        if kind == "jump":
            jump = self.random.choice(
                ["return", "break", "continue"] if len(names) > 3 else ["return"]
            )
            return f"if ({in_c}) {jump};", f"if {test}: {jump}"
        if kind == "if":
            (a, python_a), (b, python_b) = (self.block(names, depth + 1) for _ in range(2))
            python = f"if {test}:\n{indented(python_a)}\nelse:\n{indented(python_b)}"
            return f"if ({in_c}) {{ {a} }} else {{ {b} }}", python
        self.loops += 1
        k, step = f"k{self.loops}", self.random.randint(1, 3)
        start, end = self.random.choice([("0", "n"), ("1", "4"), ("l", "n"), ("w", "w + 3")])
        body, python = self.block([*names, k], depth + 1)
        return (
            f"for (int {k} = {start}; {k} < {end}; {k} += {step}) {{ {body} }}",
            f"for {k} in range({start}, {end}, {step}):\n{indented(python)}",
        )

    def block(self, names, depth):
        statements = [self.statement(names, depth) for _ in range(self.random.randint(1, 3))]
        return ("\n".join(texts) for texts in zip(*statements))


def indented(text):
    return "\n".join("    " + line for line in text.splitlines())
