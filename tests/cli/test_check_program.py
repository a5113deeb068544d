"""What `clyde check` reports of a running program, and when."""

import json
import os
import shlex
import signal
import subprocess
import sys
import unittest
from xml.etree import ElementTree

from checked_programs import ADD, CheckedProgramTest
from support import BUILD, DEVICE, DRIVER, ROOT, clyde

# Launch 30 goes past the end, and so do all after it.
LATE = """
cl_kernel add = kernel_of(build(SOURCE, ""), "add");
cl_mem a = counting(29 * 8 + 4);
SET(add, 0, a);
cl_event event;
for (int turn = 0; turn < (argc > 1 ? atoi(argv[1]) : 30); turn++) {
    SET_INT(add, 1, turn * 8);
    MUST(TRY(queue, add, 8, 0, 0, NULL, NULL)); // late
}
"""
FINISH = "MUST(clFinish(queue));"
needs_cpu = unittest.skipIf(DEVICE != "cpu" or DRIVER == "rusticl", "it runs an endless kernel")


class Findings(CheckedProgramTest):
    def test_a_site_is_told_once_at_once_and_counted_to_the_end(self):
        run = self.start_check([*self.program(ADD, LATE + FINISH + "getchar();"), "40"])
        first = ""
        while "To open it" not in first:
            first += run.stderr.readline() or self.fail(first)
        self.assertIsNone(run.poll())
        self.assertRegex(first, r"(?s)k.cl:3:5: error: .*launch 30 of `add`: global 8.*first = 232")
        printed, rest = run.communicate("\n")
        self.assertEqual(rest, "")
        (finding,) = self.assert_all_checked(json.loads(printed), 40)["findings"]
        self.assertEqual((finding["count"], finding["count_is_exact"]), (84, True))
        self.assert_launched_at(finding, "// late")

    def test_its_command_captures_that_launch(self):
        (self.folder / "it's").mkdir()
        self.program(ADD, LATE + FINISH)
        (finding,) = self.check(["it's/../host"])["findings"]
        words = shlex.split(finding["command"])
        self.assertEqual((words[0], words[-3:]), ("clyde", ["--open", "--", "it's/../host"]))
        clyde(*words[1:], cwd=self.folder, env={"DISPLAY": "", "WAYLAND_DISPLAY": ""})
        (file,) = self.folder.glob("add-30/*.toml")
        self.assertEqual(self.report("run", file)["findings"][0]["message"], finding["message"])

    def test_they_survive_the_programs_end(self):
        waits = {
            "finish": FINISH,
            "read": "element(a, 0);",
            "wait": "clEnqueueReadBuffer(queue, a, 0, 0, 4, &status, 0, 0, &event);"
            "clWaitForEvents(1, &event);",
            "poll": "clEnqueueMarkerWithWaitList(queue, 0, 0, &event); clFlush(queue);"
            "do clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, 4, &status, 0);"
            "while (status);",
        }
        ends = ["_exit(3);", "abort();", "*(volatile int*)0 = 1;", "_exit(0);"]
        # The second is the way of a device whose memory the host cannot look at.
        for traits in "", "writesHostMemory=0,pinsHostBuffers=0":
            for (name, wait), end, status in zip(waits.items(), ends, [3, 134, 139, 0]):
                with self.subTest(name, traits=traits):
                    program = self.program(ADD, LATE + wait + end)
                    document = self.check(program, env={"CLYDE_DRIVER_TRAITS": traits})
                    self.assert_finds(
                        self.assert_all_checked(document, 30), ("out-of-bounds", 3, 30)
                    )
                    self.assertEqual(document["program_status"], status)

    def test_a_program_that_never_waits_and_one_that_is_interrupted(self):
        run = self.start_check(self.program(ADD, LATE + "clFlush(queue); pause();"))
        self.assertTrue(any("error: update of a[236]" in line for line in run.stderr))
        os.killpg(run.pid, signal.SIGINT)
        document = json.loads(run.communicate()[0])
        self.assertEqual((run.returncode, document["program_status"]), (1, 130))
        # Second, so that the driver has compiled the twin before.
        program = self.program(ADD, LATE + "clReleaseCommandQueue(queue);")
        self.assert_finds(self.check(program), ("out-of-bounds", 3, 30))

    def test_a_launch_that_never_ran_is_not_counted_as_checked(self):
        main = (
            LATE
            + FINISH
            + "event = clCreateUserEvent(context, 0); TRY(queue, add, 8, 0, 1, &event, 0);"
        )
        program = [*self.program(ADD, main + "_exit(0);"), "5"]
        document = self.check(program)
        self.assertEqual(document["launches"], {"made": 6, "checked": 5, "left_out": 1})
        self.assertIn("had not ended", document["unchecked"][0]["reason"])
        self.assertNotIn("No errors", document["summary"])
        self.assertEqual(
            (document["status"], self.check(program, "--strict")["status"]), ("ok", "findings")
        )

    def test_filters_a_kept_capture_and_a_replay(self):
        program = self.program(ADD, LATE + FINISH)
        document = self.assert_clean(self.check(program, "--strict", "--launches", "2-29"))
        self.assertEqual(document["launches"], {"made": 30, "checked": 28, "left_out": 2})
        self.assert_refused(self.check(program, "-k", "other"), "Nothing was checked")
        document = self.assert_all_checked(self.check(program, "-o", "first"), 30)
        self.assertEqual(
            (document["capture"], len(list(self.folder.glob("first/*.toml")))), ("first", 16)
        )
        for flags in ["-o", "live"], ["-o", "replayed", "-d", DEVICE]:
            document = self.check(program, "--launches", "29-", *flags)
            (finding,) = self.assert_finds(document, ("out-of-bounds", 3, 30))
            self.assertEqual(finding["related"][-1]["file"], f"{flags[1]}/002-add.toml")

    def test_each_caller_has_its_own_stack(self):
        program = self.program(
            ADD + ADD.replace("add", "also"),
            """
            cl_program program = build(SOURCE, "");
            cl_kernel add = kernel_of(program, "add"), also = kernel_of(program, "also");
            cl_mem a = counting(8);
            SET(add, 0, a); SET(also, 0, a);
            for (int turn = 0; turn < 3; turn++) {
                shift(add, turn / 2); // one
                shift(also, 0);
                shift(also, turn / 2); // two
            }"""
            + FINISH,
            "static void shift(cl_kernel k, int by) { SET_INT(k, 1, by); RUN(k, 8, 0); }",
        )
        one, two = self.assert_finds(
            self.check(program), ("out-of-bounds", 3, 3), ("out-of-bounds", 7, 6)
        )
        self.assert_launched_at(one, "// one")
        self.assert_launched_at(two, "// two")
        self.assertEqual([frame["function"] for frame in two["host"]], ["shift", "main"])

    def test_a_refused_launch_counts_unless_a_later_one_is_taken(self):
        main = LATE + "TRY(queue, add, 100, 7, 0, 0, 0); if (argc > 2) RUN(add, 8, 0);" + FINISH
        program = [*self.program(ADD, main), "1"]
        (finding,) = self.check(program)["findings"]
        self.assertEqual((finding["kind"], finding["kernel"], finding["launch"]), ("api", "add", 2))
        self.assertEqual(finding["fixes"][0]["global"], [100])
        self.assert_clean(self.check([*program, "again"]))

    def test_advice_for_an_element_of_another_size(self):
        program = self.program(
            "kernel void k(global float3* a, global long* b)\n"
            "{ int i = get_global_id(0); a[i] = 0; b[i] = 0; }",
            """
            cl_kernel k = kernel_of(build(SOURCE, ""), "k");
            cl_mem a = counting(3 * 64), b = counting(63);
            SET(k, 0, a); SET(k, 1, b);
            RUN(k, 64, 0);"""
            + FINISH,
        )
        vectors, numbers = (finding["advice"] for finding in self.check(program)["findings"])
        self.assertRegex(vectors, "64 times 12.*cl_float3")
        self.assertIn("252 bytes, which is no multiple of the 8", numbers)


class Twins(CheckedProgramTest):
    def test_changing_launches_take_few_builds_and_each_is_judged_by_its_own_facts(self):
        """Each of the sizes, scalars and buffers alone takes some launch out of bounds."""
        program = self.program(
            """\
            kernel void k(global int* a, global const int* b, int n, int shift, local int* room)
            {
                int i = get_global_id(0);
                room[get_local_id(0)] = 0;
                if (i < n)
                    a[i + shift] = 0;
                a[0] = b[get_group_id(0)];
            }""",
            r"""
            cl_kernel k = kernel_of(build(SOURCE, ""), "k");
            cl_mem all[] = {counting(48), counting(64), counting(128), counting(6), counting(16)};
            int lengths[] = {48, 64, 128, 6, 16}, wrong[3] = {0};
            int facts[] = {1, 4, 64, 0, 8, 64, 8, 0};
            int choices[][3] = {{0, 1, 2}, {3, 4, 4}, {-5, 64, 70}, {-1, 0, 3},
                                {4, 8, 16}, {32, 64, 96}, {4, 8, 16}, {0, 0, 5}};
            srand(atoi(argv[1]));
            for (int turn = 0; turn < 400; turn++) {
                size_t global = facts[5], local = facts[6], offset = facts[7];
                SET(k, 0, all[facts[0]]); SET(k, 1, all[facts[1]]);
                SET_INT(k, 2, facts[2]); SET_INT(k, 3, facts[3]);
                MUST(clSetKernelArg(k, 4, 4 * facts[4], NULL));
                MUST(clEnqueueNDRangeKernel(queue, k, 1, &offset, &global, &local, 0, 0, 0));
                for (int item = 0, i = offset; item < global; item++, i++) {
                    wrong[0] += item % local >= facts[4];
                    wrong[1] += i < facts[2] && (unsigned)(i + facts[3]) >= lengths[facts[0]];
                    wrong[2] += item / local >= lengths[facts[1]];
                }
                int which = rand() % 8;
                facts[which] = choices[which][rand() % 3];
            }
            printf("wrong %d %d %d\n", wrong[0], wrong[1], wrong[2]);"""
            + FINISH,
        )
        # Later runs start with the conditions that the earlier ones have left in the cache.
        for seed in range(6):
            document = self.assert_all_checked(self.check([*program, str(seed)]), 400)
            counts = {finding["line"]: finding["count"] for finding in document["findings"]}
            self.assertIn(f"wrong {counts[4]} {counts[6]} {counts[7]}\n", self.said)
            self.assertLessEqual(document["twins"], 4)

    def test_a_kernel_that_cannot_fail_needs_no_twin(self):
        document = self.assert_clean(self.check([*self.program(ADD, LATE + FINISH), "3"]))
        self.assertEqual(document["twins"], 1 if DRIVER == "rusticl" else 0)

    def test_a_build_past_its_limit_leaves_the_kernel_unchecked_and_says_so(self):
        program = self.program(ADD.replace("first +", "a[0] +"), LATE + "MUST(element(a, 0) == 0);")
        cache = {"XDG_CACHE_HOME": str(self.folder / "cache")}
        document = self.check([*program, "1"], "--build-timeout", "0.0001", env=cache)
        self.assert_refused(document, "Nothing was checked")
        self.assertIn("`add` runs unchecked, because its build", self.said)
        self.assertEqual(document["program_status"], 0)

    def test_a_damaged_cache_is_made_again(self):
        program = self.program(ADD, LATE + FINISH)
        cache = {"XDG_CACHE_HOME": str(self.folder / "cache")}
        for _ in range(2):
            document = self.check(program, "--build-timeout", "59", env=cache)
            self.assert_finds(document, ("out-of-bounds", 3, 30))
            files = [path for path in self.folder.glob("cache/clyde/programs/*") if path.is_file()]
            self.assertTrue(any(path.name.startswith("binary-") for path in files))
            for path in files:
                path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])

    @needs_cpu
    def test_a_kernel_that_hangs_is_named_with_its_loop(self):
        program = self.program(
            """\
            kernel void add(global int* a, int first)
            {
                for (uint i = 0; i != 5000; i++)
                    a[0]++;
                for (uchar i = 0; i < first + 32; i++)
                    a[1]++;
            }""",
            LATE + FINISH,
        )
        (finding,) = self.assert_finds(self.check(program, "--timeout", "0.5"), ("timeout", 5, 29))
        self.assertIn("does not end", finding["message"])
        self.assert_launched_at(finding, "// late")

    def test_the_older_assertions_in_buffers_are_found_by_a_replay(self):
        program = self.program(
            """\
            kernel void k(global int* a
            #ifndef NDEBUG
                , global ulong* line, global float* value
            #endif
            ) {
            #ifndef NDEBUG
                if (a[1] == 1) line[0] = __LINE__;
            #endif
            }""",
            """
            cl_kernel k = kernel_of(build(SOURCE, ""), "k");
            cl_mem all[] = {counting(4), counting(4), counting(1)};
            for (int i = 0; i < 3; i++) SET(k, i, all[i]);
            RUN(k, 1, 0);"""
            + FINISH,
        )
        self.assert_finds(self.assert_all_checked(self.check(program), 1), ("assertion", 7, 1))


class ForCi(CheckedProgramTest):
    def test_a_program_that_fails_is_no_plain_success(self):
        program = [*self.program(ADD, LATE + FINISH + "return 3;"), "5"]
        flags = ["--sarif", "out.sarif", "--junit", "out.xml"]
        done = clyde("check", *flags, "--", *program, cwd=self.folder)
        self.assertEqual(done.returncode, 0)
        self.assertNotIn("No errors", done.stdout)
        self.assertIn("the program ended with exit status 3", done.stdout)
        (invocation,) = json.loads((self.folder / "out.sarif").read_text())["runs"][0][
            "invocations"
        ]
        self.assertEqual((invocation["executionSuccessful"], invocation["exitCode"]), (False, 3))
        tests = ElementTree.parse(self.folder / "out.xml").iter("testcase")
        self.assertEqual([(t.get("name"), len(t)) for t in tests], [("./host 5", 1), ("add", 0)])
        self.assertEqual(self.check(program, "--strict")["status"], "findings")

    def test_a_baseline_survives_edits_elsewhere_and_excuses_nothing_new(self):
        def sarif():
            (run,) = json.loads((self.folder / "out.sarif").read_text())["runs"]
            return [(r["partialFingerprints"], r["suppressions"]) for r in run["results"]]

        program = self.program(ADD, LATE + FINISH)
        self.assert_clean(
            self.check(program, "--save-baseline", "known.json", "--sarif", "out.sarif")
        )
        before = sarif()
        self.assertEqual(before[0][1], [{"kind": "external"}])
        self.program(
            "// New.\n\n" + ADD.replace("    a[", "\ta [").replace("1;", "1; // Why."),
            LATE + FINISH,
        )
        for known in "known.json", ROOT / "tests/formats/baseline_format_1.json":
            document = self.assert_clean(
                self.check(program, "--baseline", known, "--sarif", "out.sarif")
            )
            self.assertEqual((len(document["baseline_findings"]), sarif()), (1, before))
            self.assertNotIn("error:", self.said)
        line = ADD.splitlines(keepends=True)[2]
        self.program(ADD.replace(line, line * 2), LATE + FINISH)
        self.assert_finds(self.check(program, "--baseline", "known.json"), ("out-of-bounds", 4, 30))
        done = clyde("check", "--baseline", "k.cl", "--", "touch", "ran", cwd=self.folder)
        self.assertIn("k.cl is no baseline", done.stderr)
        self.assertFalse((self.folder / "ran").exists())

    def test_pasted_source_has_the_same_path_in_every_run_and_finds_its_file(self):
        helper = "".join(f"int f{i}(int x) {{ return x + {i}; }}\n" for i in range(3))
        program = self.program("#define N 4\n" + helper + ADD, LATE + FINISH)
        (self.folder / "k.cl").unlink()
        places = []
        for cache in "one", "two":
            env = {"XDG_CACHE_HOME": str(self.folder / cache)}
            self.check(program, "--sarif", "out.sarif", env=env)
            (result,) = json.loads((self.folder / "out.sarif").read_text())["runs"][0]["results"]
            places.append(result["locations"])
        self.assertEqual(places[0], places[1])
        self.assertIn("+= 1", places[0][0]["physicalLocation"]["contextRegion"]["snippet"]["text"])
        self.write("a/b/c/d/e/part.cl", '#include "n.h"\n\n' + helper + "\n" + ADD + "// Unused.\n")
        (finding,) = self.check(program, "--source-root", "a")["findings"]
        self.assertEqual((finding["file"], finding["line"]), ("a/b/c/d/e/part.cl", 9))

    def test_ranks_give_one_report_whichever_starts_which(self):
        self.program(ADD, LATE + FINISH)
        # As mpirun starts them. No rank ends before both have begun.
        ranks = 'for r in 0 1; do PMIX_NAMESPACE=$PWD PMIX_RANK=$r "$@" & done; wait'
        rank = (
            "touch $PMIX_RANK; until [ -f 0 -a -f 1 ]; do sleep 0.1; done; exec ./host 3$PMIX_RANK"
        )
        launcher, program = ["sh", "-c", ranks, "sh"], ["sh", "-c", rank]
        check = [BUILD / "clyde", "check", "--json", "--"]
        for command in [*launcher, *check, *program], [*check, *launcher, *program]:
            done = subprocess.run(command, cwd=self.folder, capture_output=True, check=False)
            (finding,) = self.assert_all_checked(json.loads(done.stdout), 61)["findings"]
            self.assertEqual((finding["launch"], finding["count"]), (30, 16))


@unittest.skipIf(DEVICE != "cpu", "it needs PyOpenCL")
class InPython(CheckedProgramTest):
    def test_the_scripts_lines_a_packages_kernel_file_and_an_image(self):
        self.write(
            ".packages/filters/data/kernels/paint.cl",
            "kernel void paint(write_only image2d_t out)\n{\n"
            "    write_imagef(out, (int2)(get_global_id(0), get_global_id(1)), 1);\n}\n",
        )
        self.write(
            ".packages/filters/__init__.py",
            "import pathlib, pyopencl as cl\n"
            "def paint(queue, image, size):\n"
            "    text = (pathlib.Path(__file__).parent / 'data/kernels/paint.cl').read_text()\n"
            "    cl.Program(queue.context, '// Pasted.\\n' + text).build()"
            ".paint(queue, size, None, image)\n",
        )
        self.write(
            "host.py",
            "import filters, pyopencl as cl\n"
            "queue = cl.CommandQueue(cl.create_some_context(interactive=False))\n"
            "form = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)\n"
            "image = cl.Image(queue.context, cl.mem_flags.WRITE_ONLY, form, (4, 4))\n"
            "filters.paint(queue, image, (4, 4))\n"
            "filters.paint(queue, image, (4, 5))\n"
            "queue.finish()\n",
        )
        document = self.check([sys.executable, "host.py"], env={"PYTHONPATH": ".packages"})
        (finding,) = self.assert_finds(document, ("out-of-bounds", 3, 2))
        self.assertEqual(finding["file"], ".packages/filters/data/kernels/paint.cl")
        self.assertEqual(
            [(frame["function"], frame["file"], frame["line"]) for frame in finding["host"][-2:]],
            [("paint", ".packages/filters/__init__.py", 4), ("<module>", "host.py", 6)],
        )
