"""`clyde profile -- PROGRAM`. CI runs these on every driver."""

import json
import subprocess

from checked_programs import ADD, CheckedProgramTest
from support import STATUSES, clyde, needs_times

SLOW = """kernel void slow(global int* a)
{
    for (int i = 0; i < 300; i++)
        a[get_global_id(0)] = a[(get_global_id(0) + i) % 4096] * 3 + 1;
}
"""
START = """
    cl_command_queue plain = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = build(SOURCE, "");
    cl_kernel add = kernel_of(program, "add"), slow = kernel_of(program, "slow");
    cl_mem a = unset(1 << 16);
    static int values[1 << 16];
    SET(add, 0, a); SET_INT(add, 1, 0); SET(slow, 0, a);
"""
WRITE = "MUST(clEnqueueWriteBuffer(plain, a, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));"
READ = "MUST(clEnqueueReadBuffer(plain, a, CL_TRUE, 0, 400, values, 0, NULL, NULL));"


class ProfileProgram(CheckedProgramTest):
    def profile(self, main, *flags):
        program = self.program(ADD + SLOW, START + main)
        done = clyde("profile", "--json", *flags, "--", *program, cwd=self.folder)
        document = json.loads(done.stdout)
        self.said = done.stderr
        self.assertEqual(document["status"], STATUSES[done.returncode], self.said)
        return document

    def advice(self, main):
        return {
            (each["kind"], self.host.splitlines()[each["line"] - 1].split("// ")[-1], each["count"])
            for each in self.profile(main)["program"]["advice"]
        }

    @needs_times
    def test_totals(self):
        program = self.profile(
            f"""{WRITE} {READ} {READ}
            for (int i = 0; i < 3; i++) MUST(TRY(plain, add, 8, 0, 0, NULL, NULL));
            MUST(TRY(plain, slow, 1 << 16, 0, 0, NULL, NULL));
            clFinish(plain); usleep(300000);
            MUST(clEnqueueCopyBuffer(plain, a, a, 0, 1000, 64, 0, NULL, NULL));
            clFinish(plain);"""
        )["program"]
        kernels = {each["name"]: each["launches"] for each in program["kernels"]}
        self.assertEqual(kernels, {"slow": 1, "add": 3})
        for totals in program["kernels"], program["transfers"]:
            self.assertEqual(totals, sorted(totals, key=lambda each: -each["total_ms"]))
        self.assertEqual(
            {each["direction"]: (each["count"], each["bytes"]) for each in program["transfers"]},
            {
                "host-to-device": (1, 1 << 18),
                "device-to-host": (2, 800),
                "device-to-device": (1, 64),
            },
        )
        waits = {each["call"]: each["count"] for each in program["waits"]}
        self.assertEqual(
            waits, {"clFinish": 2, "clEnqueueWriteBuffer": 1, "clEnqueueReadBuffer": 2}
        )
        (device,) = program["devices"]
        on_device = sum(each["total_ms"] for each in program["kernels"] + program["transfers"])
        self.assertAlmostEqual(device["busy_ms"], on_device, delta=on_device / 20)
        self.assertGreater(device["idle_between_commands_ms"], 290)
        self.assertGreater(program["wall_ms"], program["build_ms"] + 300 + device["busy_ms"] / 2)
        self.assertGreater(program["build_ms"], 0)

    @needs_times
    def test_the_program_sees_no_profiling(self):
        self.profile(
            r"""
            const cl_queue_properties zero[] = {CL_QUEUE_PROPERTIES, 0, 0};
            cl_command_queue queues[] = {
                queue, plain, clCreateCommandQueueWithProperties(context, device, NULL, NULL),
                clCreateCommandQueueWithProperties(context, device, zero, NULL)};
            for (int i = 0; i < 4; i++) {
                cl_ulong flags = 9, list[8] = {0}, time; size_t size = 0; cl_event event;
                MUST(clGetCommandQueueInfo(queues[i], CL_QUEUE_PROPERTIES, 8, &flags, NULL));
                clGetCommandQueueInfo(queues[i], CL_QUEUE_PROPERTIES_ARRAY, 64, list, &size);
                MUST(TRY(queues[i], add, 8, 0, 0, NULL, &event));
                MUST(clWaitForEvents(1, &event));
                status = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 8, &time, NULL);
                printf("> %lu %lu %zu %d\n", flags, list[1], size, status);
            }"""
        )
        alone = subprocess.run(["./host"], cwd=self.folder, capture_output=True, text=True).stdout
        self.assertEqual(
            [line for line in self.said.splitlines() if line[0] == ">"], alone.splitlines()
        )
        self.assertEqual(alone.count(" -7\n"), 3)

    def test_each_habit_gets_its_advice(self):
        advice = self.advice(
            f"""for (int i = 0; i < 12; i++) {{
                {WRITE} // upload
                MUST(TRY(plain, slow, 4096, 0, 0, NULL, NULL));
                MUST(clEnqueueReadBuffer(plain, a, CL_TRUE, 0, 4, &status, 0, NULL, NULL)); // read
            }}
            const char* text = SOURCE;
            program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
            MUST(clBuildProgram(program, 0, NULL, "", NULL, NULL)); // build
            for (int i = 0; i < 2000; i++)
                MUST(TRY(plain, add, 8, 0, 0, NULL, NULL)); // launch
            clFinish(plain);"""
        )
        self.assertEqual(
            advice,
            {
                ("repeated-upload", "upload", 11),
                ("wait-per-launch", "read", 12),
                ("repeated-build", "build", 1),
                ("tiny-launches", "launch", 2000),
            },
        )

    def test_a_program_without_them_gets_none(self):
        main = f"""for (int i = 0; i < 12; i++) {{
                values[777] = i; {WRITE}
                for (int turn = 0; turn < 4; turn++) MUST(TRY(plain, slow, 4096, 0, 0, NULL, NULL));
                MUST(clEnqueueReadBuffer(plain, a, CL_TRUE, 0, 4, &status, 0, NULL, NULL));
            }}
            build(SOURCE, "-DOTHER");"""
        self.assertEqual(self.advice(main), set())

    def test_the_timeline_has_rows_spans_and_arrows(self):
        self.profile(
            """cl_event first;
            MUST(TRY(plain, slow, 4096, 0, 0, NULL, &first));
            clFlush(plain);
            MUST(TRY(queue, add, 8, 0, 1, &first, NULL));
            clFinish(queue);""",
            "--timeline",
            "t.json",
        )
        events = json.loads((self.folder / "t.json").read_text())["traceEvents"]
        rows = {e["tid"]: e["args"]["name"]for e in events if e["ph"] == "M"}
        self.assertEqual(list(rows.values()), ["Main thread", "Queue 1", "Queue 2"])
        spans = {e["name"]: e for e in events if e["ph"] == "X"}
        self.assertEqual(
            [rows[spans[name]["tid"]] for name in ("add", "slow")], ["Queue 1", "Queue 2"]
        )
        self.assertGreaterEqual(spans["slow"]["ts"], spans["Enqueue slow"]["ts"])
        self.assertRegex(spans["slow"]["args"]["host"], r"host.c:\d+")

        def span_of(end):
            return next(
                name
                for name, e in spans.items()
                if e["tid"] == end["tid"] and e["ts"] <= end["ts"] <= e["ts"] + e["dur"]
            )

        ends = [[span_of(e) for e in events if e["ph"] == phase] for phase in "sf"]
        self.assertEqual(set(zip(*ends)), {("slow", "add"), ("add", "clFinish")})

    def test_a_crash_keeps_what_had_ended(self):
        document = self.profile("RUN(add, 8, 0); clFinish(queue); abort();")
        self.assertIn("crash", [finding["kind"] for finding in document["findings"]])
        self.assertEqual(document["program"]["kernels"][0]["launches"], 1)

    def test_mistakes_are_refused(self):
        for words, part in [
            (["--"], "Name the program"),
            (["--timeline", "t.json"], "Name the program"),
            (["--timeline", "no/such/t.json", "--", "touch", "ran"], "no/such"),
            (["--", "true"], "Nothing was timed"),
        ]:
            done = clyde("profile", "--json", *words, cwd=self.folder)
            self.assert_refused(json.loads(done.stdout), part)
        self.assertFalse((self.folder / "ran").exists())
