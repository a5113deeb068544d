"""Launches that run many frames: their results, their findings, and looks into one of them."""

import numpy as np
from support import DRIVER, FolderTest, clyde, needs_debians_pocl, needs_long_loops, needs_times

HEAT = """\
kernel void heat(global const float* a, global float* b, float rate, int bad, int frame)
{
    int x = get_global_id(0), y = get_global_id(1), n = get_global_size(0);
    float around = a[y * n + max(x - 1, 0)] + a[y * n + min(x + 1, n - 1)] +
                   a[max(y - 1, 0) * n + x] + a[min(y + 1, n - 1) * n + x];
    float own = a[y * n + x];
    float gain = sqrt(frame == bad && x == 5 && y == 7 ? -own - 1 : 1.0f);
    b[y * n + x] = gain * (own + rate * (around - 4 * own));
}
"""
HEAT_LAUNCH = """\
source = "k.cl"
frames = 500
swap = [["a", "b"]]

[buffers]
a = "formula(hypot(x - 10, y - 14) < 6)[32, 32]"
b = "zeros[32, 32]"

[[step]]
global = [32, 32]
args = { rate = "0.1 + frame / 5000", bad = -1 }
"""
COUNT = """\
kernel void sow(global int* a) { a[get_global_id(0)] = 1000 * get_global_id(0); }
kernel void count(global const int* a, global int* b, int frame)
{
    int i = get_global_id(0);
    BODY;
}
"""
COUNT_LAUNCH = """\
source = "k.cl"
frames = 200
swap = [["a", "b"]]
buffers = { a = "zeros[4]", b = "zeros[4]" }
step = [{ kernel = "sow", once = true, global = 4 }, { kernel = "count", global = 4 }]
"""


def heat_after(frames):
    y, x = np.mgrid[:32, :32]
    field = (np.hypot(x - 10, y - 14) < 6).astype(float)
    for frame in range(frames):
        p = np.pad(field, 1, "edge")
        around = p[1:-1, :-2] + p[1:-1, 2:] + p[:-2, 1:-1] + p[2:, 1:-1]
        field = field + (0.1 + frame / 5000) * (around - 4 * field)
    return field.ravel()


def places(document):
    return [(f["kind"], f["line"], f["frame"]) for f in document["findings"]]


class FramesTest(FolderTest):
    def heat(self, *words, command="run"):
        self.write("k.cl", HEAT)
        self.write("k.toml", HEAT_LAUNCH)
        return self.report(command, "k.toml", *words)

    def count(self, body, *words, command="run", launch=COUNT_LAUNCH):
        self.write("k.cl", COUNT.replace("BODY", body))
        self.write("k.toml", launch)
        return self.report(command, "k.toml", *words)


class Results(FramesTest):
    def test_heat_equals_numpy(self):
        for mode in "--ndebug", "--debug", "--check=all":
            with self.subTest(mode):
                document = self.assert_clean(self.heat(mode, "--print", "a", "--print", "b"))
                self.assertEqual(document["frames"], {"asked": 500, "run": 500, "current": 499})
                np.testing.assert_allclose(document["buffers"]["a"], heat_after(500), rtol=1e-4)
                np.testing.assert_allclose(document["buffers"]["b"], heat_after(499), rtol=1e-4)

    def test_any_number_of_frames_after_a_step_that_runs_once(self):
        for frames in 1, 2, 9, 10, 11, 20000:
            document = self.count("b[i] = a[i] + frame", "--frames", frames, "--print", "a")
            total = frames * (frames - 1) // 2
            self.assertEqual(document["buffers"]["a"], [1000 * i + total for i in range(4)])
        repeated = self.count("b[i] = a[i] + 1", "--repeat", 2, "--print", "a")
        self.assertEqual(repeated["buffers"]["a"], [200, 1200, 2200, 3200])

    def test_flags_and_the_saved_launch(self):
        # Three buffers in a ring, as a wave equation has them.
        source = """kernel void k(global const int* old, global const int* now, global int* next)
                    { next[0] = (old[0] + now[0]) % 1000; }"""
        flags = ["-g", 1, "--frames", "2 * 50", "--swap", "old,now", "--swap", "now,next"]
        flags += ["--print", "now", "--save-launch", "saved.toml"]
        document = self.run_source(source, *flags, old="[0]", now="[1]", next="[0]")
        # The 101st Fibonacci number ends so.
        self.assertEqual(document["buffers"]["now"], [101])
        self.assertEqual(
            self.report("run", "saved.toml", "--print", "now")["buffers"]["now"], [101]
        )
        self.count("b[i] = a[i] + 1", "--save-launch", "saved.toml")
        self.assertEqual(self.report("run", "saved.toml", "--print", "a")["buffers"]["a"][0], 200)

    def test_images(self):
        source = """kernel void k(read_only image2d_t a, write_only image2d_t b, int frame) {
                        int2 at = (int2)(get_global_id(0), get_global_id(1));
                        write_imagef(b, at, read_imagef(a, at) + 1);
                        assert(frame < 150); }"""
        flags = ["-g", "2,1", "--frames", 300, "--swap", "a,b", "--print", "a"]
        document = self.run_source(source, *flags, a="formula(x, 0, 0, 5)[1, 2]", b="zeros[1, 2]")
        self.assertEqual(places(document), [("assertion", 4, 150)])
        self.assertEqual(document["buffers"]["a"], [151, 151, 151, 156, 152, 151, 151, 156])

    def test_sizes_that_follow_the_frame(self):
        source = "kernel void k(global int* a) {\na[get_global_id(0)] += a[get_global_id(0) + N]; }"
        flags = ["-g", "8 >> frame", "--frames", 4, "--print", "a", "-DN=get_global_size(0)"]
        document = self.assert_clean(self.run_source(source, *flags, a="iota[16]"))
        self.assertEqual(document["buffers"]["a"][0], 120)
        # What is proved of the first frame does not hold for the later ones.
        for sizes in ["-g", "1 + frame"], ["-g", 1, "--offset", "frame"]:
            document = self.run_source(source, *sizes, "--frames", 40, "-DN=0", a="iota[16]")
            self.assertEqual(set(places(document)), {("out-of-bounds", 2, 16)})

    def test_printing_is_not_repeated_when_frames_are(self):
        body = 'b[i] = a[i]; if (i == 0) printf("%d\\n", frame); assert(frame != 120)'
        self.assertEqual(self.count(body)["printed"].split(), [str(f) for f in range(121)])

    def test_expectations_are_of_the_last_frame(self):
        launch = COUNT_LAUNCH + '[expect]\na = "formula(1000 * i + 200)[4]"'
        self.assertEqual(
            self.count("b[i] = a[i] + 1", command="test", launch=launch)["status"], "ok"
        )
        (test,) = self.count("b[i] = a[i] + 2", command="test", launch=launch)["tests"]
        self.assertEqual([f["kind"] for f in test["findings"]], ["mismatch"])
        stopped = self.count("b[i] = a[i] + 1; assert(frame < 50)", launch=launch)
        self.assertEqual(places(stopped), [("assertion", 5, 50)])

    @needs_times
    def test_profile_and_tune_take_the_last_frame(self):
        body = "float s = a[i]; for (int k = 0; k < frame; k++) s = s * 0.5f; b[i] = s"
        document = self.count(body, "--repeat", 3, command="profile")
        self.assertEqual(document["frames"]["current"], 199)
        self.assertEqual(document["profile"]["counts"]["flops"], 4 * 199)
        self.assertNotIn("sow", [entry["name"] for entry in document["profile"]["timeline"]])
        flags = ["--vary", "V=150,200,300", "-DV=200", "-l", 4]
        results = self.count("b[i] = a[i] + (frame < V)", *flags, command="tune")["results"]
        statuses = {(r["defines"]["V"], r["status"]) for r in results}
        self.assertEqual(statuses, {(150, "wrong"), (200, "ok"), (300, "ok")})


class Findings(FramesTest):
    def test_a_late_nan_is_found_and_traced_in_its_frame(self):
        flags = ["--check=nan", "-a", "bad=300", "--item", "5,7", "--print", "b"]
        document = self.heat(*flags, command="trace")
        self.assertEqual(places(document), [("nan", 7, 300)])
        self.assertEqual(document["frames"], {"asked": 500, "run": 301, "current": 300})
        before = heat_after(300)
        np.testing.assert_allclose(document["buffers"]["b"], before, rtol=1e-4)
        values = {k: v for step in document["trace"] for k, v in step["values"].items()}
        self.assertAlmostEqual(values["own"], before[7 * 32 + 5], 5)
        self.assertEqual(values["gain"], "nan")
        done = clyde("run", "k.toml", *flags[:3], cwd=self.folder)
        self.assertRegex(done.stderr, r"k.cl:7:\d+: error: .* \[frame 300\]")
        self.assertIn("1 error, so the run ended after 301 of 500 frames", done.stdout)

    def test_each_check_names_its_frame(self):
        for kind, body, flags in [
            ("out-of-bounds", "b[i] = a[i + frame / 130]", []),
            ("division-by-zero", "b[i] = a[i] / (130 - frame)", []),
            ("overflow", "b[i] = INT_MAX - 129 + frame", ["--check=overflow"]),
            ("data-race", "b[frame == 130 ? 0 : i] = a[i]", ["--check=races"]),
            ("uninitialized", "int v; if (frame != 130) v = 1; b[i] = v + 1", ["--check=uninit"]),
            (
                "barrier-divergence",
                "if (frame != 130 || i > 0) barrier(CLK_GLOBAL_MEM_FENCE); b[i] = a[i]",
                ["-l", 4],
            ),
        ]:
            with self.subTest(kind):
                self.assertEqual(places(self.count(body, *flags)), [(kind, 5, 130)])

    def test_unset_elements_follow_their_buffer(self):
        launch = COUNT_LAUNCH.replace('b = "zeros[4]"', 'b = "unset[4]"')
        whole = self.count("b[i] = a[i] + 1", "--check=uninit", launch=launch)
        self.assert_clean(whole)
        # The last element of one buffer is never written, and it is `a` in the odd frames.
        body = "if (i < 3) b[i] = a[frame >= 150 ? 3 : i] + 1"
        document = self.count(body, "--check=uninit", launch=launch)
        self.assertEqual(places(document), [("uninitialized", 5, 151)])

    def test_what_is_silenced_does_not_stop_the_run(self):
        body = "b[i] = a[i] + 1; assert(frame % 50 != 7); // clyde: ignore assertion\n"
        document = self.count(body, "--print", "a")
        (silenced,) = document["silenced_findings"]
        self.assertEqual((document["findings"], silenced["frame"], silenced["count"]), ([], 7, 16))
        self.assertEqual(document["buffers"]["a"], [200, 1200, 2200, 3200])

    def test_a_silenced_race_leaves_the_later_frames_right(self):
        body = "b[i] = a[i] + 1; if (frame == 9 && i < 2) b[3] = a[3] + 1 + i * a[3] % 1;"
        body += " // clyde: ignore data-race\n"
        document = self.count(body, "--check=races", "--frames", 20, "--print", "a")
        self.assertEqual({f["frame"] for f in document["silenced_findings"]}, {9})
        self.assertEqual((document["findings"], document["buffers"]["a"][3]), ([], 3020))

    @needs_long_loops
    @needs_debians_pocl
    def test_a_hang_and_a_crash(self):
        if DRIVER == "gpu":
            self.skipTest("only bounded kernels run on a GPU")
        body = "while (frame == 130) ((volatile global int*)b)[i] = 1; b[i] = a[i]"
        self.assertEqual(places(self.count(body, "--timeout", 0.3)), [("timeout", 5, 130)])
        crash = self.count("b[i + (frame == 130) * (1L << 44)] = a[i]", "--ndebug")
        self.assertEqual(places(crash), [("crash", 2, 130)])

    def test_looks_into_any_frame(self):
        def look(*words):
            return self.count("b[i] = a[i] + 1", "--probe", "5:a[i]", *words)

        self.assertEqual(look()["probes"]["5:a[i]"], [199, 1199, 2199, 3199])
        self.assertEqual(look("--frame", 0)["probes"]["5:a[i]"][1], 1000)
        document = look("--frame", 77, "--who-wrote", "a[2]", "--coverage", "--print", "a")
        self.assertEqual(document["probes"]["5:a[i]"][1], 1077)
        self.assertEqual([writer["line"] for writer in document["writers"]], [5])
        self.assertEqual(document["buffers"]["a"][1], 1200)
        sown = self.count("b[i] = a[i]", "--item", 3, "--step", 1, command="trace")
        self.assertEqual((sown["frames"]["current"], sown["trace"][0]["line"]), (0, 1))
        self.assert_refused(look("--frame", 200), "no frame 200")

    def test_mistakes(self):
        body = "b[i] = a[i]"
        for words, text in [
            (["--frames", 0], "1 or more"),
            (["--frames", "many"], "number of frames"),
            (["--swap", "a"], "two buffers"),
            (["--swap", "a,a"], "one buffer"),
            (["--swap", "a,c"], "no step uses a buffer `c`"),
            (["-a", "b=zeros[5]"], "the first is 4 of int, and the second 5 of int"),
            (["-l", "1 + frame % 2"], "local size cannot change"),
            (["--frame", 3], "write --frames"),
        ]:
            with self.subTest(text):
                self.assert_refused(self.count(body, *words), text)
        source = "kernel void k(global int* a, uchar f) { a[0] += f; }"
        late = self.run_source(source, "-g", 1, "--frames", 300, f="frame")
        self.assertEqual(self.assert_refused(late, "`f`", "does not fit")["frame"], 256)

    def test_work_that_is_only_done_again_gets_a_warning(self):
        self.write("k.cl", "kernel void k(global const int* a, global int* b) { b[0] = a[0]; }")
        for launch in "frames = 500\n[[step]]\nglobal = 1", "[[step]]\nglobal = 1\nrepeat = 500":
            self.write("k.toml", 'source = "k.cl"\n' + launch)
            (finding,) = self.report("run", "k.toml")["findings"]
            self.assertRegex(finding["message"], "500 .*the same")
            self.assertEqual(finding["severity"], "warning")

    def test_older_files_keep_their_own_frame(self):
        self.write("k.cl", "kernel void k(global int* a, int n) { a[0] = n; }")
        launch = 'source = "k.cl"\nframe = 1\nvars = { frame = 7 }\n'
        self.write("k.toml", launch + '[[step]]\nglobal = 1\nargs = { n = "frame" }')
        document = self.report("run", "k.toml", "--print", "a")
        self.assertEqual((document["status"], document["buffers"]["a"][0]), ("ok", 7))


class Formulas(FolderTest):
    def values(self, element, spec, **more):
        source = f"kernel void k(global const {element}* a, int n) {{}}"
        return self.run_source(source, "-g", 1, "--print", "a", a=spec, **{"n": 3, **more})

    def test_against_numpy(self):
        z, y, x = np.mgrid[:2, :3, :5]
        i = np.arange(30).reshape(2, 3, 5)
        for element, text, expected in [
            ("int", "100 * z + 10 * y + x / 2 - n", 100 * z + 10 * y + x // 2 - 3),
            (
                "float",
                "exp(-pow(x - 2, 2) / 4) * abs(y - 1)",
                np.exp(-((x - 2) ** 2) / 4) * abs(y - 1),
            ),
            ("float", "sin(i) + cos(x) * log(1 + y)", np.sin(i) + np.cos(x) * np.log(1 + y)),
            ("float2", "atan2(y, x - 2), hypot(x, y)", [np.arctan2(y, x - 2), np.hypot(x, y)]),
            ("uchar2", "i % 7", [i % 7, i % 7]),
        ]:
            with self.subTest(text):
                lanes = np.stack(expected, -1) if isinstance(expected, list) else expected
                values = self.values(element, f"formula({text})[2, 3, 5]")["buffers"]["a"]
                np.testing.assert_allclose(values, lanes.ravel(), rtol=1e-6, atol=1e-7)

    def test_refusals_name_the_element(self):
        self.assert_refused(self.values("uchar", "formula(i * 100)[2, 2]"), "[1, 1]", "300")
        self.assert_refused(self.values("float", "formula(1 / (x - 2))[4]"), "[2]", "by zero")
        self.assert_refused(self.values("float4", "formula(x, y)[4]"), "2 expressions", "4 numbers")
        self.assert_refused(self.values("float", "formula[4]"), "takes an expression")

    def test_buffers_that_differ_only_in_a_name_differ(self):
        self.write("k.cl", "kernel void k(global int* a, int n) {}")
        step = '[[step]]\nglobal = 1\nargs = {{ n = {}, a = "formula(n * i)[2]" }}\n'
        self.write("k.toml", 'source = "k.cl"\n' + step.format(2) + step.format(5))
        document = self.report("run", "k.toml", "--print", "a", "--print", "a_2")
        self.assertEqual(document["buffers"], {"a": [0, 2], "a_2": [0, 5]})
