"""Expected values from another kernel, another device or NumPy; and the tables for the window."""

import sys

from support import DEVICE, FolderTest

PYTHON = {"CLYDE_PYTHON": sys.executable}
PRODUCTS = """
kernel void plain(global const float* a, global const float* b, global float* c, int k) {
    int x = get_global_id(0), y = get_global_id(1), w = get_global_size(0);
    float sum = 0;
    for (int i = 0; i < k; i++)
        sum += a[y * k + i] * b[i * w + x];
    c[y * w + x] = sum;
}
kernel void rows(global const float* left, global const float* right, global float* out,
                 int depth) {
    int y = get_global_id(0);
    for (int x = 0; x < WIDTH; x++) {
        float sum = 0;
        for (int i = 0; i < depth; i++)
            sum += left[y * depth + i] * right[i * WIDTH + x];
        out[y * WIDTH + x] = sum;
    }
}
kernel void tested(global const float* a, global const float* b, global float* c, int k) {
    int x = get_global_id(0), y = get_global_id(1), w = get_global_size(0);
    float sum = 0;
    for (int i = 0; i < k - (BUG == 1 && x > 5 && y < 3); i++)
        sum += a[y * k + i] * b[i * w + x];
    if (BUG != 2 || y != 4)
        c[y * w + x] = sum;
}
"""
LAUNCH = """source = "k.cl"
defines = { BUG = 0, WIDTH = 8 }
[vars]
h = 6
[[step]]
kernel = "tested"
global = ["WIDTH", "h"]
args = { a = "random(1, 2)[gy, k]", b = "random(1, 2)[k, gx]", c = "zeros[gy, gx]", k = 5 }
"""


class References(FolderTest):
    def compare(self, reference, *words, command="run", **options):
        self.write("k.cl", PRODUCTS)
        self.write("k.toml", f"{LAUNCH}[expect]\nc = {{ {reference}, rtol = 1e-5 }}\n")
        return self.report(command, "k.toml", *words, **{"env": PYTHON, **options})

    def test_each_kind_follows_the_sizes_and_finds_the_fault(self):
        for reference, source in [
            ('numpy = "a @ b"', "NumPy gives"),
            ('kernel = "plain"', "`plain` gives"),
            ('kernel = "rows", global = ["gy"]', "`rows` gives"),
        ]:
            with self.subTest(reference):
                good = self.compare(reference, "--allow-python", "-a", "h=9", "-a", "k=7")
                self.assertEqual(self.assert_clean(good)["matches"][0]["buffer"], "c")
                [finding] = self.compare(reference, "--allow-python", "-DBUG=1")["findings"]
                self.assertIn(source, finding["message"])
                self.assertEqual(finding["count"], 6)
                mismatch = finding["mismatch"]
                self.assertEqual((mismatch["from"], mismatch["to"]), ([0, 6], [2, 7]))
                self.assertTrue(1 < mismatch["largest_error"] < 4)
                self.assertGreater(mismatch["largest_ulps"], 1e6)
                y, x = divmod(mismatch["worst_element"], 8)
                [writer] = finding["related"]
                self.assertEqual(writer["line"], 25)
                self.assertIn(f"work-item ({x}, {y})", writer["message"])

    def test_an_element_that_nobody_writes_is_called_that(self):
        [finding] = self.compare('kernel = "plain"', "-DBUG=2")["findings"]
        self.assertRegex(finding["advice"], r"No work-item writes c\[4, \d\].*c\[4, 0..7\]")

    def test_another_device(self):
        self.assertEqual(len(self.assert_clean(self.compare(f'device = "{DEVICE}"'))["matches"]), 1)
        missing = self.compare('device = "no such thing"')
        self.assertEqual(missing["status"], "error")
        self.assertEqual(missing["findings"][0]["line"], 10)

    def test_python_needs_permission_in_every_command(self):
        reference = "numpy = \"(open('ran', 'w'), a @ b)[1]\""
        for command in "run", "test", "profile", "tune":
            self.assert_refused(self.compare(reference, command=command), "--allow-python")
        self.assertEqual(self.compare(reference, command="build")["status"], "ok")
        self.assertFalse((self.folder / "ran").exists())
        self.assert_clean(self.compare(reference, "--allow-python", command="test"))
        self.assertTrue((self.folder / "ran").exists())

    def test_expressions_see_scalars_variables_and_numpys_names(self):
        spelt = "np.einsum('ik,kj', a, b) * k / 5 * h / gy + zeros(WIDTH)"
        self.assert_clean(self.compare(f'numpy = "{spelt}"', "--allow-python"))

    def test_mistakes_name_their_cause(self):
        for reference, cause in [
            ('numpy = "a @ d"', "name 'd' is not defined"),
            ('numpy = "a @"', "SyntaxError"),
            ('numpy = "a"', "the shape (6, 5), and the buffer has (6, 8)"),
            ("numpy = \"'text'\"", "not numbers"),
            ('kernel = "plian"', "Did you mean `plain`"),
        ]:
            with self.subTest(reference):
                finding = self.assert_refused(self.compare(reference, "--allow-python"), cause)
                self.assertEqual(finding["line"], 10)
        lost = self.compare('numpy = "a"', "--allow-python", env={"CLYDE_PYTHON": "/no/python"})
        self.assertIn("CLYDE_PYTHON", self.assert_refused(lost, "cannot be started")["advice"])

    def test_a_fault_in_the_reference_kernel_is_not_blamed_on_the_other(self):
        finding = self.compare('kernel = "rows", global = [7]')["findings"][0]
        self.assertEqual(finding["kind"], "out-of-bounds")
        self.assertIn("the run that gives the reference", finding["advice"])

    def test_a_simulation_is_compared_after_its_last_frame(self):
        self.write(
            "k.cl",
            "#define STEP(name, e) kernel void name(global const int* a, global int* b) "
            "{ int i = get_global_id(0); b[i] = e; }\n"
            "STEP(sum, a[i] + a[i])\nSTEP(shift, a[i] << 1)",
        )
        for reference in 'kernel = "shift"', 'numpy = "a * 2 ** 9"':
            self.write(
                "k.toml",
                'source = "k.cl"\nframes = 9\nswap = ["a", "b"]\n[[step]]\nkernel = "sum"\n'
                'global = [4]\nargs = { a = "iota[4]", b = "zeros[4]" }\n'
                f"[expect]\na = {{ {reference} }}\n",
            )
            document = self.report("run", "k.toml", "--allow-python", env=PYTHON)
            self.assertEqual(len(self.assert_clean(document)["matches"]), 1)


class TablesForTheWindow(FolderTest):
    def saved(self, tables):
        self.write("k.cl", PRODUCTS)
        self.write("k.toml", LAUNCH + tables)
        document = self.report("run", "k.toml", "--save-launch", "saved.toml")
        self.assertEqual(document["status"], "ok")
        saved = (self.folder / "saved.toml").read_text()
        return [f["message"] for f in document["findings"]], saved

    def test_they_are_saved_as_they_were(self):
        tables = (
            '\n[expect]\nc = { kernel = "rows", global = ["gy"], rtol = 1e-05 }\n'
            '\n[controls]\n# How deep.\nk = { range = [1, 50], scale = "log", step = 1 }\n'
            'h = "switch"\n'
            '\n[view]\nbuffer = "c"\nas = "picture"\ncolours = "signed"\nrange = [-1, 1.5]\n'
            "speed = 5\n"
        )
        warnings, text = self.saved(tables)
        self.assertEqual(warnings, [])
        self.assertTrue(text.endswith(tables), text)

    def test_a_mistake_in_them_stops_no_run_and_loses_nothing(self):
        for tables, warning, kept in [
            ("[controls]\nk = { range = [5, 1] }", "the lower first", "[5, 1]"),
            ('[controls]\nk = "dial"', "cannot be `dial`", "dial"),
            ('[controls]\nk = { range = [0, 1], scale = "log" }', "above 0", "log"),
            ('[controls]\nk = "colour"', "`k` cannot be a colour", "colour"),
            ("[controls]\nq = [0, 1]", "`q` moves nothing", "q = "),
            ('[view]\nas = "pitcure"', "Did you mean `picture`", "pitcure"),
        ]:
            with self.subTest(tables):
                [message], text = self.saved(tables)
                self.assertIn(warning, message)
                self.assertIn(kept, text)
