"""The checks for barriers, unset values and overflow: against models, and across a launch."""

import json
import os
import unittest

import random_barriers
import random_overflow
import random_unset
from support import DRIVER, FolderTest, argument_flags, clyde, failing_items, needs_long_loops

SEEDS = range(*map(int, os.environ.get("CLYDE_SEEDS", "0:2").split(":")))
KERNELS_IN_A_LAUNCH = 8
needs_oclgrind = unittest.skipIf(DRIVER != "pocl3", "Oclgrind's answer is the same everywhere")


class AgainstModels(FolderTest):
    def write_launch(self, model, lines, make, arguments):
        """One step for each kernel, since one build of many is far quicker than many builds."""
        kernels, launch = [], 'source = "k.cl"\noptions = "-w"\n'
        for i in range(KERNELS_IN_A_LAUNCH):
            kernels.append(make(i, len(lines) + 1))
            lines += kernels[-1].lines
            launch += f'[[step]]\nkernel = "k{i}"\nglobal = {model.ITEMS}\nlocal = {model.GROUP}\n'
            launch += "".join(f"args.{name} = {json.dumps(v)}\n" for name, v in arguments.items())
        self.write("k.cl", "\n".join(lines))
        self.write("k.toml", launch)
        return kernels

    def counts(self, document, kind):
        self.assertEqual(document["unchecked"], [])
        self.assertEqual([f for f in document["findings"] if f["kind"] != kind], [])
        return {f["line"]: f["count"] for f in document["findings"]}

    def steps_that_oclgrind_faults(self, kind):
        findings = self.report("run", "k.toml", "--check", "deep")["findings"]
        return {f["step"] - 1 for f in findings if (f["kind"], f["severity"]) == (kind, "error")}

    def barrier_kernels(self, seed):
        return self.write_launch(
            random_barriers,
            [],
            lambda i, line: random_barriers.Kernel(f"{seed}.{i}", f"k{i}", line),
            {"in": "iota[12]", "out": "zeros[12]"},
        )

    def unset_kernels(self, seed, has_buffer):
        return self.write_launch(
            random_unset,
            list(random_unset.PRELUDE),
            lambda i, line: random_unset.Kernel(f"{seed}.{i}", f"k{i}", line, has_buffer),
            {"in": "iota[8]", "g": "unset[16]", "out": "zeros[8]"},
        )

    def test_barriers(self):
        names = ["out"] + [f"out_{i + 1}" for i in range(1, KERNELS_IN_A_LAUNCH)]
        for seed in SEEDS:
            with self.subTest(seed=seed):
                outcomes = [kernel.outcome() for kernel in self.barrier_kernels(seed)]
                document = self.report("run", "k.toml", *(f"--print={name}" for name in names))
                missed = {line: n for each, _, _ in outcomes for line, n in each.items()}
                self.assertEqual(self.counts(document, "barrier-divergence"), missed)
                outputs = [document["buffers"][name] for name in names]
                self.assertEqual(outputs, [output for _, output, _ in outcomes])

    def test_unset_values(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                kernels = self.unset_kernels(seed, has_buffer=True)
                faults = {line: n for kernel in kernels for line, n in kernel.faults().items()}
                document = self.report("run", "k.toml", "--check", "uninit")
                self.assertEqual(self.counts(document, "uninitialized"), faults)

    def test_overflow(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                kernel = random_overflow.Kernel(seed)
                arguments = {f"{name}s": str(values) for name, values in kernel.data.items()}
                flags = ["-g", random_overflow.ITEMS, "--check", "overflow", "--options=-w"]
                document = self.run_source("\n".join(kernel.lines), *flags, **arguments)
                self.assertEqual(self.counts(document, "overflow"), kernel.faults)

    @needs_oclgrind
    def test_oclgrind_finds_the_barriers_whose_order_differs(self):
        """It does not tell one turn of a loop from another, as the specification does."""
        outcomes = [kernel.outcome() for kernel in self.barrier_kernels(SEEDS[0])]
        self.assertTrue(all(missed for missed, _, shows_in_order in outcomes if shows_in_order))
        found = self.steps_that_oclgrind_faults("barrier-divergence")
        self.assertEqual(found, {i for i, outcome in enumerate(outcomes) if outcome[2]})
        self.assertTrue(0 < len(found) < len(outcomes))

    @needs_oclgrind
    def test_oclgrind_finds_the_same_kernels_unset(self):
        kernels = self.unset_kernels(SEEDS[0], has_buffer=False)
        found = self.steps_that_oclgrind_faults("uninitialized")
        self.assertEqual(found, {i for i, kernel in enumerate(kernels) if kernel.faults()})
        self.assertTrue(0 < len(found) < len(kernels))


STEPS = """
kernel void produce(global int* to) { if (get_global_id(0) != 2) to[get_global_id(0)] = 1; }
kernel void relay(global int* from, global int* to) { int i = get_global_id(0); to[i] = from[i]; }
kernel void consume(global int* from) { from[get_global_id(0)] *= 2; }
kernel void paint(write_only image2d_t to) { write_imagef(to, (int2)(get_global_id(0), 0), 1.0f); }
kernel void look(read_only image2d_t from, sampler_t how, global float* to) {
    to[get_global_id(0)] = 2 * read_imagef(from, how, (float2)(get_global_id(0) + 0.5f, -3)).x; }
"""
TILE = """kernel void k(global int* out, int n) { local int t[{size}]; int l = get_local_id(0);
    if (get_global_id(0) >= n) return;
    if (l != 1) t[l] = l;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = t[3 - l] + 1; }"""


class AcrossALaunch(FolderTest):
    def run_steps(self, buffers, *steps, flags=()):
        self.write("k.cl", STEPS)
        text = f'source = "k.cl"\nchecks = ["uninit"]\nbuffers = {{ {buffers} }}\n'
        for kernel, size, arguments in steps:
            text += f'[[step]]\nkernel = "{kernel}"\nglobal = {size}\nargs = {{ {arguments} }}\n'
        self.write("k.toml", text)
        return self.report("run", "k.toml", *flags)

    def test_an_unset_buffer_is_followed_from_step_to_step(self):
        steps = [
            ("produce", 4, 'to = "a"'),
            ("relay", 4, 'from = "a", to = "b"'),
            ("consume", 4, 'from = "b"'),
        ]
        for flags in ([], ["--repeat", "2"]):
            document = self.run_steps('a = "unset[4]", b = "zeros[4]"', *steps, flags=flags)
            (finding,) = document["findings"]
            self.assertEqual((finding["line"], finding["step"], finding["count"]), (4, 3, 1))
            self.assertEqual(finding["samples"][0]["global_id"], [2, 0, 0])
            self.assertIn("it comes from `a`", finding["message"])
        self.assert_clean(self.run_steps('a = "zeros[4]", b = "unset[4]"', *steps))

    def test_an_unset_image_is_followed_through_a_sampler(self):
        look = ("look", 4, 'from = "picture", how = "sampler(clamp_to_edge, nearest)"')
        picture = 'picture = "unset[2, 4]"'
        self.assert_clean(self.run_steps(picture, ("paint", 4, 'to = "picture"'), look))
        (finding,) = self.run_steps(picture, ("paint", 3, 'to = "picture"'), look)["findings"]
        self.assertIn("nothing has written pixel 3 of from", finding["message"])

    def run_tile(self, size, *flags, n=8):
        source = TILE.replace("{size}", str(size))
        return self.run_source(source, "-g", "8", "-l", "4", *flags, out="zeros[8]", n=n)

    @unittest.skipIf(DRIVER == "rusticl", "it counts a kernel's local variables twice")
    def test_full_local_memory_leaves_room_for_both_checks(self):
        used = self.run_tile(4)["device"]["id"]
        devices = self.report("devices")["devices"]
        (properties,) = (device["properties"] for device in devices if device["id"] == used)
        size = properties["CL_DEVICE_LOCAL_MEM_SIZE"] // 4 - (DRIVER != "pocl3") * 8
        document = self.run_tile(size, "--check", "uninit,barriers", n=7)
        found = [(f["kind"], f["count"]) for f in document["findings"]]
        self.assertEqual(found, [("barrier-divergence", 1), ("uninitialized", 3)])
        self.assertEqual(document["unchecked"], [])

    def test_all_that_failed_can_be_listed_and_traced(self):
        for line, items in ((4, [7]), (5, [2, 4, 6])):
            document = self.run_tile(4, "--check", "all", "--who-failed", line, n=7)
            self.assertEqual(failing_items(document), [items])
        flags = ["-g", "8", "-l", "4", "-a", "n=8", "--check", "all", "--item", "2"]
        trace = self.report("trace", "k.cl", *flags)["trace"]
        self.assertEqual([entry["line"] for entry in trace if entry["fails"]], [5])

    def test_a_trace_has_only_the_work_items_own_statements(self):
        source = """int twice(int x) { barrier(CLK_LOCAL_MEM_FENCE); return 2 * x; }
            kernel void k(global int* out) { int l = get_local_id(0);
            if (l < 2) {
                int doubled = twice(l);
                out[l] = doubled; }
            for (int turn = 0; turn < l; turn++)
                barrier(CLK_LOCAL_MEM_FENCE);
            out[l] += 10; }"""
        self.write("k.cl", source)
        flags = ["k.cl", "-g", "4", "-l", "4", "--print", "out", "--coverage"]
        for item, lines in ((1, [2, 3, 4, 1, 1, 5, 6, 7, 6, 8]), (2, [2, 3, 6, 7, 6, 7, 6, 8])):
            document = self.report("trace", *flags, "--item", item)
            self.assertEqual([entry["line"] for entry in document["trace"]], lines)
        self.assertEqual(document["buffers"]["out"], [10, 12, 10, 10])
        reached = {entry["line"]: entry["work_items"] for entry in document["coverage"]}
        self.assertEqual([reached[line] for line in (1, 4, 5, 7, 8)], [2, 2, 2, 3, 4])

    @needs_long_loops
    def test_what_is_proved_gets_no_check(self):
        sizes = ["-g", "8", "-l", "4", "--check", "barriers,overflow"]
        source = TILE.replace("{size}", "4")
        self.assertNotIn("__clyde_vote", self.rewritten(source, *sizes, n=8)[1])
        self.assertIn("__clyde_vote", self.rewritten(source, *sizes, n=7)[1])
        source = """typedef struct { int turns; } plan;
            kernel void k(global const int* counts, global int* out, plan given) {
            int i, sum; int2 both;
            for (i = get_local_id(0); i < 9; i += 4) out[get_global_id(0)] = i * 3;
            for (i = 0; i < counts[get_group_id(0)] && i < given.turns; i++)
                barrier(CLK_GLOBAL_MEM_FENCE);
            if (i > 2) sum = 1; else sum = 2;
            both.x = sum; both.y = -sum;
            out[get_global_id(0)] = both.x & both.y; }"""
        document, text = self.rewritten(source, *sizes[:-1], "barriers,uninit,overflow")
        self.assert_clean(document)
        self.assertNotIn("__clyde_claim", text)

    def test_overflow_is_a_warning_unless_it_is_named(self):
        source = "kernel void k(global int* a) { a[0] *= 3; }"
        self.write("k.cl", source)
        flags = ["-g", "1", *argument_flags({"a": "[1000000000]"}), "--save-launch", "k.toml"]
        for checks, severity in (("all", "warning"), ("all,overflow", "error")):
            given = self.report("run", "k.cl", *flags, "--check", checks)
            for document in (given, self.report("run", "k.toml")):
                self.assertEqual([f["severity"] for f in document["findings"]], [severity])

    def test_a_test_may_expect_unset_local_memory_at_its_read_or_at_its_use(self):
        source = "kernel void k(global int* a) { local int t[2];\nint x = t[1];\n*a = -x; }"
        self.write("k.cl", source)
        for line, status in ((2, 0), (3, 0), (1, 1)):
            expected = f'[[expect_finding]]\nkind = "uninitialized"\nline = {line}'
            self.write("k.toml", f'source = "k.cl"\nstep.global = 1\n{expected}')
            self.assertEqual(clyde("test", "k.toml", cwd=self.folder).returncode, status)
