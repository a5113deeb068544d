"""A remote worker is refused if any type that crosses the wire has changed."""

import shutil
import subprocess

from support import ROOT, FolderTest


class WireHash(FolderTest):
    def hash(self):
        definitions = ["-D", f"CORE={self.folder}/core", "-D", f"OUTPUT={self.folder}/hash.h"]
        subprocess.run(["cmake", *definitions, "-P", ROOT / "cmake/WireHash.cmake"], check=True)
        return (self.folder / "hash.h").read_text()

    def test_it_covers_what_the_messages_include_and_no_more(self):
        shutil.copytree(ROOT / "core", self.folder / "core")
        for name, is_covered in (
            ("protocol/worker_messages.h", True),
            ("model/finding.h", True),
            ("model/finding_kinds.def", True),
            ("model/driver_traits.h", True),
            ("model/number.h", True),
            ("log/layout.h", True),
            ("plan/plan.h", False),
        ):
            before = self.hash()
            with open(self.folder / "core" / name, "a") as file:
                file.write("struct Added {};\n")
            self.assertEqual(self.hash() != before, is_covered, name)
