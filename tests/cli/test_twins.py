"""`clyde check` inside a running program. CI runs these on every driver."""

import subprocess
import unittest

from checked_programs import ADD, CheckedProgramTest
from support import DEVICE, DRIVER, ROOT

CASES = ROOT / "tests/cases/programs"
needs_shared_memory = unittest.skipIf(DRIVER == "rusticl", "it has no shared virtual memory")


class Cases(CheckedProgramTest):
    def test_each_gives_its_finding_at_the_marked_line_and_its_twin_none(self):
        for path in sorted(CASES.glob("*.c")):
            text = path.read_text()
            for flags in ["-O0"], ["-O2"], ["-DFIXED"]:
                with self.subTest(path.name, flags=flags):
                    command = ["cc", "-g", *flags, path, "-o", self.folder / "host", "-lOpenCL"]
                    subprocess.run(command, check=True)
                    document = self.check(["./host"])
                    self.assertEqual(document["launches"]["left_out"], 0)
                    if flags == ["-DFIXED"]:
                        self.assert_clean(document)
                        continue
                    (finding,) = document["findings"]
                    self.assertIn(f"finds: {finding['kind']} ", text)
                    self.assertEqual(finding["launch"], document["launches"]["made"])
                    line = text[: text.index("FAULT")].count("\n") + 1
                    frame = finding["host"][0]
                    self.assertEqual(
                        (frame["function"], frame["file"], frame["line"]), ("main", str(path), line)
                    )
                    if path.stem == "struct_padding":
                        self.assertRegex(finding["advice"], "64 times 20.*`float mass` at 16")
                        self.assertNotIn("guard", finding["advice"])


class SeesNoDifference(CheckedProgramTest):
    def test_results_queries_events_and_error_codes(self):
        program = self.program(
            """
            kernel void k(global int* a, local int* room, int by)
            {
                room[get_local_id(0)] = a[a[get_global_id(0)] % 64] * 0 + by;
                barrier(CLK_LOCAL_MEM_FENCE);
                a[64 + get_global_id(0)] = room[7 - get_local_id(0)] + get_global_id(0);
            }""",
            r"""
            cl_program program = build(SOURCE, "");
            cl_kernel k = kernel_of(program, "k");
            cl_mem a = counting(128);
            SET(k, 0, a); SET_INT(k, 2, 5); MUST(clSetKernelArg(k, 1, 32, NULL));
            printf("> extra %d\n", clSetKernelArg(k, 3, sizeof a, &a));
            printf("> uneven %d\n", TRY(queue, k, 64, 7, 0, NULL, NULL));
            cl_event event, gate = clCreateUserEvent(context, NULL);
            MUST(TRY(queue, k, 64, 8, 1, &gate, &event));
            MUST(clSetEventCallback(event, CL_COMPLETE, note, NULL));
            MUST(clSetUserEventStatus(gate, CL_COMPLETE));
            MUST(clWaitForEvents(1, &event));
            while (!called) usleep(1000);
            cl_uint type, count; cl_command_queue owner; size_t limit; cl_ulong used, begun, ended;
            MUST(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, 4, &type, NULL));
            MUST(clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, 8, &owner, NULL));
            MUST(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, 8, &begun, NULL));
            MUST(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 8, &ended, NULL));
            MUST(clGetKernelInfo(k, CL_KERNEL_NUM_ARGS, 4, &count, NULL));
            MUST(clGetKernelWorkGroupInfo(k, device, CL_KERNEL_WORK_GROUP_SIZE, 8, &limit, NULL));
            MUST(clGetKernelWorkGroupInfo(k, device, CL_KERNEL_LOCAL_MEM_SIZE, 8, &used, NULL));
            printf("> %x %d %d %u %zu %lu %d\n", type, owner == queue, ended > begun, count, limit,
                   used, element(a, 100));""",
            "static volatile int called;\n"
            "static void note(cl_event event, cl_int state, void* data) { called = 1; }",
        )
        alone = subprocess.check_output(program, cwd=self.folder, text=True).splitlines()
        self.assertTrue(alone[-1].endswith(" 41"), alone)
        document = self.check(program, "--check", "all")
        self.assertEqual([line for line in self.said.splitlines() if line[:1] == ">"], alone)
        found = [(f["severity"], f["message"][:50]) for f in document["findings"]]
        self.assertEqual(found, [("warning", "`clSetKernelArg` failed with CL_INVALID_ARG_INDEX:")])
        self.assert_all_checked(document, 2)

    def test_twins_go_with_the_programs_own_objects(self):
        program = self.program(
            ADD.replace("first +", "a[0] * 0 + a[1] +"),
            r"""
            cl_program program = build(SOURCE, "");
            cl_kernel add = kernel_of(program, "add");
            cl_mem a = counting(64);
            SET(add, 0, a); SET_INT(add, 1, 0);
            MUST(clReleaseProgram(program));
            RUN(add, 1, 0);
            MUST(clFinish(queue));
            MUST(clSetContextDestructorCallback(context, note, NULL));
            clReleaseKernel(add); clReleaseMemObject(a); clReleaseCommandQueue(queue);
            clReleaseContext(context);
            for (int turn = 0; turn < 5000 && !called; turn++) usleep(1000);
            return !called;""",
            "static volatile int called;\n"
            "static void note(cl_context context, void* data) { called = 1; }",
        )
        if subprocess.run(program, cwd=self.folder, check=False).returncode != 0:
            self.skipTest("the driver does not tell when a context goes")
        self.assertEqual(self.assert_clean(self.check(program))["twins"], 1)


class Follows(CheckedProgramTest):
    def test_threads_queues_contexts_clones_and_sub_buffers(self):
        program = self.program(
            ADD,
            """
            pthread_t threads[4];
            for (long i = 0; i < 4; i++) pthread_create(&threads[i], NULL, work, (void*)i);
            for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);""",
            """
            static void* work(void* which) {
                cl_context own = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
                cl_command_queue queue =
                    clCreateCommandQueue(own, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
                queue = queue ? queue : clCreateCommandQueue(own, device, 0, NULL);
                const char* source = SOURCE;
                cl_program program = clCreateProgramWithSource(own, 1, &source, NULL, NULL);
                MUST(clBuildProgram(program, 0, NULL, "", NULL, NULL));
                int* values = aligned_alloc(4096, 16384);
                memset(values, 0, 16384);
                cl_mem whole = clCreateBuffer(own, CL_MEM_USE_HOST_PTR, 16384, values, NULL);
                cl_mem part = part_of(whole, 1024, 800);
                cl_kernel model = kernel_of(program, "add");
                SET(model, 0, part);
                cl_kernel add = clCloneKernel(model, NULL);
                for (int first = 0; first < 800; first += 8) {
                    SET_INT(add, 1, first);
                    int size = first == 792 && which == (void*)2 ? 11 : 8;
                    MUST(TRY(queue, add, size, 0, 0, NULL, NULL)); // here
                }
                MUST(clFinish(queue));
                int* seen = clEnqueueMapBuffer(queue, whole, 1, CL_MAP_READ, 0, 16384, 0, 0, 0, 0);
                MUST(seen[1823] != 1 || seen[1824] != 0);
                return NULL;
            }""",
        )
        document = self.assert_all_checked(self.check(program), 400)
        (finding,) = document["findings"]
        self.assertEqual(
            (finding["message"], finding["count"], finding["host"][0]["function"]),
            ("update of a[800], but a has 800 elements", 3, "work"),
        )
        self.assert_launched_at(finding, "// here")

    @unittest.skipIf(DRIVER == "rusticl", "it cannot load the binary of a linked program")
    def test_units_that_are_linked_and_a_binary_from_an_earlier_run(self):
        program = self.program(
            "int far(int i);\nkernel void k(global int* a) { a[far(get_global_id(0))] = 1; }\n",
            """
            static unsigned char binary[1 << 22];
            const unsigned char* start = binary;
            size_t size = 0;
            cl_program program;
            FILE* file = fopen("cache", "rb");
            if (file) {
                size = fread(binary, 1, sizeof binary, file);
                program = clCreateProgramWithBinary(context, 1, &device, &size, &start, NULL, NULL);
                MUST(clBuildProgram(program, 0, NULL, "", NULL, NULL));
            } else {
                const char* texts[] = {SOURCE, "int far(int i) { return i * BY; }"};
                cl_program units[2];
                for (int i = 0; i < 2; i++) {
                    units[i] = clCreateProgramWithSource(context, 1, texts + i, NULL, NULL);
                    MUST(clCompileProgram(units[i], 0, NULL, "-DBY=2", 0, 0, 0, NULL, NULL));
                }
                program = clLinkProgram(context, 0, NULL, "", 2, units, NULL, NULL, NULL);
            }
            cl_kernel k = kernel_of(program, "k");
            cl_mem a = counting(8);
            SET(k, 0, a);
            RUN(k, 5, 0);
            MUST(clFinish(queue));
            if (file) return 0;
            MUST(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
            MUST(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof start, &start, NULL));
            fwrite(binary, 1, size, fopen("cache", "wb"));""",
        )
        for _ in "the first run", "the second":
            (finding,) = self.assert_finds(self.check(program), ("out-of-bounds", 2, 1))
            self.assertEqual(finding["file"], "k.cl")
            self.assertNotIn(b"__clyde", (self.folder / "cache").read_bytes())
        document = self.check(program, env={"XDG_CACHE_HOME": str(self.folder / "another")})
        self.assert_refused(document, "Nothing was checked")
        self.assertIn("a binary that Clyde has not seen", document["unchecked"][0]["reason"])

    @unittest.skipUnless(DRIVER == "pocl7", "it needs two devices that are built for in turn")
    def test_each_device_gets_the_options_of_its_own_build(self):
        program = self.program(
            "kernel void k(global int* a) { a[a[1]] = BY; }",
            """
            cl_platform_id platform;
            cl_device_id both[2];
            clGetPlatformIDs(1, &platform, NULL);
            MUST(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, both, NULL));
            context = clCreateContext(NULL, 2, both, NULL, NULL, NULL);
            const char* source = SOURCE;
            cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
            MUST(clBuildProgram(program, 1, both, "-DBY=10", NULL, NULL));
            MUST(clBuildProgram(program, 1, both + 1, "-DBY=11", NULL, NULL));
            cl_kernel k = kernel_of(program, "k");
            for (int i = 0; i < 2; i++) {
                queue = clCreateCommandQueue(context, both[i], 0, NULL);
                cl_mem a = counting(2);
                SET(k, 0, a);
                RUN(k, 1, 0);
                MUST(element(a, 1) != 10 + i);
            }""",
        )
        self.assert_all_checked(self.check(program, env={"POCL_DEVICES": "cpu cpu"}), 2)

    @needs_shared_memory
    def test_shared_memory_with_a_pointer_into_its_middle(self):
        program = self.program(
            ADD,
            """
            cl_kernel add = kernel_of(build(SOURCE, ""), "add");
            int* shared = clSVMAlloc(context, CL_MEM_READ_WRITE, 256 * sizeof(int), 0);
            MUST(clSetKernelArgSVMPointer(add, 0, shared + 128));
            int firsts[] = {0, -128, 120, -129};
            for (int i = 0; i < 4; i++) {
                SET_INT(add, 1, firsts[i]);
                RUN(add, 8, 0);
            }
            MUST(clFinish(queue));""",
        )
        document = self.assert_all_checked(self.check(program), 4)
        (finding,) = self.assert_finds(document, ("out-of-bounds", 3, 4))
        self.assertEqual((finding["count"], finding["command"]), (1, None))

    @needs_shared_memory
    def test_a_pointer_that_shared_memory_holds_is_no_false_alarm(self):
        program = self.program(
            """
            typedef struct { global int* values; } Box;
            kernel void k(global Box* box) { box->values[3] = 7; }""",
            """
            cl_kernel k = kernel_of(build(SOURCE, ""), "k");
            int** box = clSVMAlloc(context, CL_MEM_READ_WRITE, 8, 0);
            int* values = clSVMAlloc(context, CL_MEM_READ_WRITE, 64, 0), seen = 0;
            MUST(clEnqueueSVMMemcpy(queue, 1, box, &values, 8, 0, NULL, NULL));
            MUST(clSetKernelArgSVMPointer(k, 0, box));
            clSetKernelExecInfo(k, CL_KERNEL_EXEC_INFO_SVM_PTRS, 8, &values);
            RUN(k, 1, 0);
            MUST(clEnqueueSVMMemcpy(queue, 1, &seen, values + 3, 4, 0, NULL, NULL));
            MUST(seen != 7);""",
        )
        document = self.assert_all_checked(self.check(program), 1)
        self.assertEqual(document["findings"], [])
        self.assertIn("other shared virtual memory", document["unchecked"][0]["reason"])

    def test_unset_bytes_through_writes_fills_copies_maps_and_kernels(self):
        program = self.program(
            """\
            kernel void use(global const int* in, global int* out, int first)
            {
                out[get_global_id(0)] = in[first + get_global_id(0)] * 2;
            }
            kernel void set(global int* a) { a[40 + get_global_id(0)] = 1; }""",
            """
            cl_program program = build(SOURCE, "");
            cl_kernel use = kernel_of(program, "use"), set = kernel_of(program, "set");
            cl_mem a = unset(1024), b = unset(2048), part = part_of(b, 1024, 64);
            cl_mem whole = counting(64), out = counting(64);
            int values[8] = {0};
            MUST(clEnqueueWriteBuffer(queue, a, 0, 0, 32, values, 0, NULL, NULL));
            MUST(clEnqueueFillBuffer(queue, a, values, 4, 32, 32, 0, NULL, NULL));
            MUST(clEnqueueCopyBuffer(queue, whole, a, 0, 64, 32, 0, NULL, NULL));
            void* mapped = clEnqueueMapBuffer(queue, a, 1, CL_MAP_WRITE, 96, 32, 0, 0, 0, NULL);
            memset(mapped, 0, 32);
            MUST(clEnqueueUnmapMemObject(queue, a, mapped, 0, NULL, NULL));
            for (size_t x = 0; x < 16; x += 8)
                MUST(clEnqueueWriteBufferRect(queue, a, 1, (size_t[]){x, 8, 0}, (size_t[]){0, 0, 0},
                                              (size_t[]){8, 2, 1}, 16, 0, 0, 0, values, 0, 0, 0));
            SET(set, 0, a);
            RUN(set, 8, 0);
            MUST(clEnqueueCopyBuffer(queue, a, part, 0, 0, 256, 0, NULL, NULL));
            SET(use, 0, part); SET(use, 1, out);
            for (int first = 0; first < atoi(argv[1]); first++) {
                SET_INT(use, 2, first);
                RUN(use, 8, 0);
            }
            MUST(clFinish(queue));""",
        )
        self.assert_clean(self.check([*program, "41"], "--check", "uninit"))
        document = self.check([*program, "42"], "--check", "uninit")
        (finding,) = self.assert_finds(document, ("uninitialized", 3, 42))
        self.assertIn("nothing has written in[48]", finding["message"])
        # Launches that are left out may have written anything.
        self.assert_clean(self.check([*program, "42"], "--check", "uninit", "-k", "use"))

    def test_a_race_that_begins_late_is_named_by_a_later_launch(self):
        program = self.program(
            """\
            kernel void k(global int* a, global int* out, int step)
            {
                int i = get_global_id(0);
                a[i] = step;
                out[i] = a[step < 50 ? i : 0];
            }""",
            """
            cl_kernel k = kernel_of(build(SOURCE, ""), "k");
            cl_mem a = counting(64), out = counting(64);
            SET(k, 0, a); SET(k, 1, out);
            for (int step = 1; step <= atoi(argv[1]); step++) {
                SET_INT(k, 2, step);
                RUN(k, 64, 8);
                MUST(clFinish(queue));
            }""",
        )
        self.assert_clean(self.check([*program, "49"], "--check", "races"))
        document = self.check([*program, "60"], "--check", "races")
        (finding,) = self.assert_finds(document, ("data-race", 4, 50))
        self.assertEqual(finding["related"][0]["line"], 5)
        findings = self.check([*program, "50"], "--check", "races")["findings"]
        self.assertEqual(
            {(f["kind"], f["severity"], f["launch"]) for f in findings},
            {("data-race", "error", 50)},
        )

    @unittest.skipIf(DRIVER == "rusticl", "it cuts loops short")
    def test_a_slow_loop_is_named_while_it_runs(self):
        program = self.program(
            """\
            kernel void k(global uint* a, ulong turns)
            {
                uint x = a[1];
                while (turns--)
                    x = x * x + 12345;
                a[0] = x;
            }""",
            """
            cl_kernel k = kernel_of(build(SOURCE, ""), "k");
            cl_mem a = counting(2);
            cl_ulong turns = atol(argv[1]);
            SET(k, 0, a); SET(k, 1, turns);
            RUN(k, 1, 0);
            MUST(clFinish(queue));""",
        )
        self.assert_clean(self.check([*program, "100000"]))
        turns = 10**9 if DEVICE == "gpu" else 10**11
        document = self.check([*program, str(turns)], "--timeout", "0.5")
        self.assert_finds(document, ("timeout", 4, 1))
