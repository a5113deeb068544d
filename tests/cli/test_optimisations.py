"""A check that is made cheaper gives the same findings, so these tests read the rewritten text."""

import unittest

from support import DRIVER, FolderTest

TILE = """local int t[8];
    int l = get_local_id(0);
    t[l] = l;
    barrier(CLK_LOCAL_MEM_FENCE);
    a[i] = t[7 - l];"""


class Optimisations(FolderTest):
    def text_of(self, body, *words, env=None):
        source = "kernel void k(global int* a, global int* b) { int i = get_global_id(0);"
        source += body + "}"
        buffers = {"a": "zeros[16]", "b": "iota[16]"}
        document, text = self.rewritten(source, "-g", 16, "-l", 8, *words, env=env, **buffers)
        self.assert_clean(document)
        return text

    def test_proofs_leave_out_what_cannot_fail(self):
        for check, body, mark in (
            ("bounds", "a[i] = b[15 - i];", "__clyde_fits"),
            ("bounds", "int own[4] = {0}; own[i % 4]++;", "__clyde_claim"),
            ("division", "a[i] = b[i] / (i + 1);", "__clyde_claim"),
            ("races", "a[i] += b[15 - i];", "__clyde_touch"),
        ):
            with self.subTest(body):
                # A driver that cuts loops short has sites for that in every kernel.
                usual = self.text_of("", "--check", check).count(mark)
                self.assertEqual(self.text_of(body, "--check", check).count(mark), usual)
                unproved = self.text_of(body, "--check", check, "--no-proofs")
                self.assertGreater(unproved.count(mark), usual)

    @unittest.skipUnless(DRIVER == "intel", "only its vectoriser is so slow")
    def test_many_sites_turn_intels_vectoriser_off(self):
        for count, is_off in (4, False), (60, True):
            text = self.text_of("a[i] += b[i] + 1;" * count, "--no-proofs")
            self.assertEqual("intel_vec_len_hint(1)" in text, is_off)

    def test_a_buffer_that_is_only_read_has_no_shadow(self):
        text = self.text_of("a[i] = b[0] + b[1];", "--check", "races", "--no-proofs")
        self.assertEqual(text.count("__clyde_touch("), 1)

    def test_a_read_that_no_write_can_meet_changes_no_shadow_word(self):
        self.assertIn("__CLYDE_ALONE", self.text_of(TILE, "--check", "races"))
        self.assertNotIn("__CLYDE_ALONE", self.text_of(TILE, "--check", "races", "--no-proofs"))

    def test_the_race_check_does_not_repeat_the_bounds_check(self):
        self.assertIn("__CLYDE_IN_RANGE", self.text_of(TILE, "--check", "races,bounds"))
        self.assertNotIn("__CLYDE_IN_RANGE", self.text_of(TILE, "--check", "races"))

    def test_the_shadow_of_local_memory_lies_beside_it(self):
        for serial in "01":
            env = {"CLYDE_DRIVER_TRAITS": f"runsGroupsSerially={serial}"}
            self.text_of(TILE, "--check", "races", env=env)
            whole = (self.folder / "built.cl").read_text()
            self.assertIn("#define __CLYDE_HAS_NEAR 1u", whole)
            self.assertIn(f"#define __CLYDE_SERIAL_GROUPS {serial}u", whole)

    def test_only_a_kernel_that_stores_a_pointer_pays_for_the_table(self):
        self.assertNotIn("__clyde_table", self.text_of("global int* p = a + i; *p = 1;"))
        self.assertIn("__clyde_table", self.text_of("global int* p[1] = {a + i}; *p[0] = 1;"))

    def test_an_unknown_trait_is_named(self):
        document = self.report("devices", env={"CLYDE_DRIVER_TRAITS": "isFast=1"})
        self.assert_refused(document, "isFast=1", "runsGroupsSerially")
