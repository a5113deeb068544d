"""Generates commands in several queues, and says by a search of their graph which pairs race."""

import random
from itertools import combinations

KERNELS = """
kernel void put(global int* a, int first, int step) { a[first + get_global_id(0) * step] = 1; }
kernel void get(global const int* a, int first, global int* to)
{ to[get_global_id(0)] = a[first + get_global_id(0)]; }
"""
# A name, its whole buffer, and where it starts in that. Each has room for 64 elements from there.
VIEWS = [("a", "a", 0), ("b", "b", 0), ("a_low", "a", 0), ("a_high", "a", 1024)]
QUEUES = ["queue", "second", "loose"]


class Node:
    """A command, or a user event."""

    def __init__(self, name, line=None, queue=None):
        self.name, self.line, self.queue = name, line, queue
        self.after, self.reads, self.writes = set(), set(), set()
        # What it may wait for on a driver that runs every queue in order.
        self.behind = set()
        self.is_open = self.is_barrier = False


def ancestors(node, edges=lambda node: node.after):
    seen, left = set(), [node]
    while left:
        new = edges(left.pop()) - seen
        seen |= new
        left += new
    return seen


class Graph:
    def __init__(self, seed, lines):
        self.random, self.lines = random.Random(seed), lines
        self.commands, self.gates, self.known = [], [], set()
        lines.append("{ cl_mem a = counting(2048), b = counting(64);")
        lines.append("cl_mem a_low = part_of(a, 0, 1100), a_high = part_of(a, 1024, 64);")
        for _ in range(self.random.randrange(8, 24)):
            self.random.choices([self.command, self.gate, self.wait], [7, 1, 2])[0]()
        for gate in self.gates:
            self.set(gate)
        lines.append("clFinish(queue); clFinish(second); clFinish(loose); }")

    def can_end(self, node):
        return not any(n.is_open for n in ancestors(node, lambda n: n.after | n.behind))

    def set(self, gate):
        if gate.is_open:
            gate.is_open, gate.after = False, set(self.known)
            self.lines.append(f"clSetUserEventStatus({gate.name}, CL_COMPLETE);")

    def gate(self):
        if self.gates and self.random.random() < 0.5:
            return self.set(self.random.choice(self.gates))
        self.gates.append(Node(f"u{len(self.gates)}"))
        self.gates[-1].is_open = True
        self.lines.append(f"cl_event {self.gates[-1].name} = clCreateUserEvent(context, NULL);")

    def wait(self):
        node = self.random.choice(self.commands) if self.commands else None
        if node and self.random.random() < 0.5:
            nodes = {each for each in self.commands if each.queue == node.queue}
            text = f"clFinish({node.queue});"
        else:
            nodes, text = {node}, node and f"clWaitForEvents(1, &{node.name});"
        if node and all(map(self.can_end, nodes)):
            self.known |= nodes
            self.lines.append(text)

    def place(self, count, step=1):
        view, whole, start = self.random.choice(VIEWS)
        first = self.random.randrange(8) + (1024 if start == 0 and whole == "a" else 0)
        return view, first, {(whole, start + first + i * step) for i in range(count)}

    def work(self, node, blocks):
        """Its call, without the last three arguments."""
        kind = self.random.choice("read write copy fill put get marker barrier".split())
        count, step = self.random.randint(1, 4), self.random.randint(1, 3) if kind == "put" else 1
        view, first, elements = self.place(count, step)
        where = f"{first * 4}, {count * 4}"
        if kind in ("marker", "barrier"):
            node.is_barrier = kind == "barrier"
            return kind, "", f"clEnqueue{kind.title()}WithWaitList({node.queue}"
        (node.reads if kind in ("read", "get", "copy") else node.writes).update(elements)
        if kind in ("read", "write"):
            call = f"clEnqueue{kind.title()}Buffer({node.queue}, {view}, {int(blocks)}, {where}"
            return kind, "", f"{call}, calloc(4, 4)"
        if kind == "fill":
            return kind, "", f"clEnqueueFillBuffer({node.queue}, {view}, &status, 4, {where}"
        if kind == "copy":
            other = "a" if view == "b" else "b"
            start = 1026 if other == "a" else 2
            node.writes.update((other, start + i) for i in range(count))
            places = f"{view}, {other}, {first * 4}, {start * 4}, {count * 4}"
            return kind, "", f"clEnqueueCopyBuffer({node.queue}, {places}"
        last = f"SET_INT(put, 2, {step});" if kind == "put" else "SET(get, 2, (cl_mem){unset(4)});"
        before = f"SET({kind}, 0, {view}); SET_INT({kind}, 1, {first}); {last}"
        return kind, before, f"TRY({node.queue}, {kind}, {count}, 0"

    def command(self):
        node = Node(f"e{len(self.commands)}", len(self.lines), self.random.choice(QUEUES))
        events = self.commands[-6:] + self.gates
        waits = self.random.sample(events, min(len(events), self.random.choice([0, 1, 1, 2, 3])))
        node.behind = {each for each in self.commands if each.queue == node.queue}
        node.after = {*waits, *self.known}
        blocks = self.random.random() < 0.3 and self.can_end(node)
        kind, before, call = self.work(node, blocks)
        waits_for_all = node.queue != "loose" or (kind in ("marker", "barrier") and not waits)
        node.after |= {each for each in node.behind if waits_for_all or each.is_barrier}
        if blocks and kind in ("read", "write"):
            self.known.add(node)
        names = f"(cl_event[]){{{', '.join(each.name for each in waits)}}}" if waits else "NULL"
        self.lines.append(
            f"cl_event {node.name}; {before} MUST(({call}, {len(waits)}, {names}, &{node.name}))); "
            f"clFlush({node.queue});"
        )
        self.commands.append(node)

    def races(self):
        before = {node: ancestors(node) for node in self.commands}
        return {
            (a.line, b.line)
            for a, b in combinations(self.commands, 2)
            if (a.writes & (b.reads | b.writes) or b.writes & a.reads)
            and a not in before[b]
            and b not in before[a]
        }


def generate(seeds):
    """The lines of `main`, and the pairs of them that race, counted from 0."""
    lines = [
        'cl_program program = build(SOURCE, "");',
        'cl_kernel put = kernel_of(program, "put"), get = kernel_of(program, "get");',
        "cl_command_queue second = clCreateCommandQueue(context, device, 0, NULL), loose =",
        "clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);",
    ]
    return lines, set().union(*(Graph(seed, lines).races() for seed in seeds))
