"""Generated kernels. CLYDE_SEEDS=FIRST:END tries others than the usual."""

import json
import os
from math import prod

import random_indices
import random_layouts
from random_kernels import GROUP, ITEMS, OUT_SIZE, generate
from support import FolderTest

SEEDS = range(*map(int, os.environ.get("CLYDE_SEEDS", "0:2").split(":")))
KERNELS_IN_A_LAUNCH = 12


class RandomKernels(FolderTest):
    def write_launch(self, seed, is_faulty):
        """One step for each kernel, since one build of many is far quicker than many builds."""
        lines, launch, faults = [], 'source = "k.cl"\n', {}
        for i in range(KERNELS_IN_A_LAUNCH):
            kernel = generate(f"{seed}.{i}", f"k{i}", is_faulty)
            faults.update({len(lines) + line: count for line, count in kernel.faults().items()})
            lines += kernel.lines
            launch += f'[[step]]\nkernel = "k{i}"\nglobal = {ITEMS}\nlocal = {GROUP}\n'
            arguments = {**kernel.arguments(), "out": f"zeros[{ITEMS * OUT_SIZE}]"}
            launch += "".join(f"args.{name} = {json.dumps(v)}\n" for name, v in arguments.items())
        self.write("k.cl", "\n".join(lines))
        self.write("k.toml", launch)
        return faults

    def run_launch(self, *flags):
        names = ["out"] + [f"out_{i + 1}" for i in range(1, KERNELS_IN_A_LAUNCH)]
        saves = [word for name in names for word in ("--save", f"{name}={name}.bin")]
        document = self.report("run", "k.toml", "--options", "-w", *saves, *flags)
        self.assertEqual(document["unchecked"], [])
        self.assertNotEqual(document["status"], "error", document["findings"])
        return document["findings"], [(self.folder / f"{name}.bin").read_bytes() for name in names]

    def test_checks_change_no_bit_and_report_nothing(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                self.write_launch(seed, is_faulty=False)
                unchecked = self.run_launch("--ndebug")
                self.assertEqual(unchecked[0], [])
                self.assertEqual(self.run_launch(), unchecked)
                self.assertEqual(self.run_launch("--no-proofs", "--check", "all"), unchecked)

    def test_planted_faults_are_found_and_counted(self):
        for seed in SEEDS:
            faults = self.write_launch(seed, is_faulty=True)
            for flags in ([], ["--no-proofs"]):
                with self.subTest(seed=seed, flags=flags):
                    findings, _ = self.run_launch(*flags)
                    self.assertEqual({f["kind"] for f in findings}, {"out-of-bounds"})
                    self.assertEqual({f["line"]: f["count"] for f in findings}, faults)


class WithAndWithoutProofs(FolderTest):
    def outcome(self, kernels, *flags):
        prints = [word for kernel in kernels for word in ("--print", kernel.name)]
        flags = ["--check", "all", "--options", "-w", "--save-source", "built.cl", *flags]
        document = self.report("run", "k.toml", *flags, *prints)
        self.assertEqual((document["status"], document["unchecked"]), ("findings", []), document)
        # Which work-items are seen to race depends on their order.
        findings = [
            (f["line"], f["kind"]) if f["kind"] == "data-race" else f for f in document["findings"]
        ]
        sites = (self.folder / "built.cl").read_text().count("__clyde_claim(")
        return findings, document["buffers"], sites

    def test_findings_and_outputs_are_equal(self):
        for seed in SEEDS:
            kernels = [random_indices.Kernel(f"{seed}.{i}", f"k{i}") for i in range(8)]
            self.write("k.cl", "\n".join(line for kernel in kernels for line in kernel.lines))
            buffers = "".join(f'buffers.{k.name} = "zeros[{prod(k.size)}]"\n' for k in kernels)
            self.write("k.toml", 'source = "k.cl"\n' + buffers + "".join(k.step() for k in kernels))
            with self.subTest(seed=seed):
                *proved, fewer = self.outcome(kernels)
                *checked, all_sites = self.outcome(kernels, "--no-proofs")
                self.assertEqual(proved, checked)
                self.assertLess(fewer, all_sites)

    def places(self, *flags):
        document = self.report("run", "k.toml", "--options", "-w", *flags)
        self.assertNotEqual(document["status"], "error", document)
        self.assertEqual(document["unchecked"], [])
        places = set()
        racing = {f["step"] for f in document["findings"] if f["kind"] == "data-race"}
        for finding in document["findings"]:
            # Whether a racing read finds its element set depends on the order.
            if finding["kind"] == "uninitialized" and finding["step"] in racing:
                continue
            is_exact = finding["kind"] not in ("data-race", "uninitialized")
            lines = {finding["line"]}
            lines |= {note["line"] for note in finding["related"] if not is_exact}
            count = finding["count"] if is_exact else 0
            places |= {(finding["kind"], finding["step"], line, count) for line in lines}
        return places

    def test_a_rehearsal_hides_nothing(self):
        for seed in SEEDS:
            kernels = [random_layouts.Kernel(f"{seed}.{i}", f"k{i}") for i in range(4)]
            self.write("k.cl", "\n".join(line for kernel in kernels for line in kernel.lines))
            self.write("k.toml", 'source = "k.cl"\n' + "".join(k.step() for k in kernels))
            checks = ["all", "assert,bounds,division,barriers,races"][seed % 2]
            with self.subTest(seed=seed):
                proved = self.places("--check", checks)
                self.assertEqual(proved, self.places("--check", checks, "--no-proofs"))
