"""Builds and runs both exports, and compares their buffers with Clyde's own."""

import os
import subprocess
import sys

import numpy as np
from support import DEVICE, ROOT, FolderTest, clyde, needs_doubles
from test_frames import HEAT, HEAT_LAUNCH, heat_after


class ExportTest(FolderTest):
    def export(self, *launch, name="out"):
        """Both programs, in one folder."""
        for target in "cpp", "pyopencl":
            self.assertEqual(
                self.report("export", *launch, "--to", target, "-o", name)["status"], "ok"
            )
        return self.folder / name

    def build(self, folder):
        for command in [
            "-S",
            folder,
            "-B",
            folder / "build",
            "-G",
            "Ninja",
            "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror",
        ], ["--build", folder / "build"]:
            done = subprocess.run(["cmake", *command], capture_output=True, text=True)
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return [[folder / "build/run"], [sys.executable, folder / "run.py"]]

    def execute(self, command, *flags, status=0):
        done = subprocess.run([*command, *flags], capture_output=True, text=True, cwd=self.folder)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def assert_same_buffers(self, launch, commands, names):
        def saves(prefix):
            return [
                word
                for i, name in enumerate(names)
                for word in ("--save", f"{name}={prefix}{i}.bin")
            ]

        device = self.report("run", *launch, "--ndebug", *saves("own"))["device"]["id"]
        for command in commands:
            self.execute(command, "--device", device, "--ndebug", *saves("exported"))
            for i, name in enumerate(names):
                own, exported = (
                    np.fromfile(self.folder / f"{p}{i}.bin", "u1") for p in ("own", "exported")
                )
                self.assertTrue(np.array_equal(own, exported), (command, name))
                os.remove(self.folder / f"exported{i}.bin")

    def test_every_example(self):
        launches = sorted((ROOT / "kernels").glob("*.toml"))
        folders = [self.export(launch, name=launch.stem) for launch in launches]
        # All share one header, which takes most of the time to compile.
        compile = ["c++", "-std=c++20", "-Wall", "-Wextra", "-Werror"]
        shared = (folders[0] / "host.hpp").read_text()
        header = self.write("shared.hpp", shared.replace("#pragma once", ""))
        subprocess.run([*compile, header], check=True)
        for launch, folder in zip(launches, folders):
            with self.subTest(launch.name):
                self.assertEqual((folder / "host.hpp").read_text(), shared)
                (folder / "host.hpp").write_text("")
                subprocess.run(
                    [
                        *compile,
                        "-include",
                        header,
                        folder / "main.cpp",
                        "-o",
                        folder / "run",
                        "-lOpenCL",
                    ],
                    check=True,
                )
                # What these compute is undefined without the checks, which is their lesson.
                if not launch.stem.startswith("find_the_") or launch.stem == "find_the_nan":
                    names = (folder / "main.cpp").read_text().split("run.finish({")[1].split("}")[0]
                    commands = [[folder / "run"], [sys.executable, folder / "run.py"]]
                    self.assert_same_buffers([launch], commands, names.replace('"', "").split(", "))

    def test_frames_equal_numpy(self):
        self.write("k.cl", HEAT)
        self.write("k.toml", HEAT_LAUNCH)
        device = self.report("run", "k.toml", "--frames", 1)["device"]["id"]
        for command in self.build(self.export("k.toml")):
            self.execute(command, "--device", device, "--save", "a=a.bin")
            field = np.fromfile(self.folder / "a.bin", "f4")
            np.testing.assert_allclose(field, heat_after(500), rtol=1e-4)
            os.remove(self.folder / "a.bin")
        changing = self.report("export", "k.toml", "-g", "1+frame,1", "--to", "cpp", "-o", "other")
        self.assert_refused(changing, "same work sizes")

    @needs_doubles
    def test_odd_names_and_every_kind_of_argument(self):
        self.write(
            'in "c"/a b.h',
            '#include "../up.h"\ntypedef struct { char c; float3 v; int ids[2]; } S;',
        )
        self.write("up.h", "#define UP 2\n")
        self.write(
            "it's 100%s.cl",
            """#include "a b.h"
            kernel void k(global S* class, S s, long least, ulong most, float3 v, double d,
                          global int* none, local int* t, read_only image2d_t in, sampler_t how,
                          write_only image2d_t out) {
                int i = get_global_id(0) - 1;
                t[0] = sizeof(TEXT) + UP + (none == 0) + (least < 0) + (most > 5)
                       + isnan(v.x) + signbit(v.y);
                class[i].v += s.v + v.z + (float)d;
                class[i].ids[1] += t[0] + s.ids[1];
                write_imagef(out, (int2)(i, 0), read_imagef(in, how, (float2)(i / 3.0f, 0.4f)));
            }""",
        )
        self.write(
            "l.toml",
            r"""format = 1
            source = "it's 100%s.cl"
            include = ['in "c"']
            defines = { TEXT = '"a\\b */ ü??/ \"q\""' }
            [buffers]
            'x"); exit(7); #\' = "iota[4]"
            [[step]]
            kernel = "k"
            global = [4]
            local = [1]
            offset = [1]
            repeat = 2
            [step.args]
            class = 'x"); exit(7); #\'
            s = "{1, (2, 3, 4), [5, 6]}"
            least = "-9223372036854775808"
            most = "18446744073709551615"
            v = "(nan, -0.0, 1e20)"
            d = 3
            none = "null"
            t = "local[1]"
            in = "random(0, 1)[2, 3] as rgba unorm_int8"
            how = "sampler(normalized, repeat, linear)"
            out = "zeros[1, 4]" """,
        )
        commands = self.build(self.export("l.toml", name="my ü folder"))
        self.assert_same_buffers(["l.toml"], commands, ['x"); exit(7); #\\', "out"])

    def test_assertions_flags_and_errors(self):
        self.write(
            "k.cl",
            "kernel void k(global int* a) {\nint i = get_global_id(0);\n"
            "assert(i != 2);\na[i] = i;\n}",
        )
        folder = self.export("k.cl", "-g", "4")
        for command in self.build(folder):
            self.assertIn(
                "k.cl:3: work-item (2, 0, 0): assertion failed: i != 2", self.execute(command)
            )
            printed = self.execute(command, "--ndebug", "--print", "a").splitlines()[0]
            self.assertEqual(printed.strip("a: []"), "0 1 2 3")
            self.assertIn("no device 9:9", self.execute(command, "--device", "9:9", status=2))
            self.assertIn("no buffer b", self.execute(command, "--print", "b", status=2))
            kernel = self.write("out/kernel/k.cl", "kernel void k() { mistake; }")
            self.assertIn("mistake", self.execute(command, status=2))
            again = ["export", "k.cl", "-g", "4", "-d", DEVICE, "--to", "cpp", "-o", "out"]
            self.assertIn("add --force", clyde(*again, cwd=self.folder).stderr)
            self.assertIn("mistake", kernel.read_text())
            self.assertEqual(clyde(*again, "--force", cwd=self.folder).returncode, 0)
