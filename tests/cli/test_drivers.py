"""Drivers that are broken, short of room, or have more than Debian's PoCL."""

import json
import os
import resource
import shutil
import subprocess
import unittest
from pathlib import Path

from support import BUILD, DRIVER, FolderTest, clyde

ALL_CHECKS = "assert bounds division barriers nan races uninit overflow deep".split()


class Doctor(FolderTest):
    def vendors(self, **libraries):
        for name, library in libraries.items():
            self.write(f"vendors/{name}.icd", library + "\n")
        return {"OCL_ICD_VENDORS": str(self.folder / "vendors")}

    def doctor(self, status, env=None):
        done = clyde("doctor", "--json", env=env)
        self.assertEqual(done.returncode, status, done.stdout)
        return {Path(d["file"]).stem: d for d in json.loads(done.stdout)["drivers"]}

    def test_each_check_is_tried(self):
        devices = [device for driver in self.doctor(0).values() for device in driver["devices"]]
        self.assertEqual(devices[0]["checks"], ALL_CHECKS)
        self.assertEqual(devices[0]["tells_times"], DRIVER != "rusticl")

    def test_the_reason_why_a_driver_does_not_load(self):
        env = self.vendors(gone="/no/such/libdriver.so", other="libm.so.6")
        drivers = self.doctor(2, env)
        self.assertEqual([driver["loads"] for driver in drivers.values()], [False, False])
        self.assertIn("libm.so.6 is no OpenCL driver", drivers["other"]["problems"][0]["message"])
        self.write("k.cl", "kernel void k() {}")
        for words in ["doctor"], ["devices"], ["run", "k.cl"]:
            done = clyde(*words, cwd=self.folder, env=env)
            self.assertEqual(done.returncode, 2)
            self.assertIn("libdriver.so: cannot open shared object", done.stdout + done.stderr)

    def test_a_broken_driver_beside_a_good_one(self):
        env = self.vendors(gone="/no/such/libdriver.so")
        for file in Path(os.environ.get("OCL_ICD_VENDORS", "/etc/OpenCL/vendors")).glob("*.icd"):
            shutil.copy(file, self.folder / "vendors")
        drivers = self.doctor(1, env)
        self.assertFalse(drivers.pop("gone")["loads"])
        self.assertTrue(next(iter(drivers.values()))["devices"][0]["runs_kernels"])


class Limits(FolderTest):
    def test_a_time_of_zero_is_not_known(self):
        document = self.run_source("kernel void k(global int* a) { *a = 1; }", "-g", "1")
        self.assertEqual(document["kernel_ms"] is None, DRIVER == "rusticl")

    def test_a_global_size_of_zero(self):
        source = "kernel void k(global int* a, global int* b) { a[get_global_id(0)] = *b; }"
        document = self.run_source(source, "-g", "0", "--check=all", "--print=a", a="[7]")
        self.assertEqual((document["status"], document["buffers"]), ("ok", {"a": [7]}))
        self.assertIn("no work-item runs", document["findings"][0]["message"])

    def test_hidden_arguments_keep_within_the_size_of_all_parameters(self):
        devices = {device["id"]: device for device in self.report("devices")["devices"]}
        device = devices[self.run_source("kernel void k() {}")["device"]["id"]]
        most = device["properties"]["CL_DEVICE_MAX_PARAMETER_SIZE"] // 8
        names = [f"a{i}" for i in range(most * 3 // 4)]
        parameters = ", ".join(f"global int* {name}" for name in [*names, "last"])
        source = f"kernel void k({parameters}) {{\nlast[*a0 + 3] = 1; }}"
        arguments = dict.fromkeys(names, "a0") | {"a0": "zeros[4]", "last": "zeros[3]"}
        document, text = self.rewritten(source, "-g", "1", **arguments)
        self.assertIn("last has 3 elements", document["findings"][0]["message"])
        self.assertLess(text[: text.index(")")].count(","), most)

    @unittest.skipUnless(DRIVER == "pocl3", "the limit must leave room for the driver itself")
    def test_lack_of_memory_is_no_crash(self):
        self.write("k.cl", "kernel void k(global int* a, global int* b) { *a = *b; }")
        limit = 800_000 * 1024
        done = subprocess.run(
            [BUILD / "clyde", "run", "k.cl", "-g1", "-aa=zeros[1e8]", "-ab=zeros[6e7]", "--json"],
            cwd=self.folder,
            capture_output=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit)),
            check=False,
        )
        self.assert_refused(json.loads(done.stdout), "ran out of memory", kind="launch")


@unittest.skipUnless(DRIVER == "pocl3", "other drivers have no trap")
class Crashes(FolderTest):
    def crash(self, statement):
        return self.run_source(f"kernel void k(global int* a) {{ {statement} }}", "-g1", a="[1]")

    def test_one_that_the_optimiser_brings_about_is_an_error(self):
        document = self.crash("int one = 1; if (__builtin_constant_p(one) && *a) __builtin_trap();")
        (finding,) = document["findings"]
        self.assertEqual((document["status"], finding["kind"]), ("findings", "crash"))
        self.assertIn("optimiser off", finding["message"])

    def test_earlier_steps_print_once(self):
        self.write("k.cl", 'kernel void k(int n) { if (n) __builtin_trap(); printf("once\\n"); }')
        steps = "".join(f"[[step]]\nglobal = [1]\nargs = {{ n = {n} }}\n" for n in (0, 1))
        self.write("k.toml", 'format = 1\nsource = "k.cl"\n' + steps)
        self.assertEqual(self.report("run", "k.toml")["printed"], "once\n")

    def test_one_that_needs_the_checks_is_not_blamed_on_the_kernel(self):
        document = self.crash("assert(*a ? (__builtin_trap(), 1) : 1);")
        self.assert_refused(document, "and not without them", kind="launch")


@unittest.skipUnless(DRIVER == "intel", "Debian's PoCL has none of this")
class LaterOpenCL(FolderTest):
    def test_program_scope_variables_start_afresh(self):
        source = "global int total = 5;\nkernel void k(global int* a) { *a = ++total; }"
        for flags in [], ["--ndebug"]:
            flags += ["--options=-cl-std=CL2.0", "-g1", "--repeat=3", "--print=a"]
            self.assertEqual(self.run_source(source, *flags)["buffers"], {"a": [6]})

    def test_uneven_groups_need_a_later_language(self):
        for options in "-w", "-cl-std=CL2.0 -cl-uniform-work-group-size":
            document = self.run_source("kernel void k() {}", "-g10", "-l4", f"--options={options}")
            self.assert_refused(document, "does not divide", kind="launch")

    def test_the_driver_loads_without_help(self):
        done = clyde("devices", env={"LD_PRELOAD": ""})
        self.assertEqual((done.returncode, done.stderr), (0, ""))
