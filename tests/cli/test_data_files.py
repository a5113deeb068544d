"""Arguments of every kind, and files in and out. NumPy and PyPNG are the other side."""

import struct
import zlib

import numpy as np
import png
from support import FolderTest, needs_doubles

STRUCTS = """
typedef struct { char tag; float3 at; short pair[3]; } inner;
typedef struct { uchar flag; inner parts[2]; double mass; } nested;
typedef struct __attribute__((packed)) { char tag; int value; double mass; } tight;
typedef struct { char tag; int value __attribute__((aligned(32))); } loose;
"""
SCALARS = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4"}
SCALARS |= {"long": "i8", "ulong": "u8", "half": "f2", "float": "f4", "double": "f8"}


class DataFiles(FolderTest):
    def load(self, element, spec, *flags, **options):
        """The file as a kernel's `element*` gets it, written to out.npy."""
        self.write("k.cl", f"{STRUCTS} kernel void k(global {element}* in) {{}}")
        words = ["-g", "1", "-a", f"in={spec}", "--save", "in=out.npy", *flags]
        return self.report("run", "k.cl", *words, **options)

    def loaded(self, element, spec, *flags):
        self.assert_clean(self.load(element, spec, *flags))
        return np.load(self.folder / "out.npy")

    def assert_same(self, actual, expected):
        self.assertEqual((actual.dtype, actual.shape), (expected.dtype, expected.shape))
        np.testing.assert_array_equal(actual, expected)

    def save_png(self, name, pixels, **options):
        with open(self.folder / name, "wb") as file:
            png.Writer(pixels.shape[1], pixels.shape[0], **options).write(
                file, pixels.reshape(len(pixels), -1).tolist()
            )

    @needs_doubles
    def test_every_scalar_type(self):
        parameters = ", ".join(f"global {name}* {code}" for name, code in SCALARS.items())
        flags, arrays = [], {}
        for code in SCALARS.values():
            limits = np.finfo(code) if code[0] == "f" else np.iinfo(code)
            arrays[code] = np.array([[limits.min, limits.max], [0, 1]], code)
            np.save(self.folder / f"{code}.npy", arrays[code].astype(">" + code))
            flags += ["-a", f"{code}=@{code}.npy", "--save", f"{code}={code}.out.npy"]
        self.assert_clean(self.run_source(f"kernel void k({parameters}) {{}}", *flags))
        for code, array in arrays.items():
            self.assert_same(np.load(self.folder / f"{code}.out.npy"), array)

    @needs_doubles
    def test_versions_orders_and_shapes(self):
        values = np.arange(24, dtype="f4").reshape(2, 4, 3)
        for version in (1, 2, 3):
            with open(self.folder / "a.npy", "wb") as file:
                np.lib.format.write_array(file, np.asfortranarray(values, "f8"), (version, 0))
            self.assert_same(self.loaded("float", "@a.npy"), values)
        self.assert_same(self.loaded("float3", "@a.npy", "--save", "in=a.bin"), values)
        padded = np.fromfile(self.folder / "a.bin", "f4").reshape(2, 4, 4)
        self.assert_same(padded[..., :3], values)
        self.assert_same(self.loaded("float3", "@a.bin"), values.reshape(8, 3))
        np.save(self.folder / "a.npy", np.array([1 + 2j], "c8"))
        self.assert_same(self.loaded("float2", "@a.npy"), np.array([[1, 2]], "f4"))
        np.save(self.folder / "a.npy", np.bool_(True))
        self.assert_same(self.loaded("int", "@a.npy"), np.array([1], "i4"))

    @needs_doubles
    def test_unsafe_conversions_name_the_value_and_its_place(self):
        for element, values, message in [
            (
                "int",
                np.array([[1, 2], [2**31, 2**32]]),
                "at [1, 0]: 2147483648 does not fit an int",
            ),
            ("uint", np.array([0, -1], "i1"), "at [1]: -1 does not fit"),
            ("int", np.array([1.0, 2.5]), "2.5 is not a whole number"),
            ("float", np.array([1e300]), "1e+300 does not fit a float"),
            ("float4", np.zeros((4, 3)), "the shape 4 x 3"),
            ("float", np.array(["text"]), "not a number that OpenCL has"),
        ]:
            np.save(self.folder / "a.npy", values)
            self.assert_refused(self.load(element, "@a.npy"), "a.npy", message)

    @needs_doubles
    def test_structs_are_laid_out_as_the_device_does(self):
        paths = {
            "nested": ["flag", "parts", "parts[1]", "parts[0].at", "parts[0].pair", "mass"],
            "tight": ["tag", "value", "mass"],
            "loose": ["tag", "value"],
        }
        for name, fields in paths.items():
            offsets = [f"(ulong)&s->{field} - (ulong)s" for field in fields]
            body = "".join(f"o[{i}] = {e};" for i, e in enumerate(["sizeof *s", *offsets]))
            source = f"{STRUCTS} kernel void k(global {name}* s, global ulong* o) {{ {body} }}"
            flags = ["-g", "1", "--print", "o", "--save", "s=s.npy"]
            document = self.run_source(source, *flags, s="iota[2]", o=f"zeros[{len(fields) + 1}]")
            array = np.load(self.folder / "s.npy")

            def offset_of(path, array=array):
                view = array[:1]
                for part in path.replace("[", ".").replace("]", "").split("."):
                    view = view[:, int(part)] if part.isdigit() else view[part]
                return view.ctypes.data - array.ctypes.data

            ours = [array.itemsize, *map(offset_of, fields)]
            self.assertEqual(ours, self.assert_clean(document)["buffers"]["o"])
            self.assertEqual(self.loaded(name, "@s.npy").tobytes(), array.tobytes())

    @needs_doubles
    def test_structs_by_value_and_by_field_name(self):
        np.save(
            self.folder / "a.npy",
            np.array([(2.5, 7, 1)], [("mass", ">f4"), ("value", "i8"), ("tag", "u1")]),
        )
        source = (
            STRUCTS
            + """kernel void k(nested n, global tight* t, double3 v, global double* o) {
            o[0] = n.parts[1].at.z; o[1] = n.parts[1].pair[2]; o[2] = n.mass; o[3] = n.flag;
            o[4] = t->mass; o[5] = t->value; o[6] = v.z; }"""
        )
        value = "{parts = [{}, {at = (1, 2, 3), pair = [4, 5, 6]}], mass = 1e-300}"
        document = self.run_source(
            source, "-g", 1, "--print", "o", n=value, t="@a.npy", v="(0, 0, 9)", o="zeros[7]"
        )
        self.assertEqual(self.assert_clean(document)["buffers"]["o"], [3, 6, 1e-300, 0, 2.5, 7, 9])

    def test_null_and_one_buffer_in_two_parameters(self):
        source = (
            "kernel void k(global int* a, global int* b, global int* c) { *a += !c; *b += a == b; }"
        )
        document = self.run_source(source, "-g", "1", "--print", "b", a="[5]", b="a", c="null")
        self.assertEqual(self.assert_clean(document)["buffers"], {"b": [7]})

    @needs_doubles
    def test_pictures_of_every_kind(self):
        rgba = np.random.default_rng(1).integers(0, 256, (3, 5, 4), "u1")
        opaque = np.dstack([rgba[..., :3], np.full((3, 5), 255, "u1")])
        self.save_png("rgba.png", rgba, greyscale=False, alpha=True, interlace=True)
        self.assert_same(self.loaded("uchar4", "@rgba.png"), rgba)
        self.assert_same(self.loaded("uchar", "@rgba.png:g"), rgba[..., 1])
        self.save_png("rgb.png", rgba[..., :3], greyscale=False)
        self.assert_same(
            self.loaded("float4", "@rgb.png", "--save", "in=back.png"), (opaque / 255).astype("f4")
        )
        rows = png.Reader(bytes=(self.folder / "back.png").read_bytes()).read()[2]
        self.assert_same(np.array(list(rows), "u1").reshape(3, 5, 4), opaque)
        self.save_png(
            "palette.png",
            np.arange(15).reshape(3, 5),
            palette=list(map(tuple, rgba.reshape(15, 4)[:, :3].tolist())),
        )
        self.assert_same(self.loaded("int", "@palette.png"), rgba[..., :3].astype("i4"))
        deep = rgba[..., 0].astype("u2") * 256 + 3
        self.save_png("deep.png", deep, greyscale=True, bitdepth=16)
        self.assert_same(self.loaded("ushort", "@deep.png", "--save", "in=back.png"), deep)
        self.assert_same(self.loaded("float", "@back.png"), (deep / 65535).astype("f4"))
        self.assert_refused(self.load("uchar", "@deep.png"), "does not fit a uchar")

    def test_images_and_samplers(self):
        self.save_png("a.png", np.array([[[255, 0, 51], [0, 255, 0]]]), greyscale=False)
        source = """kernel void k(read_only image2d_t a, read_only image2d_t swapped,
                read_only image1d_t line, read_only image3d_t volume, sampler_t s,
                write_only image2d_t out, global float4* o) {
            o[0] = read_imagef(a, (int2)(0, 0));
            o[1] = read_imagef(swapped, (int2)(0, 0));
            o[2] = read_imagef(line, s, 1.5f);
            o[3] = convert_float4(read_imageui(volume, (int4)(1, 0, 1, 0)));
            write_imagef(out, (int2)(1, 0), o[0]); }"""
        document = self.run_source(
            source,
            *["-g", "1", "--print", "o", "--print", "out"],
            a="@a.png",
            swapped="@a.png as bgra unorm_int8",
            line="[1, 3] as r float",
            volume="iota[2, 1, 2] as rgba unsigned_int16",
            s="sampler(normalized, repeat, linear)",
            out="zeros[1, 2] as rgba unorm_int8",
            o="zeros[4]",
        )
        buffers = self.assert_clean(document)["buffers"]
        np.testing.assert_allclose(
            buffers["o"], [1, 0, 0.2, 1] * 2 + [2, 0, 0, 1, 12, 13, 14, 15], atol=1e-6
        )
        self.assertEqual(buffers["out"], [0, 0, 0, 0, 255, 0, 51, 255])

    @needs_doubles
    def test_csv_round_trip_in_a_locale_with_decimal_commas(self):
        self.write("a.csv", "tag;value;mass\r\n1;-2;0,1\r\n".encode("utf-16"))
        german = {"LC_ALL": "de_DE.UTF-8"}
        self.assert_clean(self.load("tight", "@a.csv", "--save", "in=b.csv", env=german))
        self.assertEqual((self.folder / "b.csv").read_text(), "tag,value,mass\n1,-2,0.1\n")
        matrix = self.loaded("float", "iota[3, 2]", "--save", "in=b.csv")
        self.assert_same(np.loadtxt(self.folder / "b.csv", "f4", delimiter=","), matrix)
        self.assert_same(self.loaded("float", "@b.csv"), matrix)

    @needs_doubles
    def test_csv_as_r_pandas_and_numpy_write_it(self):
        table = [[1, 2], [3, 4]]
        for text, selector, values in [
            (",0,1\n0,1,2\n1,3,4\n", "", table),
            (",0\n0,5\n1,6\n", "", [5, 6]),
            ('"a" "b"\n"1" 1 2\n"2" 3 4\n', "", table),
            ('"a","b"\n"1",1,2\n"2",3,4\n', ":a", [1, 3]),
            ('"x"\n"1" 5\n"2" 6\n', "", [5, 6]),
            ('"","a","b"\n"one",1,2\n"two",3,4\n', "", table),
            ("#run 7, 2024\na,b\n# in mm, 3\n1,2\n#9,9\n3,4\n", "", table),
            ("# made in 2024\n# x y\n1 2\n3 4\n", ":y", [2, 4]),
            ("colour,n\n#ff0000,5\n#00ff00,6\n", ":n", [5, 6]),
            ("a,,b\n1,,2\n3,,4\n", "", table),
            ("Results\n1,2\n3,4\n", "", table),
            ("Results, final\n5,2,0\n3,4,0\n", "", [[5, 2, 0], [3, 4, 0]]),
            ("a,b\n1,1,2\n2,3,4\n", "", table),
        ]:
            with self.subTest(text):
                self.write("a.csv", text)
                self.assertEqual(self.loaded("int", "@a.csv" + selector).tolist(), values)

    @needs_doubles
    def test_csv_with_missing_values(self):
        for text, place in [
            ('x\n1\n""\n3\n', "line 3"),
            ('x\n""\n2\n', "line 2"),
            ("a,b,c\n1,,2\n3,,4\n", "column 2"),
            ("a,b,c\n1,2,\n3,4,\n", "column 3"),
            ("1,,2\n3,,4\n", "column 2"),
        ]:
            with self.subTest(text):
                self.write("a.csv", text)
                self.assert_refused(self.load("float", "@a.csv"), place, "missing")

    @needs_doubles
    def test_pictures_keep_their_own_values_and_channels(self):
        pixels = np.array([[0, 1], [2, 3]], "u1")
        self.save_png("a.png", pixels, greyscale=True, bitdepth=2, transparent=2)
        self.assert_same(self.loaded("uchar", "@a.png"), pixels)
        self.assertEqual(self.loaded("uchar", "@a.png:a").tolist(), [[3, 3], [0, 3]])
        self.assertEqual(self.loaded("float", "@a.png")[1, 1], 1)
        source = """kernel void k(read_only image2d_t in, global float4* out) {
            *out = read_imagef(in, (int2)(1, 1)); }"""
        document = self.run_source(source, "-g1", "--print=out", **{"in": "@a.png"})
        self.assertEqual(document["buffers"]["out"], [1, 1, 1, 1])

    @needs_doubles
    def test_truncated_and_lying_files_are_refused(self):
        np.save(self.folder / "a.npy", np.zeros(100, "f4"))
        whole = (self.folder / "a.npy").read_bytes()
        for contents, message in [
            (whole[:-1], "cut short"),
            (whole[:20], "cut short"),
            (whole.replace(b"(100,), }" + b" " * 9, b"(274877906944,), }"), "1 TiB"),
            (whole.replace(b"'descr'", b"'other'"), "damaged"),
            (b"1,2,3", "not a .npy file"),
        ]:
            self.write("a.npy", contents)
            self.assert_refused(self.load("float", "@a.npy"), "a.npy", message)

        self.save_png("a.png", np.zeros((8, 8), "u1"), greyscale=True)
        whole = (self.folder / "a.png").read_bytes()
        header = b"IHDR" + struct.pack(">II", 999_999, 999_999) + whole[24:29]
        lying = whole[:12] + header + struct.pack(">I", zlib.crc32(header)) + whole[33:]
        for contents in (lying, whole[:45], b"not a picture at all"):
            self.write("a.png", contents)
            self.assert_refused(self.load("float", "@a.png"), "a.png")
        self.write("a.bin", b"12345")
        self.assert_refused(self.load("float", "@a.bin"), "not a multiple")
        self.assert_refused(self.load("float", "zeros[1 << 42]"), "largest buffer")

    @needs_doubles
    def test_a_failed_save_keeps_the_old_file(self):
        self.write("old.png", "precious")
        self.assert_refused(
            self.load("int", "[[1, 300]]", "--save", "in=old.png"), "in[0, 1] is 300"
        )
        self.assertEqual((self.folder / "old.png").read_text(), "precious")
        self.assertEqual(
            sorted(p.name for p in self.folder.iterdir()), ["k.cl", "old.png", "out.npy"]
        )
