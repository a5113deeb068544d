"""Generated commands against simple models. CLYDE_SEEDS=FIRST:END tries others than the usual."""

import os

import random_commands
import random_footprints
from checked_programs import CheckedProgramTest
from random_footprints import GROUP, ITEMS, SIZE

SEEDS = range(*map(int, os.environ.get("CLYDE_SEEDS", "0:1").split(":")))


class RandomCommands(CheckedProgramTest):
    def unordered_pairs(self, kernels, lines):
        """Counted in `lines` from 0."""
        document = self.check(self.program(kernels, "\n".join(lines)))
        first = self.host[: self.host.index(lines[0])].count("\n") + 1
        self.assertEqual((document["unchecked"], document["program_status"]), ([], 0))
        self.assertLessEqual({f["kind"] for f in document["findings"]}, {"unordered"}, self.said)
        return {(f["related"][0]["line"] - first, f["line"] - first) for f in document["findings"]}

    def test_graphs_of_commands(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                lines, races = random_commands.generate(range(seed * 60, seed * 60 + 60))
                self.assertGreater(len(races), 30)
                self.assertEqual(self.unordered_pairs(random_commands.KERNELS, lines), races)

    def test_what_kernels_write(self):
        for seed in SEEDS:
            kernels = [random_footprints.Kernel(f"{seed}.{i}", f"k{i}") for i in range(12)]
            lines = [
                'cl_program program = build(SOURCE, "-w"); int value;',
                "cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);",
            ]
            races = set()
            for i, kernel in enumerate(kernels):
                launch = len(lines)
                lines.append(
                    f'{{ cl_kernel k = kernel_of(program, "k{i}"); cl_mem a = counting({SIZE}); '
                    f"SET(k, 0, a); SET_INT(k, 1, {kernel.n}); RUN(k, {ITEMS}, {GROUP});"
                )
                races |= {(launch, launch + 1 + at) for at in kernel.written}
                read = "clEnqueueReadBuffer(other, a, CL_TRUE, {}, 4, &value, 0, NULL, NULL);"
                lines += [*(read.format(4 * at) for at in range(SIZE)), "clFinish(queue); }"]
            source = random_footprints.HEAD + "".join(kernel.source for kernel in kernels)
            with self.subTest(seed=seed):
                self.assertGreater(len(races), 0)
                self.assertEqual(self.unordered_pairs(source, lines), races, source)
