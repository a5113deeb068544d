"""tidy.py BUILD [FOLDER...]: runs clang-tidy on every source file of a build.

Nearly all of clang-tidy's time goes on the headers of Qt, Clang and the standard library. So the
files of one folder are checked as one translation unit, which reads those headers once.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

Unit = tuple[list[Path], tuple[str, ...]]


def flags_of(command: str) -> tuple[str, ...]:
    """Those that decide how the code is read; the rest may be GCC's alone."""
    words = shlex.split(command)
    kept: list[str] = []
    for word, following in zip(words, words[1:]):
        if word == "-isystem":
            kept += [word, following]
        elif word.startswith(("-I", "-D", "-std=", "-fPIC")) and word != "-DNDEBUG":
            kept.append(word)
    return tuple(kept)


def sources_in(file: Path) -> list[Path]:
    """The build compiles each folder through a file that includes its sources."""
    if not file.name.startswith("unity_"):
        return [file]
    return [Path(name) for name in re.findall(r'^#include "(.*)"', file.read_text(), re.MULTILINE)]


def units_of(build: Path, folders: list[Path]) -> list[Unit]:
    units: list[Unit] = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        files = [
            file
            for file in sources_in(Path(entry["file"]))
            if build not in file.parents and any(folder in file.parents for folder in folders)
        ]
        if files:
            units.append((files, flags_of(entry["command"])))
    return sorted(units, key=lambda unit: -len(unit[0]))


def check(build: Path, number: int, unit: Unit) -> bool:
    files, flags = unit
    source = files[0]
    if len(files) > 1:
        source = build / "tidy" / f"unit{number}.cpp"
        source.parent.mkdir(exist_ok=True)
        source.write_text("".join(f'#include "{file}" // NOLINT\n' for file in files))
    command = ["clang-tidy-16", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(source)]
    done = subprocess.run([*command, "--", *flags], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout, done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    units = units_of(build, [Path(folder).resolve() for folder in sys.argv[2:]] or [ROOT])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda item: check(build, *item), enumerate(units)))
    print(f"clang-tidy: {sum(len(files) for files, _ in units)} files, {results.count(False)} bad")
    return 0 if units and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
