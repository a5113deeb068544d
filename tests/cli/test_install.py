"""Installs the build, and packs it."""

import gzip
import os
import subprocess

from support import BUILD, FolderTest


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
        self.output(
            "./clyde", "capture", "-o", "out", "--", BUILD / "bench-bare-program", "cpu"
        )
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
