"""Traces, probes, writers and coverage, against values worked out here in Python."""

import json
import shlex
import unittest

from support import (
    DEVICE,
    DRIVER,
    ROOT,
    FolderTest,
    argument_flags,
    clyde,
    failing_items,
    needs_long_loops,
)
from test_checks import comments, excuse_for, suits_driver

HEADER = """#define TWICE(x) (2 * (x))
int bump(int* counter, int by) {
    *counter += by;
    return *counter;
}
"""
SOURCE = """#include "h.h"
typedef struct { float2 at; int ids[2]; } Dot;
kernel void k(global int* out, global Dot* dots, int n) {
    local int tile[4];
    int i = get_global_id(0), total = 0;
    tile[i % 4] = TWICE(i);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i >= n)
        return;
    for (int a = 0; a < i % 3; a++)
        for (int b = 0; b < 2; b++)
            bump(&total, tile[3 - i % 4] + b);
    Dot dot = {(float2)(i, 0.5f), {0, 0}};
    switch (i % 2) {
    case 0: dot.at.yx = (float2)(7, 8);
    case 1: dot.ids[i % 2]++; break;
    }
    global Dot* own = dots + i;
    *own = dot;
    out[i] = total;
}
"""
LAUNCH = ["k.cl", "-g", "8", "-l", "4", *argument_flags({"n": 7, "out": "zeros[8]"})]


def path_of(i):
    """(line, what it assigns) of each statement of work-item i."""
    yield from [
        (4, {}),
        (5, {"i": i, "total": 0}),
        (6, {f"tile[{i % 4}]": 2 * i}),
        (7, {}),
        (8, {}),
    ]
    if i >= 7:
        yield 9, {}
        return
    total = 0
    for a in range(i % 3 + 1):
        yield 10, {"a": a}
        for b in range(3 if a < i % 3 else 0):
            yield 11, {"b": b}
            if b < 2:
                total += 2 * (i // 4 * 4 + 3 - i % 4) + b
                yield from [(12, {}), (3, {"total": total}), (4, {})]
    yield from [(13, {"dot": [i, 0.5, 0, 0]}), (14, {})]
    if i % 2 == 0:
        yield 15, {"dot.at.y": 7, "dot.at.x": 8}
    yield from [(16, {f"dot.ids[{i % 2}]": 1}), (16, {}), (18, {"own": f"dots + {i}"})]
    yield 19, {f"dots[{i}]": [i, 0.5, 0, 1] if i % 2 else [8, 7, 1, 0]}
    yield 20, {f"out[{i}]": total}


def assigned(i, line, name):
    return [values[name] for at, values in path_of(i) if at == line and name in values]


class Looks(FolderTest):
    def setUp(self):
        super().setUp()
        self.write("h.h", HEADER)
        self.write("k.cl", SOURCE)

    def test_a_trace_is_the_models_and_changes_no_output(self):
        shown = ["--print", "out", "--print", "dots"]
        plain = self.report("run", *LAUNCH, *shown, "--ndebug")["buffers"]
        # With OpenCL C 2.0, the helper's pointer is a generic one.
        generic = ["--options=-cl-std=CL2.0"]
        for i, flags in ((2, []), (4, generic), (5, ["--ndebug"]), (7, ["--check", "all"])):
            document = self.assert_clean(self.report("trace", *LAUNCH, *shown, "--item", i, *flags))
            self.assertEqual(
                [(e["line"], e["values"]) for e in document["trace"]], list(path_of(i))
            )
            self.assertEqual(document["buffers"], plain)
        self.assert_refused(self.report("trace", *LAUNCH, "--item", "8"), "no work-item 8")

    def test_local_memory_is_shown_at_each_barrier(self):
        self.write(
            "l.cl",
            """void settle() { barrier(CLK_LOCAL_MEM_FENCE); }
            kernel void k(global int* out, local float2* pairs) {
                local int part[4];
                int l = get_local_id(0);
                part[l] = get_global_id(0);
                pairs[l] = (float2)(l, 0.5f);
                for (int gap = 2; gap > 0; gap /= 2) {
                    settle();
                    if (l < gap) part[l] += part[l + gap];
                }
                barrier(CLK_LOCAL_MEM_FENCE);
                out[get_global_id(0)] = part[0];
            }""",
        )
        flags = ["-g", "8", "-l", "4", "--item", "7", "--local-memory", "--print", "out"]
        for mode in ([], ["--ndebug"], ["--check", "all"]):
            document = self.assert_clean(self.report("trace", "l.cl", *flags, *mode))
            shown = [e["local_memory"] for e in document["trace"] if "local_memory" in e]
            self.assertEqual(
                [s["part"] for s in shown], [[4, 5, 6, 7], [10, 12, 6, 7], [22, 12, 6, 7]]
            )
            self.assertEqual(shown[0]["pairs"], [0, 0.5, 1, 0.5, 2, 0.5, 3, 0.5])
            self.assertEqual(document["buffers"]["out"], [6] * 4 + [22] * 4)

    def test_pointers_are_told_from_their_objects(self):
        source = """constant int table[3] = {1, 2, 3};
            kernel void k(global int* a) { local int t[4]; int x; float whole;
            global int* past = a + 6; local int* before = t - 1;
            int* own = &x; global char* odd = (global char*)a + 1;
            constant int* entry = table + 2; past = 0;
            fract(2.5f, &whole); vstore2((int2)(8, 9), 1, a); }"""
        self.write("p.cl", source)
        document = self.report("trace", "p.cl", "-g", "1", "-a", "a=zeros[4]", "--item", "0")
        values = [value for entry in document["trace"] for value in entry["values"].items()]
        pointers = [
            ("past", "a + 6"),
            ("before", "t - 1"),
            ("own", "&x + 0"),
            ("odd", "a + 1"),
            ("entry", "table + 2"),
            ("past", "null"),
        ]
        self.assertEqual(values, [*pointers, ("whole", 2), ("a[2]", [8, 9])])

    def test_pointers_inside_structs_and_arrays(self):
        source = """typedef struct Row { global int* at; int n; local int* t; struct Row* up; } Row;
            kernel void k(global int* a) { local int t[4];
            Row row = {a + 2, 5, t, 0}; global int* ends[2] = {a, a + 3};
            row.up = &row; ends[1]--; row.up->t += 2;
            Row copy = row; }"""
        self.write("p.cl", source)
        document = self.report("trace", "p.cl", "-g", "1", "-a", "a=zeros[4]", "--item", "0")
        self.assertEqual(
            [value for entry in document["trace"] for value in entry["values"].items()],
            [("row", ["a + 2", 5, "t + 0", "null"]), ("ends", ["a + 0", "a + 3"])]
            + [("row.up", "&row + 0"), ("ends[1]", "a + 2"), ("row.t", "t + 2")]
            + [("copy", ["a + 2", 5, "t + 2", "&row + 0"])],
        )

    @unittest.skipIf(DEVICE == "cpu", "PoCL 3.1 has no generic address space")
    def test_generic_pointers_are_told_from_their_objects(self):
        source = """void put(int* p) { *p = 1; }
            kernel void k(global int* a) { local int t[4]; int own[2];
            put(a + 1); put(t + 2); put(own + 1); int* past = a + 5; }"""
        self.write("p.cl", source)
        flags = ["-g", "1", "-a", "a=zeros[4]", "--item", "0", "--options=-cl-std=CL2.0"]
        trace = self.report("trace", "p.cl", *flags)["trace"]
        self.assertEqual(
            [value for entry in trace for value in entry["values"].items()],
            [("a[1]", 1), ("t[2]", 1), ("own[1]", 1), ("past", "a + 5")],
        )

    def test_two_parameters_with_one_buffer_keep_their_names(self):
        self.write("p.cl", "kernel void k(global int* from, global int* to) { to[1] = from[0]; }")
        step = 'step = { global = 1, args = { from = "a", to = "a" } }'
        self.write("p.toml", f'source = "p.cl"\nbuffers.a = "[7, 0]"\n{step}')
        trace = self.report("trace", "p.toml", "--item", "0")["trace"]
        self.assertEqual([entry["values"] for entry in trace], [{"to[1]": 7}])

    def failing_turns(self, source, item, checks="all"):
        self.write("r.cl", source)
        flags = ["-g", "8", "-l", "4", "-a", "out=zeros[8]", "--check", checks, "--item", item]
        turn, turns = None, []
        for entry in self.report("trace", "r.cl", *flags)["trace"]:
            turn = entry["values"].get("turn", turn)
            turns += [(entry["line"], turn)] * entry["fails"]
        return turns

    @unittest.skipIf(DRIVER == "rusticl", "it crashes on barrier flags that are not constant")
    def test_a_race_and_an_unset_read_fail_in_their_turn(self):
        source = """kernel void k(global int* out) { local int t[4];
            int l = get_local_id(0), sum = 0;
            for (int turn = 0; turn < 4; turn++) {
                t[l] = turn;
                barrier(CLK_LOCAL_MEM_FENCE);
                sum += t[3 - l];
                barrier(turn == 1 ? CLK_GLOBAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE); }
            out[get_global_id(0)] = sum; }"""
        self.assertEqual(self.failing_turns(source, 5), [(4, 2)])
        source = """kernel void k(global int* out) { local int t[4];
            int l = get_local_id(0), sum = 0;
            if (l != 2) t[l] = l;
            barrier(CLK_LOCAL_MEM_FENCE);
            for (int turn = 0; turn < 8; turn++)
                sum += t[turn % 4];
            out[get_global_id(0)] = sum; }"""
        self.assertEqual(self.failing_turns(source, 5, "races"), [(6, 2)])
        self.assertEqual(self.failing_turns(source, 5), [(6, 2), (6, 6)])

    def test_who_failed(self):
        self.write(
            "f.cl",
            """kernel void k(global int* a, global int* out) { local int t[8], hits;
            int x = get_global_id(0) - 3, y = get_global_id(1) - 1, l = x % 4 + y % 2 * 4;
            assert(x > 0 && x < 39 && y < 5);
            if (y < 2 || x % 4 > 0) t[l] = 1;
            if (l == 0) hits = 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            if (l != 1) atomic_inc(&hits);
            out[y * 40 + x] = t[l] + (x == 7 && y == 3 ? hits : 0);
            if (x == 39) a[0] = y; }""",
        )
        launch = ["run", "f.cl", "-g", "40,6", "-l", "4,2", "--offset", "3,1", "--check", "all"]
        launch += ["-a", "a=zeros[1]", "-a", "out=zeros[240]", "--who-failed"]
        for line, *tests in (
            (3, lambda x, y: x in (0, 39) or y == 5),
            (4,),
            (7, lambda x, y: x // 4 == 1 and y // 2 == 1 and (x, y) not in ((5, 2), (7, 3))),
            (8, lambda x, y: y >= 2 and x % 4 == 0, lambda x, y: (x, y) == (7, 3)),
            (9, lambda x, y: x == 39),
        ):
            self.assertEqual(
                failing_items(self.report(*launch, line)),
                [[n for n in range(240) if fails(n % 40, n // 40)] for fails in tests],
            )
        refusal = self.report(*launch, "other.h:3")["findings"][-1]
        self.assertIn("`other.h` is neither the source", refusal["message"])
        self.assertIn(
            "assertion in 50 of 240 work-items [step 1, k]\n"
            "  x 3, 42; y 1 to 5\n  x 3 to 42; y 6\n",
            clyde(*launch, 3, "-d", DEVICE, cwd=self.folder).stdout,
        )

    def test_what_builtins_store_is_shown(self):
        self.write(
            "b.cl",
            """kernel void k(global int* a, global half* h, write_only image2d_t picture) {
            ushort bits[2] = {0, 0};
            atomic_add(a, INT_MAX); atomic_inc(a); atomic_sub(a + 1, 3); atomic_dec(a + 1);
            atomic_max(a + 1, -2); atomic_min((global uint*)a + 1, 7); atomic_xor(a + 1, 2);
            atomic_and(a + 1, 6); atomic_or(a + 1, 9); atomic_cmpxchg(a + 1, 0, 1);
            atomic_cmpxchg(a + 1, 13, 1); atomic_xchg((global float*)a + 2, 0.5f);
            vstorea_half2_rtz((float2)(2049, -1), 1, h); vstore_half(1.0f, 1, (half*)bits);
            a[3] = bits[1];
            write_imagef(picture, (int2)(0), (float4)(0.25f)); }""",
        )
        document = self.assert_clean(
            self.report("trace", "b.cl", "-g", "1", "-a", "a=zeros[4]", "--item", "0")
        )
        values = [value for entry in document["trace"] for value in entry["values"].items()]
        self.assertEqual(
            values[1:],
            [("a[0]", 2**31 - 1), ("a[0]", -(2**31))]
            + [("a[1]", value) for value in (-3, -4, -2, 7, 5, 4, 13, 13, 1)]
            + [("a[2]", 0.5), ("h[2]", [2048, -1]), ("bits[1]", 1), ("a[3]", 0x3C00)]
            + [("picture[(int2)(0)]", [0.25] * 4)],
        )

    @unittest.skipUnless(DEVICE == "cpu", "a hang could lock a GPU up")
    @needs_long_loops
    def test_a_hang_is_traced_up_to_where_it_shows(self):
        # Work-item 0 hangs at once; 5 first has a long loop, which must not be cut short for that.
        self.write(
            "h.cl",
            """kernel void k(global int* a) { int i = get_global_id(0), sum = 0;
            for (int turn = 0; turn < 1000 * i; turn++) sum++;
            uint gap = i % 5 == 0 ? 2 : 0;
            while (gap > 0) { gap = (gap + 1) / 2; atomic_inc(a); }
            a[1 + i] = sum; }""",
        )
        launch = ["trace", "h.cl", "-g", "8", "-l", "4", "-a", "a=zeros[9]", "--timeout", "0.5"]
        document = self.report(*launch, "--item", "5")
        self.assertEqual([(f["kind"], f["line"]) for f in document["findings"]], [("timeout", 4)])
        trace = document["trace"]
        self.assertEqual([e["values"]["sum"] for e in trace if "sum" in e["values"]][-1], 5000)
        self.assertEqual((trace[-1]["line"], trace[-1]["fails"]), (4, True))
        trace = self.report(*launch, "--item", "6")["trace"]
        self.assertEqual(trace[-1]["values"], {"a[7]": 6000})

    def test_two_paths_part(self):
        for other, line in ((7, 8), (2, 10)):
            document = self.report("trace", *LAUNCH, "--item", "1", "--versus", other)
            self.assertEqual(document["paths_part_after"]["line"], line)
        self.assertIsNone(
            self.report("trace", *LAUNCH, "--item", "0", "--versus", "6")["paths_part_after"]
        )

    @needs_long_loops
    def test_a_long_trace_moves_to_a_line(self):
        self.write(
            "l.cl",
            "kernel void k(global int* a) {\nint s = 0;\nwhile (s < 600000)\ns++;\n"
            "assert(s < 0); }",
        )
        launch = ["trace", "l.cl", "-g", "1", "--item", "0"]
        document = self.report(*launch, "--from", "1200003")
        self.assertEqual(
            [(e["line"], e["fails"]) for e in document["trace"]], [(3, False), (5, True)]
        )
        self.assertFalse(document["trace_is_whole"])
        self.assertEqual(
            self.report(*launch, "--around", "5")["trace"][-3]["values"], {"s": 600000}
        )

    def test_a_line_may_come_with_its_column(self):
        launch = ["trace", *LAUNCH, "--item", "7", "--around"]
        self.assert_clean(self.report(*launch, "k.cl:9:9"))
        self.assertIn("never comes", self.report(*launch, "k.cl:10:5")["findings"][0]["message"])
        self.assert_refused(self.report(*launch, "9:total"), "[FILE:]LINE")

    def probe(self, text, *flags):
        return self.assert_clean(self.report("run", *LAUNCH, "--probe", text, *flags))["probes"][
            text
        ]

    def test_probes(self):
        totals = [assigned(i, 3, "total") for i in range(8)]
        self.assertEqual(self.probe("12:total"), [each[-1] if each else None for each in totals])
        self.assertEqual(
            self.probe("12:total", "--visit", "3"),
            [each[2] if len(each) > 2 else None for each in totals],
        )
        self.assertEqual(
            self.probe("h.h:4:*counter", "--visit", "first"),
            [each[0] if each else None for each in totals],
        )
        self.assertEqual(self.probe("9:i > 3 ? TWICE(i) : 0"), [None] * 7 + [14])
        self.assertEqual(
            self.probe("10:a"), [i % 3 - 1 if i % 3 and i < 7 else None for i in range(8)]
        )
        self.assertEqual(self.probe("15:dot.at"), [[8, 7], None] * 4)
        for text, cause in (
            ("12:total++", "side effect"),
            ("12:bump(&total, 1)", "side effect"),
            ("12:atomic_inc(out)", "side effect"),
            ("5:dot", "undeclared|overload|reference"),
            ("2:n", "no statement"),
            ("5:i); out[0] = (1", "not one expression"),
            ("18:own", "no number"),
        ):
            self.assertRegex(
                self.assert_refused(self.report("run", *LAUNCH, "--probe", text))["message"], cause
            )

    def test_a_probe_that_fails_has_no_value(self):
        for text, values, flags in (
            ("5:12 / (i - 2)", [-6, -12, None, 12, 6, 4, 3, 2], []),
            ("7:tile[i % 4 + 2]", [4, 6, None, None, 12, 14, None, None], []),
            ("12:6 / b", [None] * 8, ["--visit", "first"]),
        ):
            document = self.report("run", *LAUNCH, "--probe", text, *flags)
            self.assertEqual((document["status"], document["probes"][text]), ("ok", values))
            self.assertRegex(document["findings"][0]["message"], "has no value in [14] work-item")
        self.assertEqual(self.probe("12:6 / b"), [6 if i % 3 and i < 7 else None for i in range(8)])

    def test_who_wrote(self):
        def writers(*words):
            found = self.report("run", *words)["writers"]
            return [
                (w["line"], [sample["global_id"][:2] for sample in w["samples"]]) for w in found
            ]

        self.assertEqual(writers(*LAUNCH, "--who-wrote", "dots[3]"), [(19, [[3, 0]])])
        self.assertEqual(writers(*LAUNCH, "--who-wrote", "out[7]"), [])
        self.write(
            "w.cl",
            """kernel void k(global int* a, write_only image2d_t picture) {
            int2 at = (int2)(get_global_id(0), get_global_id(1));
            atomic_inc(a + at.x);
            if (at.y == 1) vstore2(at, at.x, a);
            write_imagef(picture, at.yx, (float4)(1)); }""",
        )
        launch = ["w.cl", "-g", "2,2", "-a", "a=zeros[4]", "--who-wrote"]
        self.assertEqual(writers(*launch, "a[1]"), [(3, [[1, 0], [1, 1]]), (4, [[0, 1]])])
        self.assertEqual(writers(*launch, "picture[1]"), [(5, [[0, 1]])])

    def test_coverage(self):
        lines = [
            e for e in self.report("run", *LAUNCH, "--coverage")["coverage"] if e["file"] == "k.cl"
        ]
        reached = [{line for line, _ in path_of(i)} for i in range(8)]
        for entry in lines:
            self.assertEqual(
                entry["work_items"], sum(entry["line"] in each for each in reached), entry
            )
        self.assertEqual([e["line"] for e in lines if e["diverges"]], [8, 10, 14])
        lines = self.report("run", *LAUNCH, "-a", "n=4", "--coverage")["coverage"]
        self.assertEqual([e["line"] for e in lines if e["diverges"]], [10, 14])

    def test_every_checked_kernel_can_be_traced_and_counted(self):
        for path in sorted((ROOT / "tests/checks").glob("[abdn]*/*.cl")):
            if path.parent.name in ("build", "deep") or path.stem == "assembly":
                continue
            if not suits_driver(path) or excuse_for(path) is not None:
                continue
            # It takes more than five minutes to compile this one's trace.
            if (DRIVER, path.stem) == ("rusticl", "moving_pointers"):
                continue
            with self.subTest(path.name):
                flags = [w for _, _, text in comments(path, "run") for w in shlex.split(text)]
                results = dict(text.split(" = ") for _, _, text in comments(path, "result"))
                flags += [word for name in results for word in ("--print", name)]
                document = self.report("trace", path, *flags, "--item", "0", "--coverage")
                self.assertEqual(
                    [
                        f["message"]
                        for f in document["findings"]
                        if f["kind"] in ("launch", "input")
                    ],
                    [],
                )
                self.assertEqual(
                    document["buffers"], {n: json.loads(v) for n, v in results.items()}
                )
