"""The device properties, against clinfo as the independent reader."""

import re
import subprocess
import unittest

import pyopencl as cl
from support import clyde, needs_debians_pocl, needs_doubles, report

OCLGRIND = {"OCL_ICD_VENDORS": "/usr/lib/oclgrind/liboclgrind-rt-icd.so"}
OF_EXTENSIONS = re.compile(r"_(KHR|EXT|NV|AMD|INTEL|ARM)$|SPIR_VERSIONS")
# These follow the machine's state from one moment to the next.
UNSTEADY = {"CL_DEVICE_GLOBAL_MEM_SIZE", "CL_DEVICE_MAX_CLOCK_FREQUENCY"}


def as_clinfo_writes(name, value):
    def packed(match):
        major, minor, patch = map(int, match.groups())
        return f":{major << 22 | minor << 12 | patch:#x}"

    if isinstance(value, bool):
        return "CL_TRUE" if value else "CL_FALSE"
    if isinstance(value, list):
        return " ".join(re.sub(r" (\d+)\.(\d+)\.(\d+)$", packed, str(item)) for item in value)
    return f"{value:#x}" if name.endswith(("NUMERIC_VERSION", "VENDOR_ID")) else str(value)


def words(text):
    return sorted(text.replace("|", " ").replace(";", " ").split())


class Properties(unittest.TestCase):
    @needs_debians_pocl
    def test_every_core_property_is_clinfos(self):
        raw = subprocess.check_output(["clinfo", "--raw", "-d", "0:0"], text=True)
        theirs = dict(re.findall(r"^\S*\s+(CL_(?:DEVICE|PLATFORM|DRIVER)_\w+) *(.*)$", raw, re.M))
        ours = report("devices")["devices"][0]["properties"]
        # PoCL sets a bit here that OpenCL has only for floats, and clinfo leaves out.
        theirs["CL_DEVICE_DOUBLE_FP_CONFIG"] += " CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"
        core = [name for name in theirs if not OF_EXTENSIONS.search(name)]
        self.assertGreater(len(core), 100)
        for name in core:
            with self.subTest(name):
                if name in UNSTEADY:
                    self.assertAlmostEqual(ours[name] / int(theirs[name]), 1, delta=0.7)
                else:
                    self.assertEqual(words(as_clinfo_writes(name, ours[name])), words(theirs[name]))

    @needs_doubles
    def test_the_table_fits_and_all_has_the_lists(self):
        brief = clyde("devices", env={"COLUMNS": "60"}).stdout
        self.assertLessEqual(max(map(len, brief.splitlines())), 60)
        self.assertRegex(brief, r"Local memory +\S+ .iB \([\d,]+ bytes;\s+[\d,]+\s+floats\)")
        self.assertNotIn("cl_khr_fp64", brief)
        whole = " ".join(clyde("devices", "--all").stdout.split())
        for part in ("cl_khr_fp64", "rgba unorm_int8", "fused multiply-add"):
            self.assertIn(part, whole)

    def test_each_use_of_images_has_the_drivers_formats(self):
        ours = report("devices", "--all")["devices"][0]["properties"]
        context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
        for name, shape in (("_1D", "IMAGE1D"), ("", "IMAGE2D"), ("_3D", "IMAGE3D")):
            for use, access in (("", "READ_ONLY"), ("_WRITE", "WRITE_ONLY")):
                theirs = cl.get_supported_image_formats(
                    context, getattr(cl.mem_flags, access), getattr(cl.mem_object_type, shape)
                )
                self.assertEqual(len(ours[f"IMAGE_FORMATS{name}{use}"]), len(theirs))

    def test_a_refused_property_spoils_nothing(self):
        (device,) = report("devices", env=OCLGRIND)["devices"]
        self.assertIn(None, device["properties"].values())
        self.assertEqual(device["properties"]["CL_DEVICE_LOCAL_MEM_SIZE"], 32768)
        self.assertIn("unavailable", clyde("devices", "--all", env=OCLGRIND).stdout)
