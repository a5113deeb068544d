"""`clyde profile` and `clyde tune`. No test here depends on how long anything takes, but for
kernels that differ by a factor of hundreds."""

import csv
import json
import signal
import subprocess
import time
import unittest

from support import BUILD, DEVICE, DRIVER, ROOT, FolderTest, needs_times

QUICK = ["--repeat", "3"]
SLOW = """kernel void k(global float* a) {
    float x = a[get_global_id(0)];
    for (int i = 0; i < TURNS; i++) x = max(x, sin(x));
    a[get_global_id(0)] = x; }"""


def totals(counts):
    moved = {f"{way} {space}": n for way in ("read", "written") for space, n in counts[way].items()}
    return {key: n for key, n in {**moved, "flops": counts["flops"]}.items() if n}


@needs_times
class Profile(FolderTest):
    def profile(self, *words):
        home = {"XDG_DATA_HOME": str(self.folder)}
        return self.report("profile", *words, *QUICK, env=home)

    def counts(self, *words):
        return self.assert_clean(self.profile(*words))["profile"]["counts"]

    def test_a_fault_in_a_later_launch_is_the_kernels(self):
        # The mark lies past the buffer, so it is not reset between launches.
        mark = "kernel void k(global volatile int* a) { if (a[2] == 1234567) %s; a[2] = 1234567; }"
        for kind, fault in ("crash", "a[1L << 44] = 1"), ("timeout", "for (;;) a[0]++"):
            self.write("k.cl", mark % fault)
            flags = ["-d", "cpu", "-g", "1", "-a", "a=[1]", "--timeout", "1"]
            findings = self.profile("k.cl", *flags)["findings"]
            self.assertEqual([(f["kind"], f["line"]) for f in findings], [(kind, 1)])

    def test_counts_are_those_worked_out_by_hand(self):
        n = 256 * 256
        saxpy = {"read global": 8 * n, "written global": 4 * n, "flops": 2 * n}
        self.assertEqual(totals(self.counts(ROOT / "bench/saxpy.toml")), saxpy)
        # Each of 64 x 64 work-items loads two floats for each of 4 tiles, and adds 64 products.
        n = 64 * 64
        counts = self.counts(ROOT / "bench/matmul.toml")
        matmul = {"read global": 32 * n, "written global": 4 * n, "flops": 128 * n}
        self.assertEqual(totals(counts), {**matmul, "read local": 512 * n, "written local": 32 * n})
        by_line = {line["line"]: totals(line) for line in counts["lines"]}
        self.assertEqual(by_line[35], {"read local": 512 * n, "flops": 128 * n})

    def test_counts_follow_every_kind_of_control_flow(self):
        body = """
            int i = get_global_id(0);
            local float tile[4];
            event_t done = async_work_group_copy(tile, in, 4, 0);
            wait_group_events(1, &done);
            if (i == 7) return;
            float own[2] = {0, 0};
            for (int k = 0; k < i && in[k] >= 0; k++) {
                if (k == 2) continue; own[k % 2] += half_of(table[0]); }
            switch (i % 4) { case 0: out[i].x = 1;
                case 1: out[i].yz = i > 3 ? tile[0] : 2; break; default:; }
        }
        kernel void k(global const float* in, global float4* out) { inner(in, out); }"""
        head = """constant float table[1] = {1};
            float half_of(float x) { return x / 2; }
            kernel void inner(global const float* in, global float4* out) {"""
        # Items 0 to 6 make 21 turns, of which 4 are cut short. Two fill x, and four yz.
        expected = {"read global": 2 * 16 + 21 * 4, "written local": 2 * 16, "flops": 17 * 2}
        expected |= {"read constant": 68, "read private": 68, "written private": 68}
        expected |= {"written global": 2 * 4 + 4 * 8, "read local": 2 * 4}
        # With many branches, the counters no longer fit in private memory.
        for padding in ("", "if (get_work_dim() > 3) return;" * 70):
            self.write("k.cl", head + padding + body)
            counts = self.counts("k.cl", "-k", "inner", "-g", "8", "-l", "4")
            self.assertEqual(totals(counts), expected)

    def test_a_stride_is_seen_in_the_naive_transpose_only(self):
        launch = ROOT / "kernels/transpose.toml"
        (access,) = self.counts(launch, "-k", "naive")["strided"]
        self.assertEqual((access["access"], access["stride"]), ("out[x * n + y]", 1024))
        self.assertEqual(self.counts(launch, "-k", "tiled")["strided"], [])

    def test_the_timeline_the_resources_and_restored_inputs(self):
        self.write(
            "k.cl",
            "kernel void k(global int* a) { local int t[100]; t[a[0]] = 1;"
            " barrier(0); a[0] += t[a[1]]; }",
        )
        document = self.profile(
            "k.cl", "-g", "1", "-a", "a=[5, 5]", "--print", "a", "--save-code", "code"
        )
        profile = document["profile"]
        self.assertEqual((document["buffers"]["a"], len(profile["samples_ms"])), ([6, 5], 3))
        self.assertEqual([e["name"] for e in profile["timeline"]], ["upload a", "k", "download a"])
        self.assertLessEqual(profile["timeline"][1]["ended_ms"], profile["timeline"][2]["ended_ms"])
        self.assertGreaterEqual(profile["kernels"][0]["local_bytes"], 400)
        self.assertEqual(profile["kernels"][0]["registers"] is not None, DEVICE == "gpu")
        # Intel's binaries hold no code that can be shown.
        if DRIVER != "intel":
            code = (self.folder / "code").read_text()
            self.assertIn(".entry k" if DEVICE == "gpu" else "define ", code)

    def test_a_baseline_fails_a_slower_kernel(self):
        self.write("k.cl", SLOW)
        run = ["k.cl", "--times-only", "-g", "256"]
        self.write(
            "report.json",
            json.dumps(self.profile(*run, "-DTURNS=1", "--save-profile", "base.json", "--pin")),
        )
        for baseline in ("base.json", "report.json"):
            slow = self.profile(
                *run, "-DTURNS=20000", "--baseline", baseline, "--max-slowdown", "1.1"
            )
            self.assertEqual(
                (slow["status"], slow["findings"][0]["kind"]), ("findings", "mismatch")
            )
        self.assertGreater(self.profile(*run, "-DTURNS=20000")["profile"]["baseline"]["ratio"], 1.1)
        sample = ROOT / "tests/formats/profile_format_1.json"
        fast = self.profile(*run, "-DTURNS=1", "--baseline", sample, "--max-slowdown", "1.1")
        self.assertEqual((fast["status"], fast["findings"][0]["severity"]), ("ok", "warning"))
        self.assert_refused(self.profile(*run, "--baseline", "k.cl"), "is not a profile")


@needs_times
class Tune(FolderTest):
    def tune(self, *words):
        return self.report("tune", *words, env={"XDG_CACHE_HOME": str(self.folder)})

    @unittest.skipUnless(DEVICE == "cpu", "crashes and hangs")
    def test_wrong_hanging_crashing_and_broken_candidates_lose(self):
        self.write(
            "k.cl",
            """__attribute__((reqd_work_group_size(4, 1, 1)))
            kernel void k(global volatile float* a) {
            float x = a[get_global_id(0)];
            for (int i = 0; i < (WAY == 0 ? 9000 : WAY == 1 ? 20 : 0); i++) x = max(x, sin(x));
            while (WAY == 3 && a[0] >= 0) { }
            if (WAY == 4) a[1L << 44] = 0;
            char fits[WAY == 5 ? -1 : 1];
            if (WAY == 6) x += 0 * isfinite(a[get_global_id(0) + 1]);
            a[get_global_id(0)] = WAY == 2 ? 0 : x; }""",
        )
        document = self.tune(
            "k.cl", "--vary", "WAY=0,1,2,3,4,5,6", "--csv", "r.csv", "--save-launch", "best.toml"
        )
        outcomes = {r["defines"]["WAY"]: r["status"] for r in document["results"]}
        self.assertEqual(
            [outcomes[way] for way in range(7)], ["ok", "ok", "wrong"] + ["failed"] * 3 + ["wrong"]
        )
        self.assertEqual(
            (document["status"], document["results"][0]["defines"]), ("ok", {"WAY": 1})
        )
        self.assertIn("WAY = 1", (self.folder / "best.toml").read_text())
        with open(self.folder / "r.csv", newline="") as file:
            self.assertEqual(
                [row["status"] for row in csv.DictReader(file)], list(outcomes.values())
            )

    def test_constraints_and_sizes_that_depend_on_defines(self):
        self.write(
            "k.cl",
            "kernel void k(global int* a) { for (int i = 0; i < EACH; i++)"
            " a[get_global_id(0) * EACH + i] = 7; }",
        )
        self.write(
            "k.toml",
            """source = "k.cl"
            step = { global = ["16 / EACH"], args = { a = "zeros[16]" } }
            expect = { a = "fill(7)[16]" }
            tune = { vary = { EACH = [1, 2, 3] }, constraints = ["lx * EACH <= 5 && lx != 2"] }""",
        )
        results = self.tune("k.toml")["results"]
        found = {(r["defines"]["EACH"], *(r["local"] or [])): r["status"] for r in results}
        self.assertEqual(
            found, {(1,): "ok", (1, 1): "ok", (1, 4): "ok", (2, 1): "ok", (3, 1): "wrong"}
        )
        self.assert_refused(self.tune("k.toml", "--constraint", "EACG > 1"), "EACG")

    def test_a_large_space_keeps_to_its_budget_and_resumes(self):
        launch = ROOT / "kernels/tuned_multiply.toml"
        command = [BUILD / "clyde", "tune", launch, "-d", DEVICE, "--json", "--exhaustive"]
        with subprocess.Popen(
            ["env", f"XDG_CACHE_HOME={self.folder}", *command], stdout=subprocess.PIPE
        ) as process:
            while not any(
                len(json.loads(f.read_text())["rows"]) > 2
                for f in self.folder.rglob("tuning/*.json")
            ):
                self.assertIsNone(process.poll())
                time.sleep(0.05)
            process.send_signal(signal.SIGINT)
            stopped = json.loads(process.communicate()[0])["results"]
        resumed = self.tune(launch, "--budget", "0.001")["results"]
        self.assertCountEqual([r["defines"] for r in resumed], [r["defines"] for r in stopped])
        self.assertEqual(len(self.tune(launch, "--budget", "0.001", "--fresh")["results"]), 1)
