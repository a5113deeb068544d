"""Launch files, `clyde test` and `--watch`."""

import subprocess
import tomllib
from xml.etree import ElementTree

from support import BUILD, DEVICE, ROOT, FolderTest, clyde

ADD = "kernel void add(global int* data, int amount) {\n data[get_global_id(0)] += amount;\n}\n"
LAUNCH = """format = 1
source = "k.cl"

[vars]
n = 3

[buffers]
values = "iota[n]"

[[step]]
global = ["n"]
repeat = 2
args = { data = "values", amount = 10 }

[[step]]
global = [2]
args = { data = "values", amount = "n" }

[expect]
values = { values = "[23, 24, 22]" }
"""


class LaunchFiles(FolderTest):
    def setUp(self):
        super().setUp()
        self.write("a/k.cl", ADD)

    def run_launch(self, text, *flags):
        self.write("a/k.toml", text)
        return self.report("run", "a/k.toml", *flags)

    def test_steps_share_buffers_and_flags_override(self):
        self.assert_clean(self.run_launch(LAUNCH))
        self.assert_clean(self.run_launch(LAUNCH.replace("\n", "\r\n").encode("utf-16")))
        document = self.run_launch(LAUNCH, "-a", "values=fill(1)[n]", "--print", "data")
        self.assertEqual(document["buffers"], {"data": [24, 24, 21]})
        (finding,) = document["findings"]
        self.assertEqual((finding["kind"], finding["count"], finding["line"]), ("mismatch", 2, 20))

    def test_a_match_is_told_with_its_largest_error(self):
        self.write("m.cl", "kernel void k(global float* a) { a[1] += 0.25f; }")
        step = "step = { global = 1, args = { a = '[1, 2]' } }"
        expected = "expect.a = { values = '[1, 2]', atol = 0.5 }"
        self.write("m.toml", f"source = 'm.cl'\n{step}\n{expected}")
        self.assertEqual(
            self.report("run", "m.toml")["matches"], [{"buffer": "a", "largest_error": 0.25}]
        )

    def test_the_size_of_a_buffer_taken_by_its_name_is_no_guess(self):
        text = "source = 'k.cl'\nbuffers.data = 'iota[3]'\nstep.global = 4"
        (finding,) = self.run_launch(text)["findings"]
        self.assertIn("The global size is 4", finding["advice"])
        self.assertNotIn("guess", finding["advice"])

    def test_a_finding_names_its_step(self):
        finding = self.run_launch(LAUNCH.replace("[2]", "[4]"))["findings"][0]
        self.assertEqual(
            (finding["kind"], finding["step"], finding["line"]), ("out-of-bounds", 2, 2)
        )
        self.assertIn("[step 2, add]", clyde("run", self.folder / "a/k.toml", "-d", DEVICE).stderr)

    def test_mistakes_have_their_line_and_the_nearest_name(self):
        for old, new, line, message in [
            ("repeat", "repaet", 12, "Did you mean `repeat`?"),
            ("[buffers]", "[bufers]", 7, "Did you mean `buffers`?"),
            ("amount = 10", "amuont = 10", 13, "Did you mean `amount`?"),
            ('"values", amount = 10', '"valeus", amount = 10', 13, "Did you mean `values`?"),
            ("values = {", "value = {", 20, "Did you mean `values`?"),
            ('"iota[n]"', "iota[n]", 8, "not valid TOML"),
            ('"iota[n]"', '"iota[m]"', 8, "no value called `m`"),
            ('["n"]', '["n - 4"]', 11, "not negative"),
            ("format = 1\nsource = ", 'format = 1\nsource = "" #', 2, "`source` is empty"),
            ("format = 1\nsource = ", "format = 1\nsource = é", 2, "not valid TOML"),
            ("format = 1", "format = 2\nfuture = 1", 1, "a later Clyde"),
        ]:
            with self.subTest(new):
                finding = self.assert_refused(self.run_launch(LAUNCH.replace(old, new)), message)
                self.assertEqual((finding["file"], finding["line"]), ("a/k.toml", line))

    def test_a_saved_launch_runs_the_same_from_elsewhere(self):
        self.write('in "q" é.csv', "x\n4\n5\n")
        (self.folder / "b").mkdir()
        flags = ["-a", 'data=@in "q" é.csv:x', "-D", 'S="a b"', "--print", "data"]
        first = self.report("run", "a/k.cl", *flags, "--save-launch", "b/saved.toml")
        saved = tomllib.loads((self.folder / "b/saved.toml").read_text())
        self.assertEqual((saved["source"], saved["defines"]), ("../a/k.cl", {"S": '"a b"'}))
        self.assertEqual(saved["step"][0]["args"], {"data": '@../in "q" é.csv:x', "amount": 1})
        again = self.report("run", self.folder / "b/saved.toml", "--print", "data")
        self.assertEqual([first["buffers"], again["buffers"]], [{"data": [5, 6]}] * 2)

    def test_the_sample_of_format_1_still_passes(self):
        (test,) = self.report("test", ROOT / "tests/formats/launch_format_1.toml")["tests"]
        self.assertEqual((test["status"], test["checks"]), ("ok", ["assert", "bounds", "nan"]))
        self.assertEqual([f["step"] for f in test["expected_findings"]], [2])

    def test_a_folder_of_tests_with_junit(self):
        expects = '[[expect_finding]]\nkind = "out-of-bounds"\nline = 2\n'
        self.write("a/good.toml", LAUNCH)
        self.write("a/<wrong> & so.toml", LAUNCH.replace("22]", "0]"))
        self.write("a/expected.toml", LAUNCH.replace("[2]", "[4]").replace("22]", "25]") + expects)
        self.write("a/unmet.toml", LAUNCH + expects)
        self.write("pyproject.toml", "[project]\n")
        done = clyde("test", ".", "-d", DEVICE, "--junit", "out.xml", cwd=self.folder)
        self.assertEqual(done.returncode, 1)
        self.assertIn("[3/4] ./a/good.toml ... ok\n", done.stdout)
        self.assertIn("2 passed, 2 failed\n", done.stdout)
        cases = ElementTree.parse(self.folder / "out.xml").iter("testcase")
        failed = [case.get("name") for case in cases if case.find("failure") is not None]
        self.assertEqual(failed, ["./a/<wrong> & so.toml", "./a/unmet.toml"])
        (self.folder / "empty").mkdir()
        self.assert_refused(self.report("test", "empty"), "no launch files")

    def test_watch_runs_again_when_a_header_or_the_data_changes(self):
        self.write("w.cl", '#include "w.h"\nkernel void k(global int* a) { *a += N; }')
        self.write("w.h", "#define N 1")
        self.write("w.csv", "10")
        command = [
            BUILD / "clyde",
            "run",
            "w.cl",
            "-d",
            DEVICE,
            "-a",
            "a=@w.csv",
            "--print",
            "a",
            "--watch",
        ]
        with subprocess.Popen(
            command, cwd=self.folder, stdout=subprocess.PIPE, text=True
        ) as process:
            try:
                results = (line.split()[1] for line in process.stdout if line.startswith("  [0]"))
                self.assertEqual(next(results), "11")
                self.write("w.h", "#define N 2")
                self.assertEqual(next(results), "12")
                self.write("w.csv", "20")
                self.assertEqual(next(results), "22")
            finally:
                process.terminate()
