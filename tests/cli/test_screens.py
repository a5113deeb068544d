"""A large launch first runs in a form that only notes a failure. No result may tell."""

import unittest

import numpy as np
from support import DRIVER, FolderTest, argument_flags

ITEMS = 1 << 17
HELPER = """int part(int whole, int by) {
    return whole / by;
}
kernel void k(global const int* in, global int* out) {
    int i = get_global_id(0);
"""


class Screens(FolderTest):
    def run_body(self, body, *flags, ends_as_screen=False):
        self.write("k.cl", HELPER + body + "}")
        flags += ("-g", ITEMS, "--save", "out=out.npy", "--save-source", "built.cl")
        sizes = argument_flags({"in": "iota[gx]", "out": "iota[gx]"})
        document = self.report("run", "k.cl", *flags, *sizes)
        text = (self.folder / "built.cl").read_text()
        self.assertEqual("#define __CLYDE_SCREENS 1" in text, ends_as_screen)
        self.assertEqual(document["unchecked"], [])
        return document, np.load(self.folder / "out.npy")

    def test_each_failure_has_its_count_values_and_caller(self):
        body = f"""if (i == 3) return;
        assert(in[i] % 1000 != 999);
        out[i] = part(in[i + (i >= {ITEMS - 6}) * 3], i != 70000);"""
        document, out = self.run_body(body)
        found = [
            (f["kind"], f["line"], f["count"], f["samples"][0]["global_id"][0])
            for f in document["findings"]
        ]
        self.assertEqual(
            found,
            [
                ("division-by-zero", 2, 1, 70000),
                ("assertion", 7, 131, 999),
                ("out-of-bounds", 8, 3, ITEMS - 3),
            ],
        )
        self.assertEqual([note["line"] for note in document["findings"][0]["related"]], [8])
        self.assertEqual(document["findings"][1]["samples"][1]["values"]["i"], 1999)
        self.assertEqual(list(out[-4:]), [ITEMS - 1, 0, 0, 0])

    def test_a_run_with_no_failure_has_its_results(self):
        body = "assert(in[i] >= 0); out[i] += part(in[i], 2);"
        document, out = self.run_body(body, ends_as_screen=True)
        self.assert_clean(document)
        np.testing.assert_array_equal(out, np.arange(ITEMS) * 3 // 2)

    def test_what_is_changed_in_place_is_changed_once(self):
        document, out = self.run_body("assert(in[i] != 5); atomic_inc(out + i);")
        self.assertEqual([f["count"] for f in document["findings"]], [1])
        np.testing.assert_array_equal(out, np.arange(ITEMS) + 1)

    def test_what_is_printed_is_printed_once(self):
        document, _ = self.run_body('assert(in[i] != 5); if (i == 0) printf("once");')
        self.assertEqual(document["printed"], "once")

    def test_a_failure_is_seen_however_the_work_item_ends(self):
        for body in (
            "assert(in[i] != 5); if (in[i] < 9) return; out[i] = 0;",
            "for (int j = 0;; j++) { assert(in[i] != 5 || j); if (j > in[i] % 3) return; }",
            "if (in[i] < 9) goto end; return; end: assert(in[i] != 5);",
        ):
            with self.subTest(body):
                document, _ = self.run_body(body)
                self.assertEqual([f["count"] for f in document["findings"]], [1])

    def test_every_check_is_screened(self):
        for kind, body in {
            "nan": "out[i] = isinf(1 / (2 + 3e38f * (in[i] == 5) * 9));",
            "overflow": "out[i] = in[i] * (in[i] == 5 ? INT_MAX : 1);",
            "uninitialized": "int v; if (in[i] != 5) v = 1; if (v) out[i] = 1;",
        }.items():
            with self.subTest(kind):
                document, _ = self.run_body(body, "--check", "all")
                self.assertEqual(
                    [(f["kind"], f["count"]) for f in document["findings"]], [(kind, 1)]
                )

    def test_an_infinity_that_is_only_passed_on_is_no_finding(self):
        body = "float far = in[i] == 5 ? INFINITY : 1; out[i] = far + in[i] > 9;"
        self.assert_clean(self.run_body(body, "--check", "nan")[0])

    def test_a_failure_in_a_late_frame_has_its_frame(self):
        body = "out[i] += 1; assert(i != 5 || out[i] < 306);"
        document, out = self.run_body(body, "--frames", 500)
        self.assertEqual([(f["frame"], f["count"]) for f in document["findings"]], [(300, 1)])
        np.testing.assert_array_equal(out, np.arange(ITEMS) + 301)

    @unittest.skipUnless(DRIVER == "pocl3", "it counts on local memory that outlasts a launch")
    def test_a_failure_that_does_not_come_again_is_still_an_error(self):
        body = "volatile local int mark; if (i == 5) { assert(mark == 1234); mark = 1234; } }"
        self.write("k.cl", HELPER + body)
        one_thread = {"POCL_MAX_PTHREAD_COUNT": "1"}
        findings = self.report("run", "k.cl", "-g", ITEMS, env=one_thread)["findings"]
        self.assertEqual([(f["severity"], f["line"]) for f in findings], [("error", 6)])
        self.assertIn("failed in work-item 5, and not when", findings[0]["message"])
