"""Input and circumstances at their worst: each gives a clear message, and leaves nothing behind."""

import contextlib
import json
import os
import random
import resource
import signal
import subprocess
import time
from pathlib import Path

from support import BUILD, DRIVER, FolderTest, needs_long_loops, wait_until

KERNEL = "kernel void k(global int* a) { %s }\n"


def doubling(first, count=60):
    lines = [f"#define A{i} A{i - 1} A{i - 1}" for i in range(1, count)]
    return "\n".join([f"#define A0 {first}", *lines, f"A{count - 1}"])


class AbuseTest(FolderTest):
    def setUp(self):
        super().setUp()
        self.mark = {"TMPDIR": str(self.folder)}

    def tearDown(self):
        wait_until(lambda: not self.processes())
        self.assertEqual(
            [p for p in self.folder.rglob("*") if p.name.startswith(".") or "tmp" in p.name], []
        )

    def report(self, *words, **options):
        return super().report(*words, env=self.mark, **options)

    def processes(self):
        """The name of each that this test has started, by its id."""
        found = {}
        for process in Path("/proc").glob("[0-9]*"):
            try:
                if f"TMPDIR={self.folder}\0".encode() in (process / "environ").read_bytes():
                    found[int(process.name)] = (process / "comm").read_text().strip()
            except OSError:
                continue
        return found

    def start(self, *words, before=(), **options):
        command = [*before, BUILD / "clyde", *words, "--json", "-d", "cpu"]
        return subprocess.Popen(
            command,
            cwd=self.folder,
            env={**os.environ, **self.mark},
            stdout=subprocess.PIPE,
            **options,
        )

    def outcome(self, *words, **options):
        with self.start(*words, **options) as run:
            return json.loads(run.stdout.read())

    def test_sources_without_end(self):
        os.mkfifo(self.folder / "pipe")
        for source, line, part in [
            ('#include "k.cl"\n#include "k.cl"', 1, "nested too deeply"),
            (doubling("x"), 61, "more than 10,000,000 tokens"),
            (doubling(""), 61, "tokens"),
            ("#define D(x) x x\n" + "D(" * 50 + "1" + ")" * 50, 2, "tokens"),
            ("#define C(x) x##x\n#define D(x) C(x)\n" + "D(" * 50 + "a" + ")" * 50, 3, "tokens"),
            ('#include "/dev/zero"', 1, "a device or a pipe"),
            ('#include "pipe"', 1, "a device or a pipe"),
            (KERNEL % ("a[0] = " + "(" * 9999 + "1" + ")" * 9999 + ";"), 1, "nesting level"),
            (KERNEL % ("a[0] = " + "!" * 2000000 + "1;"), None, "Clang stopped"),
        ]:
            with self.subTest(source[:40]):
                self.assertEqual(
                    self.assert_refused(self.run_source(source), part, kind="build")["line"], line
                )

    def test_files_that_are_no_source(self):
        self.assert_refused(self.run_source(""), "has no kernel")
        self.assert_refused(self.report("run", BUILD / "clyde-worker"), "clyde-worker is")
        self.assert_refused(self.run_source(random.Random(0).randbytes(9999)), "binary file")
        self.assert_refused(self.report("run", "/dev/zero"), "a device or a pipe")
        os.truncate(self.write("large.cl", ""), 1 << 36)
        self.assert_refused(self.report("run", "large.cl"), "up to 64 MiB")

    def test_recursion_is_named_at_its_call(self):
        helpers = (
            "int g(global int* a);\nint f(global int* a) { return g(a + 1) * a[0]; }\n"
            "int g(global int* a) { return f(a) + f(a + 1); }\n"
        )
        warning, crash = self.run_source(helpers + KERNEL % "a[0] = f(a);", "-g", "1")["findings"]
        self.assertEqual((warning["kind"], warning["line"]), ("build", 3))
        # Other drivers refuse to build it.
        self.assertEqual(crash["kind"], "crash" if DRIVER == "pocl3" else "build")
        if DRIVER == "pocl3":
            self.assertEqual((crash["line"], "recurses" in crash["message"]), (3, True))
        self.assert_clean(
            self.run_source(
                "int f(int x) { return x; }\n" + KERNEL % "a[0] = f(1) + f(2);", "-g", "1"
            )
        )

    def test_sizes_at_both_ends(self):
        source = KERNEL % "a[get_global_id(0) % 8] = 1;"
        self.assertEqual(self.run_source(source, "-g", "0", a="zeros[8]")["status"], "ok")
        self.assert_refused(self.run_source(source, "-g", 2**40), "4 TiB")
        (finding,) = self.run_source(source, "-g", 2**40, "--timeout", "0.2", a="zeros[8]")[
            "findings"
        ]
        self.assertEqual(finding["kind"], "crash" if DRIVER == "rusticl" else "timeout")
        # No machine could list the numbers of this one before it refuses.
        huge = "struct S { char c[100000000000]; };\nkernel void k(global struct S* a) {}"
        self.assert_refused(self.run_source(huge, "-g", "1"), "100,000,000,000 numbers")

    @needs_long_loops
    def test_a_gigabyte_of_printf(self):
        source = KERNEL % ('for (int i = 0; i < TURNS; i++) printf("%s\\n");' % ("x" * 1023))
        # PoCL has a buffer for each thread, so one group and many overflow in different ways.
        for groups in 1, 1024:
            flags = ["-g", groups, "-l", "1", f"-DTURNS={2**20 // groups}", "--timeout", "200"]
            printed = self.assert_clean(self.run_source(source, *flags))["printed"]
            self.assertAlmostEqual(len(printed), 16 * 2**20, delta=4096)
            self.assertIn("printed; Clyde keeps the first 16 MiB", printed[-100:])

    def test_a_full_disk_keeps_the_old_file(self):
        def shrink_disk():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (8 << 20, 8 << 20))

        self.write("k.cl", KERNEL % "")
        old = self.write("a.npy", "yesterday's")
        document = self.outcome(
            "run",
            "k.cl",
            "-a",
            "a=zeros[9000000]",
            "-g",
            "1",
            "--save",
            "a=a.npy",
            preexec_fn=shrink_disk,
        )
        self.assertIn(
            "Free some space", self.assert_refused(document, "Cannot write a.npy")["advice"]
        )
        self.assertEqual(old.read_text(), "yesterday's")
        self.assert_refused(self.report("run", "k.cl", "--save", "a=/dev/full"), "No space left")

    def test_a_read_only_folder(self):
        self.write("k.cl", KERNEL % "a[0] = 1;")
        self.folder.chmod(0o555)
        # Root writes anywhere unless it gives that up.
        before = (
            ["setpriv", "--inh-caps=-dac_override", "--bounding-set=-dac_override"]
            if os.geteuid() == 0
            else []
        )
        self.assert_clean(self.outcome("run", "k.cl", before=before))
        for words in (
            ["run", "--save", "a=a.csv"],
            ["run", "--save-launch", "l.toml"],
            ["run", "--sarif", "s"],
            ["export", "--to", "cpp", "-o", "out"],
        ):
            self.assert_refused(self.outcome(*words, "k.cl", before=before), "Permission denied")

    def test_a_helper_that_is_killed_at_any_moment(self):
        self.write("k.cl", KERNEL % "for (int i = 0; i < 9; i++) a[get_global_id(0)] += i;")
        words = ["run", "k.cl", "-a", "a=iota[4000000]", "--check", "all", "--save", "a=a.bin"]
        self.assert_clean(self.outcome(*words))
        begin = time.monotonic()
        self.outcome(*words)
        whole, right = time.monotonic() - begin, (self.folder / "a.bin").read_bytes()
        statuses = set()
        for moment in range(30):
            victim = ["clyde-worker", "clyde-frontend", "clyde"][moment % 3]
            with self.start(*words) as run:
                time.sleep(whole * moment / 30)
                for pid in (pid for pid, name in self.processes().items() if name == victim):
                    with contextlib.suppress(ProcessLookupError):
                        os.kill(pid, signal.SIGKILL)
                text = run.stdout.read()
            self.assertTrue((self.folder / "a.bin").read_bytes() == right)
            if victim != "clyde":
                document = json.loads(text)
                statuses.add(document["status"])
                for finding in document["findings"]:
                    self.assertIn("Killed", finding["message"])
                    self.assertNotEqual(finding["kind"], "crash")
                self.assertTrue(document["findings"] or len(document["checks"]) == 8, document)
        self.assertIn("error", statuses)
