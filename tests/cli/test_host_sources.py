"""Kernels in the strings of host programs. In each, the faulty access is `out[i + 1]`."""

from support import FolderTest, argument_flags

PROGRAMS = {
    "triple.py": '''\
"""Größe. For example: kernel void other(global int* a) { a[0] = 1; }"""
import pyopencl as cl  # it's "quoted"
HELPERS = r"""
int twice(int x) { return x * '\\n' / 5; }
"""
program = cl.Program(context, HELPERS + """
    __kernel void k(__global int* out) {
        int i = get_global_id(0);\t/* ü \\t \\" */ out[i + 1] = twice(i);
    }
""").build()
''',
    "joined.py": """\
source = ("kernel void k(global int* out) {\\n"  # a comment
          '    int i = get_global_id(0);\\n'
          "    out[i + 1] = i; }")
""",
    "plain.c": """\
#include <stdio.h>
/* "kernel void other(global int* a) { }" */
const char quote = '"', *name = "k";
const char* source = "kernel void k(global int* out) {\\n"
    "\\tint i = get_global_id(0); \\
    out[i + 1] = i;\\n"
    "}\\n";
int main(void) { puts("kernel void is no kernel"); }
""",
    "list.c": """\
const char* lines[] = {
    "__kernel void k(__global int* out) {",
    "    int i = get_global_id(0); // the index",
    "    out[i + 1] = i;",
    "}"};
""",
    "raw.cpp": """\
const int big = 1'000;
const std::string source = R"CL(
    kernel void k(global int* out) { // )"
        int i = get_global_id(0);
        out[i + 1] = i;
    }
)CL";
""",
    "appended.cpp": """\
std::string source = "kernel void k(global int* out) {\\n";
source += "    int i = get_global_id(0);\\n";
source += "    out[i + 1] = i;\\n}";
""",
    "macro.cpp": """\
const char source[] = BOOST_COMPUTE_STRINGIZE_SOURCE(
    __kernel void k(__global int* out)
    {
        int i = get_global_id(0);
        out[i + 1] = i;
    }
);
""",
    "kernel_itself.c": """kernel void k(global int* out) {
int i = get_global_id(0); out[i + 1] = i; }
""",
}


def place_of(text, marker):
    lines = text[: text.index(marker)].split("\n")
    return len(lines), len(lines[-1].encode()) + 1


class HostSourceTest(FolderTest):
    def run_host(self, name, text, *words, command="run"):
        self.write(name, text)
        return self.report(command, name, "-g", "4", *argument_flags({"out": "zeros[4]"}), *words)

    def places(self, document):
        return [(f["kind"], f["file"], f["line"], f["column"]) for f in document["findings"]]

    def test_a_finding_lands_on_the_hosts_line_and_column(self):
        for name, text in PROGRAMS.items():
            for end in "\n", "\r\n":
                with self.subTest(name, end=end):
                    self.assertEqual(
                        self.places(self.run_host(name, text.replace("\n", end))),
                        [("out-of-bounds", name, *place_of(text, "out[i + 1]"))],
                    )

    def test_so_does_a_build_error_with_and_without_checks(self):
        for name in "joined.py", "plain.c":
            text = PROGRAMS[name].replace("] = i", "] = lost")
            for mode in "--debug", "--ndebug":
                with self.subTest(name, mode=mode):
                    self.assertEqual(
                        self.places(self.run_host(name, text, mode)),
                        [("build", name, *place_of(text, "lost"))],
                    )

    def test_traces_and_probes_speak_of_the_hosts_lines(self):
        name, text = "joined.py", "\n\n" + PROGRAMS["joined.py"].replace("i + 1", "i")
        trace = self.run_host(name, text, "--item", "2", command="trace")["trace"]
        self.assertEqual([(s["file"], s["line"]) for s in trace][-2:], [(name, 4), (name, 5)])
        probed = self.run_host(name, text, "--probe", "4:i * 2")
        self.assertEqual(probed["probes"], {"4:i * 2": [0, 2, 4, 6]})

    def test_what_the_program_fills_in_is_a_define(self):
        head = "kernel void k(global int* out) "
        for name, text in (
            ("f.py", f'source = f"{head}{{{{ out[0] = {{self.gain}}; }}}}"'),
            ("format.py", f'source = "{head}{{{{ out[0] = {{gain}}; }}}}".format(gain=2)'),
            ("percent.py", f'source = "{head}{{ out[0] = %(gain)d %% 9; }}" % values'),
            ("mako.py", f'source = Template("{head}{{ out[0] = ${{gain}}; }}")'),
            ("sum.cpp", f'auto source = "{head}{{ out[0] = " + std::to_string(gain) + "; }}";'),
        ):
            with self.subTest(name):
                advice = [f["advice"] for f in self.run_host(name, text)["findings"]]
                self.assertIn("Give its value as a define: gain=VALUE.", advice)
                document = self.run_host(name, text, "-Dgain=7", "--print", "out")
                self.assertEqual(self.assert_clean(document)["buffers"]["out"], [7, 0, 0, 0])

    def test_a_second_kernel_of_one_name_is_left_out_with_a_warning(self):
        text = "".join(f'v{n} = "kernel void k(global int* out) {{ *out = {n}; }}"\n' for n in "12")
        document = self.run_host("two.py", text, "--print", "out")
        self.assertEqual(
            [(f["severity"], f["line"]) for f in document["findings"]], [("warning", 2)]
        )
        self.assertEqual(document["buffers"]["out"][0], 1)

    def test_a_program_with_no_kernel_is_refused(self):
        for name, text in ("a.py", "print('kernel')\n"), (
            "a.c",
            "#include <stdio.h>\nint main() {}",
        ):
            with self.subTest(name):
                self.assert_refused(self.run_host(name, text), name, "clyde capture")

    def test_a_launch_file_may_name_it_and_an_export_has_only_the_kernel(self):
        self.write("host.py", PROGRAMS["triple.py"].replace("i + 1", "i"))
        self.write("k.toml", 'format = 1\nsource = "host.py"\n[[step]]\nglobal = [4]\n')
        document = self.report("run", "k.toml", "--print", "out")
        self.assertEqual(document["buffers"]["out"], [0, 2, 4, 6])
        self.report("export", "k.toml", "--to", "pyopencl", "-o", "exported")
        (kernel,) = (self.folder / "exported").rglob("*.cl")
        self.assertNotIn("pyopencl", kernel.read_text())
        self.assertIn("int twice", kernel.read_text())
