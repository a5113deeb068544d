"""Devices, builds, work sizes, guesses, printing and faults, through the command line."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

from support import BUILD, DEVICE, ROOT, FolderTest, clyde, needs_debians_pocl, report

POCL = "/etc/OpenCL/vendors/pocl.icd"
OCLGRIND = "/usr/lib/oclgrind/liboclgrind-rt-icd.so"
STORE = "kernel void k(global int* out) { out[get_global_id(0)] = VALUE; }"


class Devices(FolderTest):
    def test_pick_and_properties(self):
        device = next(d for d in report("devices")["devices"] if d["type"] == "cpu")
        self.assertGreater(device["properties"]["CL_DEVICE_GLOBAL_MEM_SIZE"], 0)
        self.assertEqual(clyde("devices", "--pick", "cpu").stdout.split(), device["id"].split(":"))

    def test_no_driver_names_the_package(self):
        self.write("k.cl", STORE)
        for words in (["devices"], ["run", "k.cl"]):
            document = self.report(*words, env={"OCL_ICD_VENDORS": str(self.folder)})
            self.assert_refused(document, "pocl-opencl-icd")

    def test_a_crashing_driver_is_named_and_the_others_work(self):
        self.write("a_broken.icd", str(BUILD / "libcrashing-driver.so"))
        shutil.copy(POCL, self.folder)
        self.write("k.cl", STORE)
        env = {"OCL_ICD_VENDORS": str(self.folder)}
        document = self.report("devices", env=env)
        self.assertIn("a_broken.icd crashed", document["findings"][0]["message"])
        self.assertEqual([device["id"] for device in document["devices"]], ["0:0"])
        self.assertEqual(self.report("run", "k.cl", "-DVALUE", env=env)["status"], "ok")

    @needs_debians_pocl
    def test_two_devices_are_compared_and_all_are_tested(self):
        env = {"POCL_DEVICES": "pthread basic"}
        self.write("k.cl", STORE)
        flags = ["run", "k.cl", "-g", "4096", "-d", "0:0", "--compare", "0:1"]
        self.assert_clean(self.report(*flags, "-D", "VALUE=7", env=env))
        # Each device has its own worker, and so its own addresses.
        (finding,) = self.report(*flags, "-D", "VALUE=(ulong)out >> 12", env=env)["findings"]
        self.assertEqual((finding["kind"], finding["count"]), ("mismatch", 4096))
        self.assertIn("but device 0:1 gives", finding["message"])
        tests = self.report("test", ROOT / "kernels/ids.toml", "-d", "all", env=env)["tests"]
        self.assertEqual([test["device"]["id"] for test in tests], ["0:0", "0:1"])

    def test_a_simulator_runs_only_when_asked(self):
        self.write("k.cl", STORE)
        env = {"OCL_ICD_VENDORS": OCLGRIND}
        self.assertIn("never the default", clyde("run", "k.cl", cwd=self.folder, env=env).stderr)
        self.assert_clean(self.report("run", "k.cl", "-DVALUE", "-d", "oclgrind", env=env))


class Building(FolderTest):
    def test_includes_and_defines_in_both_modes(self):
        self.write("my größe/v.h", "#pragma once\n#include <w.h>\n#define VALUE (W + EXTRA + LINE)")
        self.write("my größe/w.h", "\n\nenum { W = 100, LINE = __LINE__ };")
        self.write("src/k.cl", '#include "v.h"\n#include "v.h"\n' + STORE)
        for mode in ("--debug", "--ndebug"):
            flags = [mode, "-g", "1", "-I", "my größe", "-D", "EXTRA=2 * 10", "--print", "out"]
            document = self.assert_clean(self.report("run", "src/k.cl", *flags))
            self.assertEqual(document["buffers"]["out"], [123])

    def test_an_error_is_printed_as_a_compiler_would(self):
        self.write("k.cl", "kernel void k() {\n\tint größe = nope;\n}")
        done = clyde("build", "k.cl", "-d", DEVICE, cwd=self.folder)
        self.assertEqual(done.returncode, 2)
        expected = "k.cl:2:16: error: use of undeclared identifier 'nope'\n\tint größe = nope;\n"
        self.assertEqual(done.stderr, expected + "\t" + " " * 12 + "^\n")

    @needs_debians_pocl
    def test_an_error_that_only_the_driver_sees_is_at_the_users_line(self):
        # Clang 16 has this built-in, and the drivers' compilers do not.
        self.write("h.h", "\n\nfloat f(float x) { return __builtin_elementwise_canonicalize(x); }")
        self.write("k.cl", '// one\n#include "h.h"\nkernel void k(global float* a) { *a = f(*a); }')
        for mode in ("--debug", "--ndebug"):
            finding = self.assert_refused(self.report("run", "k.cl", mode), kind="build")
            self.assertEqual((finding["file"], finding["line"], finding["column"]), ("h.h", 3, 27))

    @needs_debians_pocl
    def test_what_clang_refuses_runs_unchecked_and_says_so(self):
        self.write("k.cl", "// One of PoCL's own names.\n" + STORE.replace("VALUE", "_cl_abs(-4)"))
        document = self.report("run", "k.cl", "-g", "1", "--print", "out", "-d", "cpu")
        self.assertEqual((document["checks"], document["buffers"]["out"]), ([], [4]))
        self.assertIn("All checks are off", document["findings"][-1]["message"])
        self.assertEqual(document["unchecked"][0]["line"], 2)

    def test_kernels_are_listed_and_chosen(self):
        self.write(
            "k.cl", "typedef float real;\nkernel void a(global real* x) {} kernel void b() {}"
        )
        self.assertEqual(
            self.report("build", "k.cl")["kernels"],
            [
                {"name": "a", "parameters": [{"name": "x", "type": "__global real *"}]},
                {"name": "b", "parameters": []},
            ],
        )
        self.assert_refused(self.report("run", "k.cl"), "Choose a or b")
        self.assert_refused(self.report("run", "k.cl", "-k", "aa"), "Did you mean `a`?")

    def test_errors_have_names(self):
        self.write("k.cl", STORE)
        document = self.report("run", "k.cl", "--options", "-cl-nonsense")
        self.assert_refused(document, "-cl-nonsense", "CL_", kind="build")

    def test_source_as_people_save_it(self):
        text = "// größe\r\nkernel void k() {\r\n  assert(0);\r\n}"
        for encoding in ("utf-8-sig", "utf-16", "latin-1"):
            (finding,) = self.run_source(text.encode(encoding), "-g", "1")["findings"]
            self.assertEqual((finding["line"], finding["column"]), (3, 3), encoding)
        self.assert_refused(self.run_source(b"\x7fELF\0\0\0\1"), "binary")
        self.assert_refused(self.run_source('#include "/dev/zero"'), "device", kind="build")

    def test_mistakes_in_the_command_line_are_json_too(self):
        self.assert_refused(self.report("run"), "FILE")
        self.assert_refused(self.report("run", "k.cl", "--check", "bonds"), "`bounds`")
        self.assert_refused(self.report("run", "absent.cl"), "absent.cl")


class Launching(FolderTest):
    def test_ids_in_three_dimensions(self):
        flags = ["-g", "4x2x2", "-l", "2,1,2", "--offset", "10,20,30", "--print", "out"]
        for kernel, last in [("global_ids", [13, 21, 31]), ("group_ids", [1, 1, 0])]:
            document = self.report("run", ROOT / "kernels/ids.cl", "-k", kernel, *flags)
            self.assertEqual(self.assert_clean(document)["buffers"]["out"][45:48], last)

    def test_required_and_impossible_sizes(self):
        source = "__attribute__((reqd_work_group_size(8, 1, 1))) " + STORE
        source = source.replace("VALUE", "get_local_size(0)")
        self.assertEqual(
            self.run_source(source, "-g", "16", "--print", "out")["buffers"]["out"][0], 8
        )
        self.assert_refused(self.run_source(source, "-g", "16", "-l", "4"), "reqd", kind="launch")
        self.assert_refused(self.run_source(source, "-g", "8", "-l", "0"), "is 0", kind="launch")
        too_much = self.run_source("kernel void k(local int* t) { *t = 1; }", t="local[1 << 28]")
        self.assert_refused(too_much, "local memory", kind="launch")

    def test_pasted_kernels_run_at_once(self):
        bodies = {
            "global const float* a, global float* c, int n": "if (X < n) c[X] = a[X];",
            "global const uchar* rgb, global uchar* grey, int width, int height": (
                "grey[Y * width + X] = rgb[3 * (Y * width + X) + 2] + height;"
            ),
            "global float* A, global float* B, global float* C, int M, int N, int K": (
                "for (int k = 0; k < K; k++) C[Y * N + X] += A[Y * K + k] * B[k * N + X];"
            ),
            "global const float* m, global const float* v, global float* y, uint n": (
                "for (uint j = 0; j < n; j++) y[X] += m[X * n + j] * v[j];"
            ),
            "global const int* index, global int* data, local int* scratch, int divisor": (
                "scratch[get_local_id(0)] = data[index[X]] / divisor / index[X];"
            ),
            "global float* in": "local float t[16][17]; t[get_local_id(1)][get_local_id(0)] = *in;",
            "read_only image2d_t src, write_only image2d_t dst, sampler_t s": (
                "write_imagef(dst, (int2)(X, Y), read_imagef(src, s, (int2)(X + 1, Y)));"
            ),
        }
        for parameters, body in bodies.items():
            with self.subTest(body):
                source = f"kernel void k({parameters}) {{ {body} }}"
                ids = ["-DX=get_global_id(0)", "-DY=get_global_id(1)"]
                (step,) = self.assert_clean(self.run_source(source, *ids))["steps"]
                self.assertEqual(len(step["global"]), 2 if "Y" in body or "(1)" in body else 1)
                self.assertTrue(all(argument["is_guess"] for argument in step["arguments"]))

    def test_sizes_use_the_sources_defines(self):
        source = "#define TILE (2 * HALF)\n#ifndef HALF\n#define HALF 3\n#endif\nkernel void k() {}"
        for flags, tile in (([], 6), (["-D", "HALF=4"], 8)):
            (step,) = self.run_source(source, "-g", "5 * TILE", "-l", "TILE", *flags)["steps"]
            self.assertEqual((step["global"], step["local"]), ([5 * tile], [tile]))

    def test_a_tile_too_small_for_the_drivers_group_points_to_the_local_size(self):
        source = "kernel void k() { local int tile[1]; tile[get_local_size(0)] = 1; }"
        for flags, is_named in (([], True), (["-l", "4"], False)):
            (finding,) = self.run_source(source, "-g", "64", *flags)["findings"]
            self.assertEqual("No local size was given" in (finding["advice"] or ""), is_named)

    def test_sizes_follow_what_is_given(self):
        source = """kernel void k(global float* a, int n) {
            if (get_global_id(0) < n) a[get_global_id(0)]++; }"""
        for flags, arguments, expected in [
            (["-l", "64"], {"n": 1000}, [1024]),
            ([], {"a": "iota[77]"}, [77]),
            (["-g", "n * 2"], {"n": 5, "a": "zeros[gx]"}, [10]),
        ]:
            document = self.assert_clean(self.run_source(source, *flags, **arguments))
            self.assertEqual(document["steps"][0]["global"], expected)
        self.assert_refused(self.run_source(source, "-g", "n", n="gx"), "depends on itself")
        self.assert_refused(self.run_source(source, n=2**31), "does not fit an int")
        self.assert_refused(self.run_source(source, nn=1), "Did you mean `n`?")

    def test_counts_are_exact_and_samples_are_the_first(self):
        source = (
            "kernel void k(int n) { for (int i = 0; i < 2; i++) assert(get_global_id(0) < n); }"
        )
        (finding,) = self.run_source(source, "-g", 6000, "-l", 8, n=1000)["findings"]
        self.assertEqual((finding["count"], finding["count_is_exact"]), (10000, True))
        self.assertEqual([s["global_id"][0] for s in finding["samples"]], list(range(1000, 1016)))
        self.assertEqual([finding["samples"][9][k][0] for k in ("local_id", "group_id")], [1, 126])
        noisy = source.replace("n); }", "n); assert(get_global_id(0) != 7); }")
        loud, quiet = self.run_source(noisy, "-g", 1 << 20, n=0)["findings"]
        self.assertEqual((loud["count_is_exact"], quiet["count"]), (False, 1))

    def test_ndebug_removes_assertions_unevaluated(self):
        source = (
            'kernel void k(global int* a) { assert(++*a < 0); PRINT("%d", ++*a);'
            'printf("real\\n");\n'
            "#ifdef NDEBUG\n*a += 10;\n#endif\n}"
        )
        flags = ["-g", "1", "--print", "a", "-a", "a=[0]"]
        for mode, printed, value in [
            (["--ndebug"], "real\n", 10),
            (["--check", "bounds", "--repeat", "3"], "k.cl:1: work-item 0: 1\nreal\n", 1),
        ]:
            document = self.assert_clean(self.run_source(source, *flags, *mode))
            self.assertEqual((document["printed"], document["buffers"]["a"]), (printed, [value]))

    def test_the_header_works_in_a_program_of_ones_own(self):
        shutil.copy(ROOT / "resources/device/clyde.h", self.folder)
        source = """#undef __CLYDE__
            #undef assert
            #undef assert_near
            #undef PRINT
            #include "clyde.h"
            kernel void k(int n, float2 v) {
                assert(n > 0); assert(n % 2 == 0 && "even"); assert(v > 0); assert(v > 1);
                assert_near(v.x, 1, 0.1f); assert_near(v, v + 1, 0.5f); PRINT("n is %d", n);
            }"""
        flags = ["-g", "1", "-a", "n=3", "-a", "v=(1, 2)"]
        printed = self.assert_clean(self.run_source(source, *flags))["printed"].splitlines()
        self.assertEqual(
            printed,
            [
                'k.cl:7: work-item (0, 0, 0): assertion failed: n % 2 == 0 && "even"',
                "k.cl:7: work-item (0, 0, 0): assertion failed: v > 1",
                "k.cl:8: work-item (0, 0, 0): assertion failed: v is within 0.5f of v + 1",
                "k.cl:8: work-item (0, 0, 0): n is 3",
            ],
        )
        self.assertEqual(self.run_source(source, *flags, "-DNDEBUG")["printed"], "")
        # The forms for a compiler that has no variadic macros.
        flags += ["--options=-cl-std=CL1.2 -w", "-D__NV_CL_C_VERSION=120"]
        again = self.run_source(source, *flags)["printed"].splitlines()
        self.assertEqual(again, [*printed[:3], "n is 3"])
        for text in source, source[source.index("kernel") :]:
            document = self.assert_clean(self.run_source(text, *flags, "--ndebug"))
            self.assertEqual(document["printed"], "")

    def test_a_kernel_that_needs_many_registers_runs_checked_at_the_largest_local_size(self):
        terms = "".join(f"float v{i} = a[pick[g] + {i}];" for i in range(44))
        mixing = "".join(f"v{i} = v{i} * v{(i + 1) % 44} + a[pick[g] + k];" for i in range(44))
        total = "+".join(f"v{i}" for i in range(44))
        source = f"""kernel void k(global float* a, global int* pick,
            global float* out, int turns) {{
            int g = get_global_id(0); {terms} for (int k = 0; k < turns; k++) {{ {mixing} }}
            out[g] = {total}; }}"""
        document = self.assert_clean(self.run_source(source, "-g", 2048, "-l", 1024, turns=2))
        self.assertEqual(document["checks"], ["assert", "bounds", "division", "barriers"])


class Faults(FolderTest):
    """Always on the CPU."""

    SPIN = "kernel void k(global volatile int* a) { while (*a == 0) ; }"

    def test_a_crash_and_a_timeout_exit_with_one(self):
        flags = ["-d", "cpu", "--ndebug", "--timeout", "0.5", "-g", "1", "-a", "a=[0]"]
        crash = self.run_source("kernel void k(global int* a) { a[1L << 44] = 1; }", *flags)
        for document, kind in [(crash, "crash"), (self.run_source(self.SPIN, *flags), "timeout")]:
            self.assertEqual(document["status"], "findings")
            self.assertEqual([(f["kind"], f["line"]) for f in document["findings"]], [(kind, 1)])

    def test_helpers_die_with_their_parent(self):
        self.write("k.cl", self.SPIN)
        command = [BUILD / "clyde", "run", "k.cl", "-d", "cpu", "-a", "a=[0]", "--timeout", "100"]
        with subprocess.Popen(command, cwd=self.folder) as process:
            children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
            while len(helpers := children.read_text().split()) < 2:
                time.sleep(0.05)
            time.sleep(2)
            os.kill(process.pid, signal.SIGKILL)

        def is_running(pid):
            try:
                return Path(f"/proc/{pid}/cmdline").read_text() != ""
            except OSError:
                return False

        for _ in range(600):
            if not any(map(is_running, helpers)):
                return
            time.sleep(0.1)
        self.fail("a helper is still running")

    def test_any_printed_bytes_leave_the_json_whole(self):
        self.write("k.cl", 'kernel void k() { printf("\\xff{\\""); }')
        done = clyde("run", "k.cl", "-g", "1", "-d", "cpu", "--json", cwd=self.folder)
        self.assertEqual(json.loads(done.stdout)["printed"], '\ufffd{"')
