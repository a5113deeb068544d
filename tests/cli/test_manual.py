"""Does what the manual's listings do, and follows its links."""

import os
import re
import subprocess
import sys
from pathlib import Path

from support import BUILD, ROOT, FolderTest

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LISTING = re.compile(r"^```(\w+)\n(.*?)^```$", re.M | re.S)
FILE_NAME = re.compile(r"(?://|#) (\w+\.\w+)\n")


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", LISTING.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class ManualTest(FolderTest):
    def follow(self, name):
        """A listing that starts with a file's name is saved. In a console's output, `...` stands
        for any text, and other lines may lie between those shown."""
        commands = 0
        for language, listing in LISTING.findall((ROOT / "docs" / name).read_text()):
            if file := FILE_NAME.match(listing):
                self.write(file[1], listing)
            for entry in re.split(r"^\$ ", listing, flags=re.M)[1:] * (language == "console"):
                self.run_as_shown(*entry.splitlines())
                commands += 1
        self.assertGreater(commands, 0)

    def run_as_shown(self, command, *shown):
        folders = [str(BUILD), str(Path(sys.executable).parent), os.environ["PATH"]]
        done = subprocess.run(
            command,
            shell=True,
            cwd=self.folder,
            env={**os.environ, "PATH": ":".join(folders), "PYTHONPATH": str(ROOT / "python")},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        )
        fails = any("error:" in line or "FAILS" in line for line in shown)
        self.assertEqual(done.returncode, int(fails), f"{command}\n{done.stdout}")
        lines = iter(done.stdout.splitlines())
        for line in shown:
            pattern = ".*".join(map(re.escape, line.split("...")))
            if line != "..." and not any(re.fullmatch(pattern, each) for each in lines):
                self.fail(f"`{command}` did not print\n{line}\nbut\n{done.stdout}")

    def test_the_tutorial(self):
        self.follow("tutorial.md")

    def test_the_other_pages_with_a_console(self):
        for page in PAGES:
            if "```console" in page.read_text() and page.name != "tutorial.md":
                with self.subTest(page.name):
                    self.setUp()
                    self.follow(page.name)

    def test_every_link_leads_somewhere_and_the_readme_lists_every_page(self):
        for page in PAGES:
            prose = re.sub(r"`[^`\n]*`", "", LISTING.sub("", page.read_text()))
            for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
                target = page.parent / path if path else page
                with self.subTest(f"{page.name}: {path}#{anchor}"):
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors_of(target))
        for page in PAGES[1:]:
            self.assertIn(f"(docs/{page.name})", PAGES[0].read_text())
