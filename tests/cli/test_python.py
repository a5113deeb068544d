"""The Python package, on the built command line."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import unittest.mock

import numpy as np
from support import BUILD, DEVICE, ROOT, FolderTest, needs_debians_pocl, needs_times

sys.path.insert(0, str(ROOT / "python"))
import clyde  # noqa: E402

ADD = """kernel void add(global const float* a, global float* out, float k, int n) {
    int i = get_global_id(0);
    if (i <= n)
        out[i] = a[i] + k;
}"""


class Python(FolderTest):
    @classmethod
    def setUpClass(cls):
        os.environ["CLYDE_PROGRAM"] = str(BUILD / "clyde")

    def add(self, command=clyde.run, source=ADD, n=7, size=8, **options):
        args = {"a": np.arange(8, dtype=np.float32), "out": "zeros[8]", "k": 0.5, "n": n}
        args.update(options.pop("args", {}))
        return command(source, global_size=size, args=args, device=DEVICE, **options)

    def test_arrays_go_in_and_come_back(self):
        report = self.add(source=self.write("ä b.cl", ADD), checks="all", local_size=4)
        self.assertEqual((report.ok, report.findings), (True, []))
        self.assertIn("races", report.checks)
        np.testing.assert_array_equal(report.buffers["out"], np.arange(8) + 0.5)
        self.assertEqual(report.buffers["out"].dtype, np.float32)

    def test_a_result_outlasts_later_calls_and_no_input_is_changed(self):
        source = "kernel void k(global int* a) { a[get_global_id(0)] += 1; }"
        given = np.zeros((3, 4), np.int32)
        first = clyde.run(source, global_size=12, args={"a": given}, device=DEVICE).buffers["a"]
        first[0, 0] = 5
        second = clyde.run(source, global_size=12, args={"a": first}, device=DEVICE).buffers["a"]
        self.assertEqual(
            (given.sum(), first.sum(), second.sum(), second.shape), (0, 16, 28, (3, 4))
        )

    def test_a_launch_that_runs_again_starts_from_its_inputs_and_keeps_its_first_result(self):
        source = """kernel void k(global int* a, global int* sums, global int* flag) {
            int i = get_global_id(0);
            sums[i] += ++a[i];
            flag[0] = i;
            assert(a[i] != 7);
        }"""
        a = np.arange(1 << 16, dtype=np.int32)
        args = {"a": a, "sums": "zeros[gx]", "flag": "zeros[1]"}
        for _ in range(2):
            report = clyde.run(source, global_size=a.size, args=args, checks="all", device=DEVICE)
            self.assertEqual({f.kind for f in report.findings}, {"assertion", "data-race"})
            np.testing.assert_array_equal(report.buffers["a"], np.arange(1, a.size + 1))
            np.testing.assert_array_equal(report.buffers["sums"], a + 1)

    def test_any_layout_of_an_array_gives_the_same(self):
        values = np.arange(8, dtype=np.float32)
        for given in (
            values[::-1][::-1],
            np.repeat(values, 2)[::2],
            values.astype(">f8"),
            list(values),
        ):
            with self.subTest(repr(given)):
                out = self.add(args={"a": given}).buffers["out"]
                np.testing.assert_array_equal(out, values + 0.5)

    def test_each_call_sees_its_own_values_sizes_and_text(self):
        path = self.folder / "add.cl"
        for size, start, sign in (
            (8, 0, "+"),
            (8, 5, "+"),
            (8, 5, "-"),
            (300_000, 1, "-"),
            (8, 2, "-"),
        ):
            path.write_text(ADD.replace("+ k", f"{sign} k"))
            a = np.arange(size, dtype=np.float32) + start
            args = {"a": a, "out": np.ones(size, np.float32)}
            out = self.add(source=path, n=size - 1, size=size, args=args).buffers["out"]
            np.testing.assert_array_equal(out, a + float(f"{sign}0.5"))
        self.assertFalse(self.add(source=path, n=8, size=16).ok)

    def test_arrays_of_vectors_and_structs_and_images(self):
        source = """typedef struct { char id; float mass; } Body;
        kernel void k(global float3* p, global Body* b, read_only image2d_t in,
                      write_only image2d_t out) {
            int i = get_global_id(0);
            p[i] *= b[i].mass;
            b[i].id++;
            write_imagef(out, (int2)(i, 0), 2 * read_imagef(in, (int2)(i, 0)));
        }"""
        pixels = np.arange(8, dtype=np.float32).reshape(1, 2, 4)
        bodies = np.array([(2, 7), (3, 8)], [("mass", ">f8"), ("id", "i4")])
        args = {"p": np.ones((3, 2)).T, "b": bodies, "in": pixels, "out": 0 * pixels}
        made = clyde.run(source, global_size=2, args=args, device=DEVICE).buffers
        self.assertEqual(made["p"].tolist(), [[2, 2, 2], [3, 3, 3]])
        self.assertEqual(made["b"].tolist(), [(8, 2), (9, 3)])
        np.testing.assert_array_equal(made["out"], 2 * pixels)

    def test_scalars_vectors_and_structs(self):
        source = """typedef struct { float mass; int id; } Body;
        kernel void k(global float* out, float2 v, Body b, int yes, ulong big, float far) {
            out[0] = v.y; out[1] = b.mass + b.id; out[2] = yes; out[3] = big == ULONG_MAX;
            out[4] = far;
        }"""
        args = {"out": "zeros[5]", "v": (1, np.float32(2.5)), "b": {"mass": 0.25, "id": 7}}
        args.update(yes=True, big=np.uint64(2**64 - 1), far=-np.inf)
        out = clyde.run(source, global_size=1, args=args, device=DEVICE).buffers["out"]
        self.assertEqual(list(out), [2.5, 7.25, 1, 1, -np.inf])

    def test_a_finding_has_its_line_and_work_item(self):
        report = self.add(n=8, size=16)
        self.assertFalse(report.ok)
        found = {(f.kind, f.line, f.buffer, f.samples[0].global_id) for f in report.findings}
        self.assertEqual(found, {("out-of-bounds", 4, name, (8, 0, 0)) for name in ("a", "out")})
        self.assertIn("out[i] = a[i] + k;", repr(report))

    @needs_times
    def test_trace_profile_and_tune(self):
        trace = self.add(clyde.trace, item=3).trace
        self.assertEqual([step["values"].get("i") for step in trace if step["line"] == 2], [3])
        self.assertEqual(self.add(probes=["2:i * 2"]).json["probes"]["2:i * 2"][3], 6)
        self.assertIn("median_ms", self.add(clyde.profile, budget=0.1).profile)
        source = ADD.replace("+ k", "+ k * SCALE")
        results = self.add(clyde.tune, source, vary={"SCALE": [1, 2]}, local_size=4).results
        self.assertEqual({r["status"] for r in results}, {"ok", "wrong"})

    def test_bad_input_names_its_argument(self):
        for name, options in (
            ("`a`", {"args": {"a": np.array([None] * 8)}}),
            ("`a`", {"args": {"a": np.array(["text"] * 8)}}),
            ("`a` has no elements", {"args": {"a": np.zeros(0)}}),
            ("`a`", {"args": {"a": np.zeros(8, [("name", "U4")])}}),
            ("`k`", {"args": {"k": np.zeros(8)}}),
            ("`k`", {"args": {"k": object()}}),
            ("`n`", {"n": 1.5}),
            ("`n`", {"n": 2**40}),
            ("`nn`", {"args": {"nn": 1}}),
            ("`global_size`", {"size": 8.0}),
            ("`defines`", {"defines": ["A"]}),
            ("`source`", {"source": b"kernel"}),
            ("missing.cl", {"source": "missing.cl"}),
        ):
            with self.subTest(options), self.assertRaisesRegex(clyde.InputError, name):
                self.add(**options)
        self.assertRaisesRegex(TypeError, "`globals`", self.add, globals=8)
        self.assertRaisesRegex(
            clyde.BuildError, ":4:.*'kk'", self.add, source=ADD.replace("+ k", "+ kk")
        )
        self.assertRaises(clyde.LaunchError, self.add, local_size=4096 * 4096)
        self.assertTrue(self.add().ok)

    @needs_debians_pocl
    def test_a_crash_is_a_finding(self):
        source = "kernel void k(global int* a) { a[1L << 42] = 1; }"
        report = clyde.run(source, global_size=1, args={"a": "zeros[1]"}, debug=False)
        self.assertEqual([f.kind for f in report.findings], ["crash"])
        self.assertTrue(self.add().ok)

    @needs_debians_pocl
    def test_an_interrupt_ends_the_launch_and_the_next_call_works(self):
        source = "kernel void k(volatile global int* a) { while (!a[0]); }"
        threading.Timer(2, os.kill, (os.getpid(), signal.SIGINT)).start()
        with self.assertRaises(KeyboardInterrupt):
            clyde.run(source, global_size=1, args={"a": "zeros[1]"}, timeout=200)
        self.assertTrue(self.add().ok)

    def test_one_session_serves_many_calls_and_follows_the_folder(self):
        self.addCleanup(os.chdir, os.getcwd())
        with clyde.Session() as session, unittest.mock.patch(
            "subprocess.Popen", wraps=subprocess.Popen
        ) as started:
            for value in 1, 2:
                os.chdir(self.write(f"{value}/k.h", f"#define K {value}").parent)
                for _ in range(3):
                    source = '#include "k.h"\n' + ADD.replace("+ k", "+ K")
                    self.assertEqual(self.add(session.run, source).buffers["out"][0], value)
        self.assertEqual(started.call_count, 2)

    def test_a_forked_process_and_its_parent_each_get_their_own_results(self):
        def add_often(value):
            for _ in range(200):
                out = self.add(args={"a": np.full(8, value, np.float32)}).buffers["out"]
                self.assertEqual(out[0], value + 0.5)

        add_often(1)
        child = multiprocessing.get_context("fork").Process(target=add_often, args=(2,))
        child.start()
        self.addCleanup(child.kill)
        while child.is_alive():
            add_often(3)
        self.assertEqual(child.exitcode, 0)

    def test_a_notebook_shows_pictures_and_keeps_text_as_text(self):
        source = "kernel void k(global float* p) { p[get_global_id(0)] = 2; assert(p[0]<p[1]); }"
        args = {"p": "zeros[20, 30]"}
        html = clyde.run(source, global_size=2, args=args, device=DEVICE)._repr_html_()
        self.assertIn("p[0]&lt;p[1]", html)
        self.assertNotIn("<source>", html)
        self.assertRegex(html, '<img src="data:image/png;base64,.*from 0 .* to 2 ')

    @needs_debians_pocl
    def test_the_wheel_works_outside_the_project(self):
        for name in "pyproject.toml", "LICENSE", "python":
            subprocess.run(["cp", "-r", ROOT / name, self.folder], check=True)
        pip = [sys.executable, "-m", "pip", "-q", "wheel", "--no-index", "--no-deps"]
        subprocess.run([*pip, "--no-build-isolation", "."], cwd=self.folder, check=True)
        (wheel,) = self.folder.glob("*.whl")
        script = f"import clyde; print(clyde.run({ADD!r}, global_size=4).ok, clyde.__file__)"
        environment = {**os.environ, "PYTHONPATH": str(wheel), "PATH": f"{BUILD}:/usr/bin"}
        del environment["CLYDE_PROGRAM"]
        printed = subprocess.check_output(
            [sys.executable, "-c", script], env=environment, text=True
        )
        self.assertTrue(printed.startswith(f"True {wheel}"), printed)
