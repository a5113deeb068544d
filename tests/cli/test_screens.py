"""On PoCL a short kernel in a large launch may run twice. No result may tell."""

import numpy as np
from support import FolderTest

ITEMS = 1 << 20
HELPER = """int part(int whole, int by) {
    return whole / by;
}
kernel void k(global const int* in, global int* out, global int* more) {
    int i = get_global_id(0);
"""


class Screens(FolderTest):
    def run_body(self, body, is_screened):
        sizes = {name: "iota[gx]" for name in ("in", "out", "more")}
        flags = ["-g", ITEMS, "--save", "out=out.npy"]
        screens = {"CLYDE_DRIVER_TRAITS": "vectorisesWithoutAtomics=1"}
        document, text = self.rewritten(HELPER + body + "}", *flags, env=screens, **sizes)
        self.assertEqual("__CLYDE_EITHER_BODY" in text, is_screened)
        self.assertEqual(document["unchecked"], [])
        return document, np.load(self.folder / "out.npy")

    def test_each_failure_has_its_count_values_and_caller(self):
        body = """if (i == 3) return;
        assert(in[i] % 1000 != 999);
        out[i] = part(in[i + (i >= 1048570) * 3], i != 70000);"""
        document, out = self.run_body(body, True)
        found = [
            (f["kind"], f["line"], f["count"], f["samples"][0]["global_id"][0])
            for f in document["findings"]
        ]
        self.assertEqual(
            found,
            [
                ("division-by-zero", 2, 1, 70000),
                ("assertion", 7, 1048, 999),
                ("out-of-bounds", 8, 3, ITEMS - 3),
            ],
        )
        self.assertEqual([note["line"] for note in document["findings"][0]["related"]], [8])
        self.assertEqual(document["findings"][1]["samples"][1]["values"]["i"], 1999)
        self.assertEqual(list(out[-4:]), [ITEMS - 1, 0, 0, 0])

    def test_a_run_with_no_failure_has_its_results(self):
        document, out = self.run_body("assert(in[i] >= 0); out[i] = part(in[i], 2);", True)
        self.assert_clean(document)
        np.testing.assert_array_equal(out, np.arange(ITEMS) // 2)

    def test_what_cannot_be_done_twice_is_done_once(self):
        for body in (
            "out[i] += 1;",
            "atomic_inc(out + i);",
            "((global int*)(((size_t)out + 15) & ~15ul))[i] += 1;",
            "global int* own[1] = {out + i}; *own[0] = out[i] + 1;",
            "int old = more[i]; more[i] = old + 1; out[i] = old + 1;",
            "out[i] = (i % 2 ? in : (global const int*)out)[i] + 1;",
        ):
            with self.subTest(body):
                document, out = self.run_body("assert(in[i] != 5);" + body, False)
                self.assertEqual([f["count"] for f in document["findings"]], [1])
                np.testing.assert_array_equal(out, np.arange(ITEMS) + 1)
        for call in ("printf", "PRINT"):
            document, _ = self.run_body(f'assert(in[i] != 5); if (i == 0) {call}("once");', False)
            self.assertEqual(document["printed"].count("once"), 1)

    def test_one_buffer_in_two_parameters_is_changed_once(self):
        self.write("k.cl", HELPER + "assert(i != 5); out[i] = in[i] + 1; }")
        self.write(
            "k.toml",
            f'format = 1\nsource = "k.cl"\n[buffers]\na = "iota[{ITEMS}]"\n[[step]]\n'
            f'global = {ITEMS}\nargs = {{ in = "a", out = "a", more = "zeros[1]" }}\n',
        )
        self.assertEqual(self.report("run", "k.toml", "--save", "a=a.npy")["status"], "findings")
        np.testing.assert_array_equal(np.load(self.folder / "a.npy"), np.arange(ITEMS) + 1)

    def test_declarations_that_belong_at_the_top_stay_there(self):
        body = "constant int two[1] = {2}; assert(in[i] != 5); out[i] = two[0];"
        document, _ = self.run_body(body, False)
        self.assertEqual([f["kind"] for f in document["findings"]], ["assertion"])
