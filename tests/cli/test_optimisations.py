"""A check that is made cheaper gives the same findings, so these tests read the rewritten text."""

import unittest

from support import DRIVER, FolderTest

CHECKS = "bounds,division,races,uninit"
TILE = """local int t[8];
    int l = get_local_id(0);
    t[l] = l;
    barrier(CLK_LOCAL_MEM_FENCE);
    a[i] = t[7 - l];"""
# No proof can follow an index that comes from memory.
DATA_TILE = TILE.replace("t[l] = l", "t[b[l]] = l")


class Optimisations(FolderTest):
    def text_of(self, body, *words, env=None, helper=""):
        source = helper + "kernel void k(global int* a, global int* b) { int i = get_global_id(0);"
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

    def test_a_rehearsal_leaves_out_what_intervals_cannot(self):
        helper = "void put(global int* p, int at, int v) { p[at] = v; }\n"
        for body in (
            TILE,
            "put(a, i % 8 * 2 + i / 8, 1);",
            "for (int j = i; j < 16; j += get_global_size(0)) a[j] += b[j];",
            "if (i % 2) a[i - 1] = a[i];",
            "a[(int)(get_global_id(0) - 1) + 1 ^ 8] = 1;",
            "int own[4]; for (int j = 0; j < 4; j++) own[j] = j; a[i] = own[b[i] & 3] < 2;",
            "volatile int at = 15 - i; a[at] = 16 / (8 - at % 8);",
            """local int t[8]; int l = get_local_id(0); t[l] = b[i];
            for (int gap = 4; gap; gap /= 2) {
                barrier(CLK_LOCAL_MEM_FENCE);
                if (l < gap) t[l] ^= t[l + gap];
            }
            if (l == 0) a[get_group_id(0)] = t[0];""",
        ):
            with self.subTest(body):
                usual = self.text_of("", "--check", CHECKS).count("__clyde_claim(")
                text = self.text_of(body, "--check", CHECKS, helper=helper)
                self.assertEqual(text.count("__clyde_claim("), usual)
                self.assertNotIn("__clyde_touch", (self.folder / "built.cl").read_text())

    def test_a_proof_must_hold_in_every_step_and_frame(self):
        self.write(
            "k.cl",
            "kernel void k(global int* out, int shift) {\n"
            "    out[(get_global_id(0) >> shift) + get_global_size(0) - 64] = get_global_id(0);\n}",
        )
        step = "[[step]]\nglobal = ['{}']\nlocal = [16]\nargs = {{ shift = {} }}\n".format
        for frames, steps, kind in (
            (1, step(64, 1) + step(64, 0), "data-race"),
            (1, step(64, 0) + step(64, 1), "data-race"),
            (1, step(32, 0) + step(64, 0), "out-of-bounds"),
            (2, step("64 - 32 * frame", 0), "out-of-bounds"),
        ):
            with self.subTest(steps):
                head = f"source = 'k.cl'\nframes = {frames}\nbuffers.out = 'zeros[64]'\n"
                document = self.report("run", self.write("k.toml", head + steps), "--check=all")
                errors = [f for f in document["findings"] if f["severity"] == "error"]
                self.assertEqual([(f["kind"], f["line"]) for f in errors], [(kind, 2)])

    def test_a_part_of_an_argument_is_as_good_as_a_scalar(self):
        source = """typedef struct { float scale; int step; } Grid;
        kernel void k(global int* a, int2 size, Grid grid) {
            CHANGE; a[get_global_id(0) * grid.step + size.y] = 1;
        }"""
        values = {"a": "zeros[32]", "size": "(9, 1)", "grid": "{scale = 1, step = 2}"}
        document, text = self.rewritten(source.replace("CHANGE", ""), "-g", 16, **values)
        self.assert_clean(document)
        self.assertNotIn("__clyde_fits", text)
        for change in "size.y = 2", "size += 1", "grid.step++", "int* p = &grid.step; *p = 3":
            document = self.run_source(source.replace("CHANGE", change), "-g", 16, **values)
            self.assertEqual([f["kind"] for f in document["findings"]], ["out-of-bounds"], change)

    def test_only_what_the_launch_reaches_is_built(self):
        helper = "kernel void other(global int* p) { p[0] = 271828; }\n"
        self.text_of("a[i] = 1;", "-k", "k", helper=helper)
        self.assertNotIn("271828", (self.folder / "built.cl").read_text())

    def test_helpers_with_many_copies_stay_out_of_line(self):
        helper = "inline int f0(int v) { assert(v != 99); return v; }\n" + "".join(
            f"inline int f{n + 1}(int v) {{ return f{n}(v) ^ f{n}(v + 1) ^ f{n}(v + 2); }}\n"
            for n in range(4)
        )
        source = helper + "kernel void k(global int* a) { a[0] = f4(get_global_id(0) * 33); }"
        env = {"CLYDE_DRIVER_TRAITS": "compilesBranchesSlowly=1"}
        document, _ = self.rewritten(source, "-g", 4, env=env, a="zeros[1]")
        self.assertIn("__attribute__((noinline)) f0", (self.folder / "built.cl").read_text())
        (finding,) = document["findings"]
        self.assertEqual((finding["count"], finding["samples"][0]["global_id"]), (1, [3, 0, 0]))
        self.assertEqual([note["line"] for note in finding["related"]], [2, 3, 4, 5, 6])

    @unittest.skipUnless(DRIVER == "intel", "only its vectoriser is so slow")
    def test_many_sites_turn_intels_vectoriser_off(self):
        for count, is_off in (4, False), (60, True):
            text = self.text_of("a[i] += b[i] + 1;" * count, "--no-proofs")
            self.assertEqual("intel_vec_len_hint(1)" in text, is_off)

    def test_a_buffer_that_is_only_read_has_no_shadow(self):
        text = self.text_of("a[i] = b[0] + b[1];", "--check", "races", "--no-proofs")
        self.assertEqual(text.count("__clyde_touch("), 1)

    def test_a_read_that_no_write_can_meet_changes_no_shadow_word(self):
        self.assertIn("__CLYDE_ALONE", self.text_of(DATA_TILE, "--check", "races"))
        self.assertNotIn(
            "__CLYDE_ALONE", self.text_of(DATA_TILE, "--check", "races", "--no-proofs")
        )

    def test_the_race_check_does_not_repeat_the_bounds_check(self):
        self.assertIn("__CLYDE_IN_RANGE", self.text_of(DATA_TILE, "--check", "races,bounds"))
        self.assertNotIn("__CLYDE_IN_RANGE", self.text_of(DATA_TILE, "--check", "races"))

    def test_the_shadow_of_local_memory_lies_beside_it(self):
        for serial in "01":
            env = {"CLYDE_DRIVER_TRAITS": f"runsGroupsSerially={serial}"}
            self.text_of(DATA_TILE, "--check", "races", env=env)
            whole = (self.folder / "built.cl").read_text()
            self.assertIn("#define __CLYDE_HAS_NEAR 1u", whole)
            self.assertIn(f"#define __CLYDE_SERIAL_GROUPS {serial}u", whole)

    def test_only_a_kernel_that_stores_a_pointer_pays_for_the_table(self):
        self.assertNotIn("__clyde_table", self.text_of("global int* p = a + i; *p = 1;"))
        self.assertIn("__clyde_table", self.text_of("global int* p[1] = {a + i}; *p[0] = 1;"))

    def test_an_unknown_trait_is_named(self):
        document = self.report("devices", env={"CLYDE_DRIVER_TRAITS": "isFast=1"})
        self.assert_refused(document, "isFast=1", "runsGroupsSerially")
