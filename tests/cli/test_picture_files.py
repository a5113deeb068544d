"""JPEG, TIFF, OpenEXR and .npz, against other programs' readers and writers."""

import struct
import subprocess

import numpy as np
import tifffile
from PIL import Image, ImageOps
from support import FolderTest

RANDOM = np.random.default_rng(5)


def photograph(height=21, width=34):
    y, x = np.mgrid[:height, :width]
    return np.stack([7 * x, 11 * y, 3 * (x + y)], -1).astype("u1")


def exr_bytes(channels, corner=(0, 0)):
    """An uncompressed file of scan lines, by the format's description."""

    def attribute(name, kind, value):
        return f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value

    names = sorted(channels)
    height, width = channels[names[0]].shape
    kinds = {"uint32": 0, "float16": 1, "float32": 2}
    listed = b"".join(
        name.encode() + struct.pack("<xi4xii", kinds[channels[name].dtype.name], 1, 1)
        for name in names
    )
    box = struct.pack("<4i", *corner, corner[0] + width - 1, corner[1] + height - 1)
    head = struct.pack("<ii", 20000630, 2) + attribute("channels", "chlist", listed + b"\0")
    head += attribute("compression", "compression", b"\0")
    head += attribute("dataWindow", "box2i", box) + attribute("displayWindow", "box2i", box)
    head += attribute("lineOrder", "lineOrder", b"\0") + b"\0"
    rows = [b"".join(channels[name][y].tobytes() for name in names) for y in range(height)]
    first, size = len(head) + 8 * height, 8 + len(rows[0])
    head += struct.pack(f"<{height}Q", *range(first, first + size * height, size))
    lines = (struct.pack("<ii", corner[1] + y, len(row)) + row for y, row in enumerate(rows))
    return head + b"".join(lines)


class PictureFiles(FolderTest):
    def through(self, element, spec, output="out.npy"):
        source = f"kernel void k(global const {element}* a) {{}}"
        return self.run_source(source, "-g", 1, "--ndebug", "--save", f"a={output}", a=spec)

    def read(self, element, spec):
        self.assert_clean(self.through(element, spec))
        return np.load(self.folder / "out.npy")

    def assert_equal(self, got, expected):
        self.assertEqual(got.shape, expected.shape)
        np.testing.assert_array_equal(got, expected)

    def test_jpeg_in_each_orientation(self):
        for orientation in range(1, 9):
            exif = Image.Exif()
            exif[0x0112] = orientation
            path = self.folder / "A photo.JPG"
            Image.fromarray(photograph()).save(path, exif=exif, progressive=orientation % 2 == 0)
            with self.subTest(orientation), Image.open(path) as picture:
                expected = np.array(ImageOps.exif_transpose(picture))
                self.assert_equal(self.read("uchar", "@A photo.JPG"), expected)

    def test_jpeg_is_scaled_only_with_a_word(self):
        Image.fromarray(photograph()[..., 0]).save(self.folder / "p.jpg")
        stored = self.read("uchar", "@p.jpg")
        self.assert_equal(self.read("float", "@p.jpg:stored"), stored)
        self.assert_equal(self.read("float", "@p.jpg:scaled"), (stored / 255).astype("f4"))
        (warning,) = self.through("float", "@p.jpg")["findings"]
        self.assertIn("scaled to 0..1", warning["message"])

    def test_jpeg_with_bytes_between_its_parts(self):
        Image.fromarray(photograph()).save(self.folder / "p.jpg")
        whole = (self.folder / "p.jpg").read_bytes()
        self.write("padded.jpg", whole.replace(b"\xff\xdb", b"\0\0\xff\xdb", 1) + b"trailer")
        self.assert_equal(self.read("uchar", "@padded.jpg"), self.read("uchar", "@p.jpg"))

    def test_jpeg_is_written(self):
        np.save(self.folder / "p.npy", (photograph() / 255).astype("f4"))
        self.assert_clean(self.through("float3", "@p.npy", "p.jpg"))
        with Image.open(self.folder / "p.jpg") as picture:
            np.testing.assert_allclose(np.array(picture), photograph().astype(int), atol=5)
        self.assert_refused(self.through("int", "fill(300)[2, 2]", "p.jpg"), "300", ".tif")

    def test_tiff_keeps_its_values_in_every_layout(self):
        layouts = [
            {},
            {"byteorder": ">", "rowsperstrip": 5, "compression": "zlib"},
            {"tile": (16, 16), "bigtiff": True},
        ]
        for code, element in {"u1": "uchar", "u2": "float", "i4": "int", "f4": "float"}.items():
            values = (RANDOM.random((21, 34, 3)) * {"u1": 255}.get(code, 60000)).astype(code)
            for layout in layouts:
                with self.subTest(code, layout=layout):
                    tifffile.imwrite(self.folder / "p.tif", values, photometric="rgb", **layout)
                    self.assert_equal(self.read(element, "@p.tif"), values)
            planes = values.transpose(2, 0, 1)
            tifffile.imwrite(self.folder / "p.tif", planes, photometric="rgb", planarconfig=2)
            self.assert_equal(self.read(element, "@p.tif:g"), values[..., 1])
            self.assert_clean(self.through(element + "3", "@p.tif", "back.tiff"))
            self.assert_equal(tifffile.imread(self.folder / "back.tiff"), values)

    def test_tiff_scaled_turned_and_with_a_palette(self):
        values = RANDOM.integers(0, 65536, (3, 5)).astype("u2")
        tifffile.imwrite(self.folder / "p.tif", values, extratags=[(274, "H", 1, 6)])
        turned = np.rot90(values, -1)
        self.assert_equal(self.read("float", "@p.tif:scaled"), (turned / 65535).astype("f4"))
        indexed = Image.fromarray(photograph()).quantize(16)
        indexed.save(self.folder / "p.tif", compression="tiff_lzw")
        self.assert_equal(self.read("uchar", "@p.tif"), np.array(indexed.convert("RGB")))

    def test_the_pages_of_a_tiff_are_a_volume(self):
        volume = RANDOM.random((6, 7, 9)).astype("f4")
        tifffile.imwrite(self.folder / "v.tif", volume)
        self.assert_equal(self.read("float", "@v.tif"), volume)
        self.assert_clean(self.through("float", "@v.tif", "back.tif"))
        self.assert_equal(tifffile.imread(self.folder / "back.tif"), volume)
        whole = (self.folder / "back.tif").read_bytes()
        self.write("short.tif", whole[: len(whole) // 2])
        self.assert_refused(self.through("float", "@short.tif"), "not a whole")

    def test_exr(self):
        values = (RANDOM.standard_normal((5, 7, 4)) * 1000).astype("f2")
        channels = {name: values[..., i] for i, name in enumerate("RGBA")}
        self.write("p.exr", exr_bytes({**channels, "Z": values[..., 0]}, corner=(-3, 10)))
        self.assert_equal(self.read("float4", "@p.exr"), values)
        self.assert_clean(self.through("float4", "@p.exr", "back.exr"))
        tiling = ["exrmaketiled", "-z", "piz", "back.exr", "tiled.exr"]
        subprocess.run(tiling, cwd=self.folder, check=True)
        self.assert_equal(self.read("float", "@tiled.exr:b"), values[..., 2])
        self.write("layer.exr", exr_bytes({"beauty." + name: channels[name] for name in "RGBA"}))
        self.assert_equal(self.read("float4", "@layer.exr"), values)
        self.assert_refused(self.through("int", "zeros[2, 2]", "no.exr"), "no int")

    def test_as_images(self):
        source = """kernel void k(read_only image2d_t a, global float4* out)
                    { *out = read_imagef(a, (int2)(1, 0)); }"""
        self.write("p.exr", exr_bytes({"Y": np.array([[1, 7.5]], "f4")}))
        tifffile.imwrite(self.folder / "p.tif", np.array([[0, 65535]], "u2"))
        for file, grey in ("@p.exr", 7.5), ("@p.tif", 1):
            document = self.run_source(source, "-g", 1, "--print", "out", a=file, out="zeros[1]")
            self.assertEqual(document["buffers"]["out"], [grey, grey, grey, 1])

    def test_npz(self):
        first, second = RANDOM.random((3, 4)), np.arange(5)
        np.savez_compressed(
            self.folder / "two.npz", **{"höhe": np.asfortranarray(first), "b": second}
        )
        np.savez(self.folder / "one.npz", second)
        self.assert_equal(self.read("float", "@two.npz:höhe"), first.astype("f4"))
        self.assert_equal(self.read("int", "@one.npz"), second)
        self.assert_refused(self.through("int", "@two.npz"), "höhe", "colon")
        self.assert_refused(self.through("int", "@one.npz", "out.npz"), "writes none")
        whole = (self.folder / "one.npz").read_bytes()
        self.write("bad.npz", whole.replace(struct.pack("<qq", 3, 4), struct.pack("<qq", 3, 5)))
        self.assert_refused(self.through("int", "@bad.npz"), "bad.npz", "damaged")

    def test_damaged_and_oversized_files(self):
        noise = RANDOM.integers(0, 256, (64, 64)).astype("u1")
        Image.fromarray(noise).save(self.folder / "p.jpg")
        tifffile.imwrite(self.folder / "p.tif", noise)
        self.write("p.exr", exr_bytes({"Y": noise.astype("f4")}))
        np.savez(self.folder / "p.npz", noise)
        for ending in "jpg", "tif", "exr", "npz":
            whole = (self.folder / f"p.{ending}").read_bytes()
            for damaged in b"", b"not a picture", whole[:20], whole[: len(whole) * 3 // 4]:
                with self.subTest(ending, size=len(damaged)):
                    self.write(f"bad.{ending}", damaged)
                    document = self.through("uchar", f"@bad.{ending}")
                    self.assert_refused(document, f"bad.{ending}", "not a whole", "Save it again")
        with tifffile.TiffFile(self.folder / "p.tif", mode="r+b") as file:
            for tag in "ImageWidth", "ImageLength", "RowsPerStrip":
                file.pages[0].tags[tag].overwrite(2_000_000)
        self.assert_refused(self.through("uchar", "@p.tif"), "p.tif", "TiB")
