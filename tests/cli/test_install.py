"""Installs the build, and packs it."""

import gzip
import os
import re
import subprocess
import unittest

from support import BUILD, DEVICE, ROOT, FolderTest, needs_debians_pocl

PROJECT = """\
cmake_minimum_required(VERSION 3.15)
project(User C)
find_package(Clyde 0.1 REQUIRED)
enable_testing()
add_executable(faulty "${CASES}/programs/late_batch.c")
add_executable(fixed "${CASES}/programs/late_batch.c" header.c)
target_compile_definitions(fixed PRIVATE FIXED)
target_link_libraries(faulty OpenCL)
target_link_libraries(fixed OpenCL Clyde::header)
clyde_add_test(NAME faulty COMMAND faulty)
clyde_add_test(NAME fixed COMMAND fixed "two words" CHECKS bounds races)
clyde_add_test(NAME failing COMMAND sh -c "$<TARGET_FILE:fixed> && false")
clyde_add_test(NAME known COMMAND faulty BASELINE known.json)
clyde_add_test(NAME launch LAUNCHES "my kernels")
clyde_add_test(NAME racing LAUNCHES "my kernels/k.toml" CHECKS races)
"""


class InstallTest(FolderTest):
    def output(self, *command):
        return subprocess.check_output(command, cwd=self.folder, text=True)

    def test_it_works_from_any_prefix(self):
        self.output("cmake", "--install", BUILD, "--prefix", "first")
        prefix = (self.folder / "first").rename(self.folder / "moved ü")
        os.symlink(prefix / "bin/clyde", self.folder / "clyde")
        self.assertIn(
            "1 passed",
            self.output("./clyde", "test", prefix / "share/clyde/examples/blur.toml", "-d", "cpu"),
        )
        self.output("./clyde", "capture", "-o", "out", "--", BUILD / "bench-bare-program", "cpu")
        self.assertTrue((self.folder / "out/001-multiply.toml").exists())
        page = gzip.decompress((prefix / "share/man/man1/clyde.1.gz").read_bytes()).decode()
        self.assertIn(".SH CLYDE CAPTURE", page)
        self.assertIn("\\fB\\-\\-sarif FILE\\fR", page)
        for line, choices in (
            ("t", "test trace tune"),
            ("run --sa", "--sarif --save --save-launch --save-source"),
            ("--v", "--version"),
        ):
            script = f'. "$0"; COMP_WORDS=(clyde {line}); COMP_CWORD={len(line.split())}; '
            script += '_clyde ./clyde; echo "${COMPREPLY[*]}"'
            offered = self.output(
                "bash", "-c", script, prefix / "share/bash-completion/completions/clyde"
            )
            self.assertEqual(sorted(offered.split()), choices.split())

    def test_a_cmake_project_runs_its_launches_and_programs_under_ctest(self):
        self.output("cmake", "--install", BUILD, "--prefix", "pre fix", "--component", "cli")
        self.write("CMakeLists.txt", PROJECT)
        self.write("header.c", '#if !__has_include("clyde.h")\n#error no header\n#endif\n')
        self.write("my kernels/k.cl", "kernel void k(global int* o) { *o = get_global_id(0); }")
        self.write("my kernels/k.toml", 'format = 1\nsource = "k.cl"\n[[step]]\nglobal = [4]\n')
        settings = [f"-DCMAKE_PREFIX_PATH={self.folder}/pre fix", f"-DCLYDE_TEST_DEVICE={DEVICE}"]
        self.output("cmake", "-B", "b", "-G", "Ninja", f"-DCASES={ROOT}/tests/cases", *settings)
        self.output("cmake", "--build", "b")
        self.output(
            "sh", "-c", "'pre fix/bin/clyde' check --save-baseline known.json -- b/faulty 2>&1; :"
        )
        results = self.output("sh", "-c", "ctest --test-dir b -L clyde 2>&1; :")
        self.assertEqual(
            dict(re.findall(r"#\d: (\w+) \W+(\w+)", results)),
            {
                **dict.fromkeys(("fixed", "known", "launch"), "Passed"),
                **dict.fromkeys(("faulty", "failing", "racing"), "Failed"),
            },
        )

    @needs_debians_pocl
    @unittest.skipIf(BUILD != ROOT / "build", "the script packs the usual build")
    def test_the_archive_finds_faults_with_its_own_libraries(self):
        # This PATH has no micromamba, which would add minutes for the older glibc.
        archive = self.output("env", "PATH=/usr/bin:/bin", ROOT / "scripts/package", self.folder)
        (self.folder / "any ü").mkdir()
        self.output("tar", "-xf", archive.strip(), "-C", "any ü", "--strip-components", "1")
        self.output("cc", "-g", ROOT / "tests/cases/programs/late_batch.c", "-lOpenCL")
        script = 'LD_DEBUG=files LD_DEBUG_OUTPUT=loads "any ü/bin/clyde" "$@" 2>&1; echo status $?'
        example = "any ü/share/clyde/examples/find_the_overrun.toml"
        for words, finding in (
            (["run", example], "find_the_overrun.cl:9:20: error: read of values[100]"),
            (["check", "--", "./a.out"], "but data has 31976 elements"),
        ):
            printed = self.output("sh", "-c", script, "sh", *words)
            self.assertIn(finding, printed)
            self.assertTrue(printed.endswith("status 1\n"))
        loads = [path.read_text() for path in self.folder.glob("loads.*")]
        self.assertIn("any ü/lib/clyde/libraries/libclang-cpp", "".join(loads))
        beside_the_driver = [text for text in loads if "libpocl" in text]
        self.assertGreater(len(beside_the_driver), 1)
        self.assertNotIn("/lib/clyde/libraries/", "".join(beside_the_driver))

    def test_only_the_windows_package_needs_qt(self):
        self.output("cpack", "--config", BUILD / "CPackConfig.cmake")
        packages = {p.name.split("_")[0]: p for p in self.folder.glob("*.deb")}
        needs = self.output("dpkg-deb", "--field", packages["clyde"], "Depends")
        self.assertNotIn("qt", needs)
        for name in "libclang-cpp", "libclang-common", "opencl-icd", "libopencl":
            self.assertIn(name, needs)
        self.assertIn(
            "usr/include/clyde.h", self.output("dpkg-deb", "--contents", packages["clyde"])
        )
        if (BUILD / "clyde-gui").exists():
            self.assertRegex(
                self.output("dpkg-deb", "--field", packages["clyde-gui"], "Depends"),
                r"clyde \(= .*libqscintilla2",
            )
            self.assertIn(
                "applications/clyde.desktop",
                self.output("dpkg-deb", "--contents", packages["clyde-gui"]),
            )
