"""Captures real programs: one in C that links the loader, and PyOpenCL scripts that load it."""

import json
import shutil
import signal
import subprocess
import sys
import textwrap
import time
import unittest

from support import BUILD, DRIVER, ROOT, FolderTest, clyde

GUARDED = """kernel void k(global int* a, int n)
{
    int i = get_global_id(0);
    if (i < n) a[i] = TWICE(a[i]);
}
"""
SCRIPT_START = """import numpy as np, pyopencl as cl, os, sys, threading, warnings
warnings.simplefilter("ignore")
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
flags = cl.mem_flags
def build(text, options=""): return cl.Program(context, text).build(options)
def buffer(values, more=0): return cl.Buffer(context, flags.COPY_HOST_PTR | more, hostbuf=values)
def read(memory, like): cl.enqueue_copy(queue, like, memory); return like
ints = np.arange(256, dtype=np.int32)
ADD = "kernel void add(global int* a, int by) { a[get_global_id(0)] += by; }"
"""


class ProgramTest(FolderTest):
    def c_program(self, kernel, count=20, launches=1):
        self.write("k.cl", kernel)
        source = ROOT / "tests/cli/programs/small_host.c"
        subprocess.run(["cc", source, "-o", self.folder / "host", "-lOpenCL"], check=True)
        return ["./host", "k.cl", str(count), str(launches)]

    def script(self, text):
        self.write("host.py", SCRIPT_START + textwrap.dedent(text))
        return [sys.executable, "host.py"]

    def capture(self, program, *flags, status=0):
        done = clyde("capture", "-o", "out", *flags, "--", *program, cwd=self.folder)
        self.assertEqual(done.returncode, status, done.stderr)
        self.printed, self.said = done.stdout, done.stderr
        self.index = json.loads((self.folder / "out/capture.json").read_text())
        self.assertFalse((self.folder / "out/.journal").exists())
        return [
            (self.folder / "out" / e["file"]).read_text()
            for e in self.index["launches"]
            if e["file"]
        ]

    def assert_replays(self, count):
        """From another place, with all else gone."""
        for path in self.folder.iterdir():
            if path.name != "out":
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        (self.folder / "out").rename(self.folder / "moved ü")
        for file in (self.folder / "moved ü").glob("*.toml"):
            self.assertIn("[expect]", file.read_text())
        tests = self.assert_clean(self.report("test", "moved ü"))["tests"]
        self.assertEqual(len(tests), count)


class ReplaysWhatRan(ProgramTest):
    def test_access_flags_quotes_and_local_bytes(self):
        program = self.script(
            """
            text = '''kernel void k(global const int* in, global int* out, local int* room) {
                out[0] = in[1] + C; }'''
            out = cl.Buffer(context, flags.WRITE_ONLY, 4)
            build(text, ["-DC='n'"]).k(
                queue, (1,), None, buffer(ints, flags.READ_ONLY), out, cl.LocalMemory(10))
            print(read(out, ints[:1])[0])
            """
        )
        (launch,) = self.capture(program)
        self.assertEqual(self.printed, "111\n")
        self.assertRegex(launch, r'in = "@\S+ read_only", out = "\S+ write_only"')
        self.assertIn('"local[10 bytes]"', launch)
        self.assert_replays(1)

    def test_clyde_gives_an_image_only_the_access_that_it_needs(self):
        self.write("k.cl", "kernel void k(read_only image2d_t in, write_only image2d_t out) {}")
        command = [BUILD / "clyde", "run", "k.cl", "-g", "2,2", "--ndebug"]
        (launch,) = self.capture(command, "-k", "k")
        self.assertRegex(launch, r'in = "[^"]+ read_only", out = "[^"]+ write_only"')

    def test_the_options_of_the_last_build_that_succeeded(self):
        program = self.script(
            """
            text = "kernel void k(global int* a) { *a = N; }"
            program = cl._cl._Program(context, text)
            program._build(b"-DN=1", context.devices)
            kernel = cl.Kernel(program, "k")
            try:
                program._build(b"-DN=2", context.devices)
                print("built")
            except cl.Error:
                pass
            kernel(queue, (1,), None, buffer(ints))
            queue.finish()
            """
        )
        (launch,) = self.capture(program)
        self.assertIn("N = 2" if self.printed else "N = 1", launch)
        self.assert_replays(1)

    @unittest.skipIf(DRIVER == "rusticl", "it has no shared virtual memory")
    def test_an_argument_that_was_shared_memory(self):
        program = self.script(
            """
            add = build(ADD).add
            shared = cl.SVM(cl.csvm_empty(context, 256, np.int32))
            for memory in shared, buffer(ints):
                add(queue, (256,), None, memory, np.int32(1)).wait()
            """
        )
        self.assertEqual(len(self.capture(program)), 1)
        self.assertIn("shared virtual memory", self.index["launches"][0]["remark"])
        self.assert_replays(1)

    @unittest.skipUnless(DRIVER == "intel", "it needs program-scope variables")
    def test_program_scope_variables(self):
        program = self.script(
            """
            program = build('''global int total;
                kernel void add(global int* a) { total += a[2]; a[0] = total; }
                kernel void share(global int* a) { a[0] = 60 / total; }''', "-cl-std=CL2.0")
            for name in "add", "add", "share", "add", "add", "share":
                getattr(program, name)(queue, (1,), None, buffer(ints)).wait()
            """
        )
        launches = self.capture(program)
        self.assertEqual([text.count("[[step]]") for text in launches], [1, 2, 3, 4])
        self.assertIn("program-scope variables", self.index["launches"][-1]["remark"])
        self.assert_replays(4)


class CaptureTest(ProgramTest):
    def test_a_c_program_is_unchanged_and_replays_with_its_headers(self):
        self.write("inc/a.h", '#pragma once\n#include "../deep/a.h"\n#define ONE (TWO - 1)\n')
        self.write("deep/a.h", '#define TWO 2\n#include "../inc/a.h"\n')
        self.write("inc/never.h", "// Only another device includes this.\n")
        kernel = "#include NAME\n#ifdef OTHER\n#include <never.h>\n#endif\n" + GUARDED
        program = self.c_program(kernel.replace("a[i]);", "a[i]) + ONE;"), launches=5)
        launches = self.capture(program, status=31)
        self.assertEqual(self.printed, "last 639\n")
        self.assertEqual((len(launches), self.index["launch_counts"]), (3, {"k": 5}))
        self.assertIn("n = 20", launches[0])
        self.assertEqual(len(list(self.folder.glob("out/data/*"))), 4)
        self.assertEqual(len(list(self.folder.glob("out/programs/*/never.h"))), 1)
        self.assertIn(
            "holds a capture already",
            clyde("capture", "-o", "out", "--", "true", cwd=self.folder).stderr,
        )
        self.assert_replays(3)

    def test_a_wrong_replay_fails(self):
        self.capture(self.c_program(GUARDED))
        (source,) = self.folder.glob("out/programs/*/program.cl")
        source.write_text(source.read_text().replace("2 *", "3 *"))
        self.assertEqual([f["kind"] for f in self.report("test", "out")["findings"]], ["mismatch"])

    def test_a_sum_by_atomics_gets_a_tolerance(self):
        program = self.script(
            """
            text = '''kernel void sum(global const float* terms, global float* total) {
                for (uint old = 0, seen; (seen = atomic_cmpxchg((global uint*)total, old,
                         as_uint(as_float(old) + terms[get_global_id(0)]))) != old;)
                    old = seen; }'''
            terms = buffer(np.random.default_rng(1).random(1 << 16, "f4"))
            build(text).sum(queue, (1 << 16,), (16,), terms, buffer(np.zeros(1, "f4"))).wait()"""
        )
        (launch,) = self.capture(program)
        self.assertRegex(launch, r"total = \{.*atol = 3\.2.*rtol = ")
        self.assert_replays(1)

    def test_filters_and_the_size_limit(self):
        program = self.script(
            """
            program = build(ADD + ADD.replace("add", "also"))
            a = buffer(ints)
            for turn in range(6):
                program.add(queue, (256,), None, a, np.int32(1))
                program.also(queue, (256,), None, a, np.int32(1))
            print(read(a, ints)[0])"""
        )
        self.capture(program, "-k", "al*", "-k", "ad", "--launches", "2,5-")
        self.assertEqual(
            [(e["kernel"], e["number"]) for e in self.index["launches"]],
            [("also", n) for n in (2, 5, 6)],
        )
        self.assertIn("no kernel `ad`. Did you mean `add`?", self.said)
        shutil.rmtree(self.folder / "out")
        self.capture(program, "--max-size", "3K")
        self.assertEqual(self.printed, "12\n")
        self.assertEqual(sum(f.stat().st_size for f in self.folder.glob("out/data/*")), 3072)
        self.assertIn("size limit of 3 KiB", self.said)

    def test_every_kind_of_argument(self):
        launches = self.capture(
            self.script(
                '''
            program = build("""typedef struct { char c; float f; } S;
                kernel void values(global float3* out, S s, float2 v, ulong u,
                                   float odd, global int* none, local float4* t) {
                    t[get_local_id(0)] = s.f + s.c + v.y + u + (none == 0) + (as_uint(odd) & 255);
                    barrier(CLK_LOCAL_MEM_FENCE);
                    out[get_global_id(0) - 4] = t[0].xyz;
                }
                kernel void both(global int* a, global const int* b)
                { a[get_global_id(0)] += b[get_global_id(0)]; }
                kernel void flip(read_only image2d_t in, sampler_t s, write_only image2d_t out) {
                    int2 at = (int2)(get_global_id(0), get_global_id(1));
                    write_imagef(out, at, read_imagef(in, s, convert_float2(at) / 3.0f).wzyx);
                }""")
            s = np.array((3, 0.1), np.dtype([("c", "i1"), ("f", "f4")], align=True))
            program.values(queue, (4,), (2,), buffer(np.ones(17, "f4")), s,
                           np.float32([1, -0.0]), np.uint64(2**63 + 1),
                           np.uint32(0x7FC00007), None, cl.LocalMemory(32), global_offset=(4,))
            whole = buffer(np.arange(2048, dtype="i4"))
            hidden = buffer(ints, flags.HOST_NO_ACCESS)
            shared = cl.Buffer(context, flags.USE_HOST_PTR, hostbuf=ints)
            mapped, _ = cl.enqueue_map_buffer(queue, shared, cl.map_flags.WRITE, 0, (256,), "i4")
            mapped[:] = 7
            mapped.base.release(queue)
            program.both(queue, (256,), None, hidden, hidden)
            program.both(queue, (256,), None, whole.get_sub_region(4096, 1024), shared)
            program.both(queue, (256,), None, whole.get_sub_region(4096, 1024), whole)
            form = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.UNORM_INT8)
            pixels = np.arange(60, dtype="u1")
            source = cl.Image(context, flags.COPY_HOST_PTR, form, (5, 3), hostbuf=pixels)
            sampler = cl.Sampler(context, True, cl.addressing_mode.REPEAT, cl.filter_mode.LINEAR)
            program.flip(queue, (5, 3), None, source, sampler, cl.Image(context, 0, form, (5, 3)))
            queue.finish()'''
            )
        )
        for part in (
            's = "{c = 3, f = 0.1}"',
            "(1, -0)",
            "bytes(0700c07f)",
            '"null"',
            "local[2]",
            ":any_size",
            "offset = [4]",
        ):
            self.assertIn(part, launches[0])
        self.assertIn('b = "a"', launches[1])
        self.assertIn("overlapped", launches[3])
        self.assertIn("sampler(normalized, repeat, linear)", launches[4])
        self.assert_replays(5)

    def test_units_that_are_compiled_apart_and_linked(self):
        self.capture(
            self.script(
                """
            header = cl.Program(context, "typedef struct { int x; } Box; int scaled(Box b);")
            def unit(text, by):
                text = '#define OWN BY\\nstatic int own(void) { return OWN; }\\n' + text
                program = cl.Program(context, '#include "lib/box.h"\\n' + text)
                return program.compile(f"-DBY={by}", headers=[("lib/box.h", header)])
            program = cl.link_program(context, [
                unit("int scaled(Box b) { return b.x * own(); }", 3),
                unit("kernel void k(global int* a) { a[1] = scaled((Box){a[2]}) + own(); }", 100)])
            a = buffer(ints)
            program.k(queue, (1,), None, a)
            print(read(a, ints)[1])"""
            )
        )
        self.assertEqual(self.printed, "106\n")
        self.assert_replays(1)

    def test_a_launch_that_waits_for_an_event_set_later(self):
        self.capture(
            self.script(
                """
            add, a, gate = build(ADD).add, buffer(ints), cl.UserEvent(context)
            unordered = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
            other = cl.CommandQueue(context, properties=unordered)
            filled = cl.enqueue_fill_buffer(other, a, np.int32(5), 0, 1024, wait_for=[gate])
            first = add(queue, (256,), None, a, np.int32(1), wait_for=[filled])
            second = add(other, (256,), None, a, np.int32(10), wait_for=[first])
            gate.set_status(cl.command_execution_status.COMPLETE)
            second.wait()
            assert first.command_type == cl.command_type.NDRANGE_KERNEL
            assert first.profile.end > first.profile.start
            print(read(a, ints)[9])"""
            )
        )
        self.assertEqual(self.printed, "16\n")
        self.assert_replays(2)

    def test_threads_and_child_processes_are_counted_together(self):
        program = self.script(
            """
            program = build(ADD)
            def work(by):
                own, a, add = cl.CommandQueue(context), buffer(ints), cl.Kernel(program, "add")
                for _ in range(50): add(own, (256,), None, a, np.int32(by))
                own.finish()
            threads = [threading.Thread(target=work, args=(by,)) for by in range(1, 5)]
            for thread in threads: thread.start()
            for thread in threads: thread.join()"""
        )
        self.capture(["sh", "-c", '"$@" & "$@"; wait', "sh", *program], "--launches", "1-4,300-303")
        self.assertEqual(self.index["launch_counts"], {"add": 400})
        self.assert_replays(8)

    @unittest.skipIf(DRIVER == "rusticl", "it has no shared virtual memory")
    def test_what_cannot_be_replayed_is_listed_with_a_cure(self):
        program = self.script(
            """
            if len(sys.argv) > 1:
                binary = build(ADD.replace("add", "cached")).binaries[0]
                open("cache", "wb").write(binary)
                sys.exit()
            def load(binary): return cl.Program(context, context.devices, [binary]).build()
            load(open("cache", "rb").read()).cached(queue, (1,), None, buffer(ints), np.int32(1))
            load(build(ADD).binaries[0]).add(queue, (1,), None, buffer(ints), np.int32(1))
            shared = cl.SVM(cl.csvm_empty(context, 4, np.int32))
            build(ADD.replace("add", "svm")).svm(queue, (1,), None, shared, np.int32(1))
            queue.finish()"""
        )
        subprocess.run([*program, "fill the cache"], cwd=self.folder, check=True)
        self.capture(program)
        cached, own, shared = self.index["launches"]
        self.assertEqual([bool(e["file"]) for e in (cached, own, shared)], [False, True, False])
        self.assertIn("turn off the cache", cached["remark"])
        self.assertIn("shared virtual memory", shared["remark"])

    def test_the_launch_that_crashes_the_program_is_there(self):
        program = self.c_program(GUARDED.replace("a[i] =", "a[(long)n << 40] ="))
        (launch,) = self.capture(program, status=128 + signal.SIGSEGV)
        self.assertIn("never finished", launch)
        self.assertEqual(self.report("test", "out")["findings"][0]["kind"], "out-of-bounds")

    def test_a_program_that_is_told_to_end_leaves_its_launches(self):
        program = self.script(
            """
            build(ADD).add(queue, (1,), None, buffer(ints), np.int32(1)).wait()
            print(flush=True)
            threading.Event().wait()"""
        )
        command = [BUILD / "clyde", "capture", "-o", "out", "--", *program]
        with subprocess.Popen(
            command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as run:
            run.stdout.readline()
            time.sleep(0.1)
            run.terminate()
            self.assertEqual(run.wait(60), 128 + signal.SIGTERM)
        self.assert_replays(1)

    def test_a_program_without_opencl_and_mistakes(self):
        self.capture(["sh", "-c", 'echo "$1"; exit 3', "sh", "--json"], status=3)
        self.assertEqual(self.printed, "--json\n")
        self.assertIn("never started OpenCL", self.said)
        for words, part in (
            (["./absent"], "Put `--`"),
            (["--", "./absent"], "No such file"),
            (["--launches", "0", "--", "true"], "count from 1"),
            ([], "Name the program"),
        ):
            done = clyde("capture", "-o", "new", *words, cwd=self.folder)
            self.assertEqual(done.returncode, 2)
            self.assertIn(part, done.stderr)

    def test_the_stored_sample_still_replays(self):
        self.assert_clean(self.report("test", ROOT / "tests/formats/capture_format_1"))


class ReplayedCheckTest(ProgramTest):
    """With --device, which `report` gives."""

    def check(self, program, *flags):
        return self.report(
            "check", *flags, "--", *program, env={"XDG_CACHE_HOME": str(self.folder / ".cache")}
        )

    def test_a_correct_program_passes_and_leaves_nothing(self):
        document = self.assert_clean(
            self.check(self.c_program(GUARDED, launches=20), "--check", "all")
        )
        self.assertEqual(document["launches"], {"made": 20, "checked": 16, "left_out": 4})
        self.assertEqual(list(self.folder.glob(".cache/clyde/checks/*")), [])

    def test_faults_of_a_c_program_land_in_its_kernel_file(self):
        (finding,) = self.check(
            self.c_program(GUARDED.replace("< n) a[i] = TWICE(a[i])", "<= n) a[i] = 0"), launches=2)
        )["findings"]
        self.assertEqual(
            [finding[key] for key in ("kind", "file", "line", "count")],
            ["out-of-bounds", "k.cl", 4, 2],
        )
        self.assertEqual(
            self.report("run", finding["related"][-1]["file"])["findings"][0]["kind"],
            "out-of-bounds",
        )
        (finding,) = self.check(
            self.c_program(GUARDED.replace("a[i] = TWICE(a[i])", "a[1] += i")), "--check", "races"
        )["findings"]
        self.assertEqual(
            [finding[key] for key in ("kind", "file", "line")], ["data-race", "k.cl", 4]
        )

    def test_faults_of_a_script_point_at_its_own_lines(self):
        program = self.script(
            '''
            program = build("""kernel void over(global int* a) {
                a[get_global_id(0) + 1] = 1;
            }
            kernel void racy(global int* a) {
                a[0] += get_global_id(0);
            }""")
            program.over(queue, (256,), None, buffer(ints))
            program.racy(queue, (256,), None, buffer(ints))
            queue.finish()'''
        )
        findings = self.check(program, "--check", "all")["findings"]
        self.assertEqual(
            [(f["kind"], f["line"]) for f in findings], [("out-of-bounds", 2), ("data-race", 5)]
        )
        self.assertEqual(
            [(f["related"][-1]["file"], f["related"][-1]["line"]) for f in findings],
            [("host.py", 13), ("host.py", 16)],
        )

    def test_nothing_checked_is_no_success(self):
        self.assert_refused(self.check(["true"]), "Nothing was checked")
        self.assert_refused(self.check(["touch", "ran"], "--check", "bonds"), "bounds")
        self.assertFalse((self.folder / "ran").exists())
