"""`clyde format`."""

import re
import shutil

from support import ROOT, FolderTest, clyde

FORMATTED = """\
#include "b.h"
#include "a.h"
constant sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST;

__attribute__((reqd_work_group_size(8, 8, 1))) kernel void blur(read_only image2d_t in,
                                                                global float4* restrict out)
{
    local float tile[8];
    private int new = get_global_id(0);
    private float4* class = 0;
    uint mask = (uint)-1 & (uint)new;
    float4 colour = (float4)(1.0f, -2.0f, 3.0f, 4.0f) * (float4)-1.0f;
    global uchar16* bytes = (global uchar16*)&out[new * 2];
    colour.xy = (float2)(colour.s3, -colour.lo.x);
#pragma unroll 2
    for (int i = 0; i < 4; i++)
        out[i] = colour * read_imagef(in, sampler, (int2)(i, 0));
}
"""


class FormatTest(FolderTest):
    def format(self, *words):
        return clyde("format", *words, cwd=self.folder)

    def test_opencl_s_own_forms(self):
        squeezed = re.sub(r"(?m)^ +| ?([-=*,&|]) ?", r"\1", FORMATTED)
        path = self.write("k.cl", squeezed)
        self.assertEqual(self.format("k.cl").returncode, 0)
        self.assertEqual(path.read_text(), FORMATTED)
        self.assertEqual(self.format("--check", "k.cl").returncode, 0)

    def test_check_names_the_line_and_changes_nothing(self):
        text = FORMATTED.replace("tile[8]", "tile [8]")
        path = self.write("k.cl", text)
        done = self.format("--check", "k.cl")
        self.assertEqual((done.returncode, path.read_text()), (1, text))
        self.assertRegex(done.stderr, r"^k.cl:8:\d+: error: this is not formatted")

    def test_the_nearest_style_counts(self):
        self.write(".clang-format", "BasedOnStyle: LLVM\nIndentWidth: 8\n")
        self.write("a/.clang-format", "BasedOnStyle: LLVM\nIndentWidth: 3\n")
        self.write("c/.clang-format", "DisableFormat: true\n")
        text = "kernel void k(global int*o){o[0]=1;o[1]=2;}\n"
        paths = [self.write(name, text) for name in ("a/b/k.cl", "k.cl", "c/k.cl")]
        self.assertEqual(self.format(*paths).returncode, 0)
        for path, indent in zip(paths, (" " * 3, " " * 8)):
            self.assertEqual(
                path.read_text(),
                f"kernel void k(global int *o) {{\n{indent}o[0] = 1;\n{indent}o[1] = 2;\n}}\n",
            )
        self.assertEqual(paths[2].read_text(), text)

    def test_no_style_moves_a_qualifier(self):
        self.write(".clang-format", "QualifierAlignment: Right\n")
        text = "kernel void k(const global uint *in, const uchar4 c) {}\n"
        path = self.write("k.cl", text)
        self.assertEqual((self.format(path).returncode, path.read_text()), (0, text))

    def test_a_file_keeps_its_encoding_and_its_line_ends(self):
        before, after = "// größe\nint f(){return 1;}\n", "// größe\nint f()\n{\n    return 1;\n}\n"
        for encoding, end in ("utf-8-sig", "\r\n"), ("latin-1", "\n"), ("utf-16", "\r\n"):
            with self.subTest(encoding):
                path = self.write("k.cl", before.replace("\n", end).encode(encoding))
                self.assertEqual(self.format("k.cl").returncode, 0)
                self.assertEqual(path.read_bytes(), after.replace("\n", end).encode(encoding))

    def test_bad_input_is_named_and_the_other_files_are_formatted(self):
        self.write("bad/.clang-format", "IndentWidth: wide\n")
        text = "int  a;\n"
        kept = [self.write(name, text) for name in ("bad/k.cl", "host.py", "k.toml")]
        good = self.write("k.cl", text)
        done = self.format(*kept, "missing.cl", "k.cl")
        self.assertEqual((done.returncode, good.read_text()), (2, "int a;\n"))
        self.assertEqual([path.read_text() for path in kept], [text] * 3)
        for name in ".clang-format:1:14: error: invalid number", "host.py", "k.toml", "missing.cl":
            self.assertIn(name, done.stderr)

    def test_only_spaces_change_in_real_kernels_and_a_second_time_nothing(self):
        originals = [*ROOT.glob("kernels/*.cl"), *ROOT.glob("tests/checks/*/*.cl")]
        copies = [shutil.copy(path, self.folder / f"{i}.cl") for i, path in enumerate(originals)]
        self.assertGreater(len(copies), 50)
        self.assertEqual(self.format(*copies).returncode, 0)
        for original, copy in zip(originals, copies):
            # A long comment is wrapped, which adds its marks.
            self.assertEqual(
                *(re.sub(rb"[\s\\/*]", b"", path.read_bytes()) for path in (original, copy)),
                original,
            )
        self.assertEqual(self.format("--check", *copies).stderr, "")
