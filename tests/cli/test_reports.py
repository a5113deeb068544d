"""What tools and newcomers read: SARIF, help and the version."""

import json
import re
from xml.etree import ElementTree

from support import FolderTest, clyde


class ReportTest(FolderTest):
    def test_sarif(self):
        self.write(
            "my dir/k.cl",
            "void put(global int* a) { /* üü */ a[9] = 1; }\n"
            "kernel void k(global int* a) {\nput(a);\nassert(a[0] == (int){1});\n}",
        )
        self.report("run", "my dir/k.cl", "-g", "3", "-a", "a=zeros[3]", "--sarif", "out.sarif")
        log = json.loads((self.folder / "out.sarif").read_text())
        (run,) = log["runs"]
        overrun, assertion = run["results"]
        self.assertEqual(
            (log["version"], overrun["ruleId"], overrun["level"], overrun["occurrenceCount"]),
            ("2.1.0", "out-of-bounds", "error", 3),
        )
        place = overrun["locations"][0]["physicalLocation"]
        self.assertEqual(
            (place["artifactLocation"]["uri"], place["region"]),
            ("my%20dir/k.cl", {"startLine": 1, "startColumn": 36}),
        )
        self.assertEqual(
            overrun["relatedLocations"][0]["physicalLocation"]["region"]["startLine"], 3
        )
        self.assertIn("(int){{1}}", assertion["message"]["text"])
        self.assertIn({"id": "assertion"}, run["tool"]["driver"]["rules"])

        self.write("bad.toml", "format = ")
        for command in "run", "test":
            self.report(command, "bad.toml", "--sarif", "out.sarif")
            (run,) = json.loads((self.folder / "out.sarif").read_text())["runs"]
            self.assertEqual(
                (run["invocations"], run["results"][0]["ruleId"]),
                ([{"executionSuccessful": False}], "input"),
            )
            (self.folder / "out.sarif").unlink()

    def test_sarif_of_findings_that_are_silenced_or_have_no_place(self):
        def results(*words):
            self.report("run", *words, "--sarif", "out.sarif")
            return json.loads((self.folder / "out.sarif").read_text())["runs"][0]["results"]

        self.write(
            "k.cl",
            "kernel void k(global int* a) { a[8] = 1;\na[9] = 1; // clyde: ignore out-of-bounds\n}",
        )
        self.assertEqual(
            [result["suppressions"] for result in results("k.cl", "-g1", "-a", "a=zeros[1]")],
            [[], [{"kind": "inSource"}]],
        )
        (place,) = results("k.cl", "-a", "b=1")[0]["locations"]
        self.assertEqual(place["physicalLocation"]["artifactLocation"]["uri"], "k.cl")

    def test_junit_is_xml_whatever_a_kernel_prints(self):
        self.write("k.cl", 'kernel void k() { printf("a\\xEF\\xBF\\xBF\\xEF\\xBF\\xBE\\x01z"); }')
        self.write("k.toml", 'format = 1\nsource = "k.cl"\n[[step]]\nglobal = [1]\n')
        self.report("test", "k.toml", "--junit", "out.xml")
        printed = ElementTree.parse(self.folder / "out.xml").find(".//system-out").text
        self.assertEqual(printed, "a???z")

    def test_every_help_has_examples(self):
        self.assertRegex(clyde("--version").stdout, r"^clyde \d+\.\d+\.\d+$")
        commands = re.findall(r"^  ([a-z]+)  ", clyde("--help").stdout, re.MULTILINE)
        self.assertEqual(len(commands), 13)
        for command in commands:
            self.assertIn(f"Examples:\n  clyde {command} ", clyde(command, "--help").stdout)

    def test_an_expected_infinity_is_only_a_warning(self):
        self.write(
            "k.cl",
            "kernel void k(global float* a) { a[0] = 1 / a[0]; a[1] = min(1 / a[1], 2.0f); }",
        )
        for first, expected, status in (
            (0, "[inf, 2]", "ok"),
            (0, "[inf, 3]", "findings"),
            (1, "[1, 2]", "findings"),
        ):
            self.write(
                "l.toml",
                'format = 1\nsource = "k.cl"\n[[step]]\nglobal = [1]\n'
                f'args.a = "[{first}, 0]"\n[expect]\na.values = "{expected}"',
            )
            document = self.report("run", "l.toml", "--check", "nan")
            self.assertEqual((document["status"], document["findings"][0]["kind"]), (status, "nan"))
