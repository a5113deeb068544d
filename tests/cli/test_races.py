"""The race check and the deep check, where a kernel with its findings is not enough."""

import os
import re
import unittest
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from random_races import GROUP, ITEMS, SIZE, Kernel
from support import AS_A_GPU, DEVICE, WITH_NARROW_ATOMICS, FolderTest, clyde, failing_items, report

SEEDS = range(*map(int, os.environ.get("CLYDE_SEEDS", "0:2").split(":")))
OCLGRIND = "/usr/lib/oclgrind/liboclgrind-rt-icd.so"
only_on_pocl = unittest.skipUnless(DEVICE == "cpu", "needs PoCL's settings, or Oclgrind")


def pairs_in(document):
    return {
        tuple(sorted((finding["line"], note["line"])))
        for finding in document["findings"]
        for note in finding["related"]
        if "races with" in note["message"]
    }


class RandomRaces(FolderTest):
    def write_launch(self, seed, count=12):
        """Returns the kernels, each with the number of lines above it."""
        lines, launch, kernels = [], 'source = "k.cl"\noptions = "-w"\n', []
        for n in range(count):
            kernels.append((Kernel(f"{seed}.{n}", f"k{n}"), len(lines)))
            lines += kernels[-1][0].lines
            launch += f'[[step]]\nkernel = "k{n}"\nglobal = {ITEMS}\nlocal = {GROUP}\n'
            launch += f'args = {{ g = "zeros[{SIZE}]", out = "zeros[{ITEMS}]" }}\n'
        self.write("k.cl", "\n".join(lines))
        self.write("k.toml", launch)
        return kernels

    def test_every_pair_of_lines_is_the_models(self):
        outcomes = set()
        for seed in SEEDS:
            kernels = self.write_launch(seed)
            expected = {(a + top, b + top) for kernel, top in kernels for a, b in kernel.races()}
            outcomes |= {bool(kernel.races()) for kernel, _ in kernels}
            drivers = [([], env) for env in (None, AS_A_GPU, WITH_NARROW_ATOMICS)]
            for flags, env in [*drivers, (["--no-proofs"], None)]:
                with self.subTest(seed=seed, flags=flags, env=env):
                    document = self.report("run", "k.toml", "--check", "races", *flags, env=env)
                    self.assertEqual(pairs_in(document), expected)
                    self.assertTrue(all(f["related"] for f in document["findings"]))
                    self.assertEqual(document["unchecked"], [])
        self.assertEqual(outcomes, {False, True})

    def test_every_work_item_that_races_is_the_models(self):
        launch = ["-g", ITEMS, "-l", GROUP, "-a", f"g=zeros[{SIZE}]", "--options", "-w"]
        kernels = (Kernel(f"{SEEDS.start}.{n}", "k") for n in range(1000 * len(SEEDS)))
        racy = list(islice(filter(Kernel.races, kernels), 3 * len(SEEDS)))
        self.assertEqual(len(racy), 3 * len(SEEDS))
        for kernel in racy:
            # The line with the fewest, where a mark too many would show.
            line, items = min(kernel.racers().items(), key=lambda entry: len(entry[1]))
            source = "\n".join(kernel.lines)
            document = self.run_source(source, *launch, "--check", "races", "--who-failed", line)
            self.assertEqual(failing_items(document), [sorted(items)], source)

    @only_on_pocl
    def test_oclgrind_finds_no_race_that_the_model_does_not(self):
        for seed in SEEDS:
            kernels = self.write_launch(seed)
            env = {"OCL_ICD_VENDORS": OCLGRIND, "OCLGRIND_DATA_RACES": "1"}
            env |= {"OCLGRIND_UNIFORM_WRITES": "1", "OCLGRIND_LOG": str(self.folder / "log")}
            flags = ["-d", "oclgrind", "--ndebug", "--options", "-w -cl-opt-disable"]
            done = clyde("run", "k.toml", *flags, cwd=self.folder, env=env)
            self.assertEqual(done.returncode, 0, done.stderr)
            theirs = set(re.findall(r"Kernel: (k\d+)", (self.folder / "log").read_text()))
            racy = {f"k{n}" for n, (kernel, _) in enumerate(kernels) if kernel.races()}
            self.assertEqual(theirs, racy, seed)


class LargeShadows(FolderTest):
    def test_full_local_memory_moves_the_shadow(self):
        devices = report("devices")["devices"]
        device = next(d for d in devices if d["type"] == DEVICE or DEVICE == "pocl")
        count = (device["properties"]["CL_DEVICE_LOCAL_MEM_SIZE"] - 1024) // 4
        source = """kernel void k(local int* t, int n, global int* out) {
            if (get_local_id(0) == 0) t[n - 1] = 1;
            if (get_group_id(0) == 2) out[get_global_id(0)] = t[n - 1];
            out[get_global_id(0)] = t[5]; }"""
        flags = ["--check", "races", "-g", "12", "-l", "4"]
        document = self.run_source(source, *flags, t=f"local[{count}]", n=count)
        self.assertEqual((pairs_in(document), document["unchecked"]), ({(2, 3)}, []))
        self.assertEqual([f["kind"] for f in document["findings"]], ["data-race", "uninitialized"])

    @only_on_pocl
    def test_a_huge_buffer_is_checked_in_several_passes(self):
        # With 1 GiB, PoCL allows 256 MiB in one piece: half of this buffer's shadow.
        self.write(
            "k.cl",
            """kernel void k(global char* a, int n) {
            if (get_global_id(0) < 2) a[3] = get_global_id(0);
            if (get_global_id(0) > 1) a[n - 1]++; }""",
        )
        flags = ["--check", "races", "-g", "4", "-a", "n=1 << 26", "-a", "a=zeros[n]"]
        flags += ["--who-failed", "3"]
        document = self.report("run", "k.cl", *flags, env={"POCL_MEMORY_LIMIT": "1"})
        self.assertEqual(failing_items(document), [[2, 3]])
        self.assertEqual((pairs_in(document), document["unchecked"]), ({(2, 2), (3, 3)}, []))


class Reporting(FolderTest):
    source = """kernel void k(global int* a, int n) {
        int i = get_global_id(0);
        a[(i + n) % 4] = i;
        a[4] = n; }"""

    def test_groups_that_are_alike_report_what_each_of_them_would(self):
        source = """kernel void k(global int* out) {
            local int t[2][4];
            int x = get_local_id(0), y = get_local_id(1);
            if (x != y + 1) t[y][x] = 1;
            barrier(CLK_LOCAL_MEM_FENCE);
            out[get_group_id(1) * 1000 + get_group_id(0) * 8 + y * 4 + x] = t[y][x]; }"""
        flags = ["--check", "races", "-g", "28,10", "-l", "4,2", "--offset", "3,5"]
        every, text = self.rewritten(source, *flags, "--no-proofs", out="zeros[5000]")
        self.assertNotIn("__CLYDE_FIRST_GROUP", text)
        self.assertEqual(every["findings"][0]["count"], 70)
        # PoCL is never given the split body otherwise, since its optimiser spoils it.
        split = {"CLYDE_DRIVER_TRAITS": "dislikesConditionalBarriers=0"}
        for env, more in (None, []), (split, ["--options", "-cl-opt-disable"]):
            first, text = self.rewritten(source, *flags, *more, env=env, out="zeros[5000]")
            self.assertIn("__CLYDE_FIRST_GROUP", text)
            self.assertEqual(first["findings"], every["findings"])
        self.assertIn("__CLYDE_FOR_EITHER_GROUP", text)

    def test_steps_and_repeats_are_ordered_and_equal_stores_only_warn(self):
        self.write("k.cl", self.source)
        step = '[[step]]\nglobal = 4\nrepeat = 2\nargs = {{ a = "a", n = {} }}\n'
        self.write(
            "k.toml", 'source = "k.cl"\nbuffers.a = "zeros[5]"\n' + step.format(0) + step.format(1)
        )
        document = self.report("run", "k.toml", "--check", "races")
        races = [f for f in document["findings"] if f["kind"] == "data-race"]
        found = [(f["line"], f["severity"], f["step"]) for f in races]
        self.assertEqual(
            (document["status"], found), ("ok", [(4, "warning", 1), (4, "warning", 2)])
        )

    def test_the_launch_file_silences_and_the_report_counts(self):
        self.write("k.cl", self.source)
        launch = 'source = "k.cl"\nchecks = "all"\n[[step]]\nglobal = 8\n'
        self.write("k.toml", launch + '[[ignore]]\nkind = "data-race"\nline = 3\n')
        document = self.report("run", "k.toml", "--save-launch", "again.toml")
        self.assertEqual(
            ([f["line"] for f in document["findings"]], document["silenced"]), ([4], 1)
        )
        self.assertIn("Silenced: 1 finding", clyde("run", "again.toml", cwd=self.folder).stdout)

    @only_on_pocl
    def test_oclgrinds_reports_arrive_on_a_busy_machine(self):
        self.write("k.cl", "kernel void k(global int* a) { int v; if (a[1]) v = 1; a[0] = v; }")
        flags = ["run", "k.cl", "--check", "deep", "-g", "1", "-a", "a=zeros[2]"]
        with ThreadPoolExecutor(6) as pool:
            documents = list(pool.map(lambda _: self.report(*flags), range(12)))
        kinds = [[finding["kind"] for finding in d["findings"]] for d in documents]
        self.assertEqual(kinds, [["uninitialized"]] * 12)

    def test_a_missing_oclgrind_is_named(self):
        self.write("k.cl", self.source)
        document = self.report("run", "k.cl", "--check", "deep", env={"CLYDE_OCLGRIND": "none.so"})
        self.assert_refused(document, "apt install oclgrind")
