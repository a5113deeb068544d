"""The language server, through a bare client and through Neovim."""

import json
import os
import subprocess
from pathlib import Path

from lsp_client import Client, covered, edited, position
from support import BUILD, ROOT, FolderTest

HEADER = """\
typedef struct { float mass; int id; } Body;
#define TWICE(x) (2 * weight(x))
float weight(Body body) { return body.mass; }
"""
KERNEL = """\
#include "body.h"
kernel void weigh(global Body* bodies, global float* out)
{
    int i = get_global_id(0);
    /* größe 😀 */ out[i] = weight(bodies[i]) + TWICE(bodies[i]) * GAIN;
#if __OPENCL_VERSION__ < 100 || !defined(cl_khr_byte_addressable_store)
    out[i] = weight(bodies[0]);
#endif
}
"""
LAUNCH = """\
format = 1
source = "weigh.cl"
include = ["inc"]
defines = { GAIN = 2 }

[[step]]
kernel = "weigh"  # weigh them all
global = [8]
args = { bodies = "zeros[8]", out = "zeros[6]" }
"""


class ServerTest(FolderTest):
    def setUp(self):
        super().setUp()
        self.header = self.write("my ü/inc/body.h", HEADER)
        self.kernel = self.write("my ü/weigh.cl", KERNEL)
        self.launch = self.write("my ü/weigh.toml", LAUNCH)
        self.client = Client(self.folder)
        self.addCleanup(self.client.close)
        self.client.ask("initialize", {"rootUri": self.folder.as_uri(), "capabilities": {}})
        self.client.notify("initialized", {})

    def open(self, path, text=None):
        self.text = path.read_text() if text is None else text
        self.document = {"uri": path.as_uri()}
        self.client.notify(
            "textDocument/didOpen", {"textDocument": {**self.document, "text": self.text}}
        )

    def change(self, text):
        self.text = text
        self.client.notify(
            "textDocument/didChange",
            {"textDocument": self.document, "contentChanges": [{"text": text}]},
        )

    def diagnostics(self):
        return self.client.notification("textDocument/publishDiagnostics", **self.document)[
            "diagnostics"
        ]

    def about(self, marker, skip=0, **more):
        return {
            "textDocument": self.document,
            "position": position(self.text, marker, skip),
            **more,
        }

    def ask(self, question, marker, skip=0, **more):
        return self.client.ask(f"textDocument/{question}", self.about(marker, skip, **more))

    def renamed(self, marker, name):
        changes = self.ask("rename", marker, newName=name)["changes"]
        files = {path.as_uri(): path for path in self.folder.rglob("*")}
        return {files[uri].name: edited(files[uri].read_text(), e) for uri, e in changes.items()}

    def test_it_reads_a_kernel_as_its_launch_builds_it_on_the_device(self):
        self.open(self.kernel)
        (inactive,) = self.diagnostics()
        self.assertEqual((inactive["code"], inactive["tags"]), ("inactive", [1]))
        self.assertEqual(covered(KERNEL, inactive["range"]).strip(), "out[i] = weight(bodies[0]);")

        self.change(KERNEL.replace("= weight(bodies[i])", "= weight(bodys[i])"))
        error = self.diagnostics()[0]
        self.assertEqual((error["severity"], covered(self.text, error["range"])), (1, "bodys[i]"))

        self.change(KERNEL)
        self.assertEqual(len(self.diagnostics()), 1)
        self.launch.write_text(LAUNCH.replace("GAIN", "LOSS"))
        self.client.notify("workspace/didChangeWatchedFiles", {"changes": []})
        self.assertEqual(covered(KERNEL, self.diagnostics()[0]["range"]), "GAIN")

    def test_a_header_is_read_through_its_kernel(self):
        self.open(self.header, HEADER + "float gained(void) { return GAIN * lost; }\n")
        self.assertEqual([covered(self.text, d["range"]) for d in self.diagnostics()], ["lost"])

    def test_a_mistake_in_a_launch_file_is_marked(self):
        self.open(self.launch, LAUNCH.replace("global =", "globl ="))
        self.assertEqual([d["range"]["start"]["line"] for d in self.diagnostics()], [7])

    def test_completion_signatures_hover_and_definition(self):
        self.open(self.kernel)
        names = {item["label"] for item in self.ask("completion", "weight(bodies[i])")}
        self.assertLessEqual({"weight", "bodies", "i", "get_local_id", "float4", "TWICE"}, names)
        self.assertIn("float weight(Body", self.ask("hover", "weight(", 2)["contents"]["value"])
        self.assertIn("get_global_id(", self.ask("hover", "get_global_id")["contents"]["value"])
        self.assertIsNone(self.ask("hover", "größe"))
        (signature,) = self.ask("signatureHelp", "weight(", len("weight("))["signatures"]
        begin, end = signature["parameters"][0]["label"]
        self.assertEqual(signature["label"][begin:end].strip(), "Body body")
        place = self.ask("definition", "TWICE", 1)
        self.assertEqual(place["uri"], self.header.as_uri())
        self.assertEqual(covered(HEADER, place["range"]), "TWICE")

        self.change(KERNEL.replace("* GAIN", "* bodies[i]."))
        members = self.ask("completion", "[i].", 4, context={"triggerCharacter": "."})
        self.assertEqual(sorted(item["label"] for item in members), ["id", "mass"])

    def test_symbols(self):
        self.open(self.kernel)
        (symbol,) = self.client.ask("textDocument/documentSymbol", {"textDocument": self.document})
        self.assertEqual(covered(KERNEL, symbol["selectionRange"]), "weigh")
        self.assertEqual(covered(KERNEL, symbol["range"]), KERNEL[KERNEL.index("kernel") : -1])

    def test_references_reach_macros_inactive_code_and_other_kernels(self):
        other = '#include "inc/body.h"\nkernel void k(global Body* b) { b->id = weight(*b); }\n'
        self.write("my ü/other.cl", other)
        self.write("my ü/stranger.cl", "float weight(int x) { return x; }\n")
        self.open(self.kernel)
        places = self.ask("references", "weight(", context={"includeDeclaration": False})
        self.assertEqual(
            sorted((Path(p["uri"]).name, p["range"]["start"]["line"] + 1) for p in places),
            [("body.h", 2), ("other.cl", 2), ("weigh.cl", 5), ("weigh.cl", 7)],
        )
        self.assertEqual(
            self.renamed("weight(", "heft"),
            {
                name: text.replace("weight", "heft")
                for name, text in (("body.h", HEADER), ("weigh.cl", KERNEL), ("other.cl", other))
            },
        )

    def test_a_rename_follows_into_the_launch_file(self):
        self.open(self.kernel)
        self.assertEqual(
            self.renamed("weigh(", "sum")["weigh.toml"], LAUNCH.replace('"weigh"', '"sum"')
        )
        self.assertEqual(
            self.renamed("out)", "sums"),
            {
                "weigh.cl": KERNEL.replace("out", "sums"),
                "weigh.toml": LAUNCH.replace("out =", "sums ="),
            },
        )

    def test_a_rename_keeps_to_its_scope(self):
        text = "kernel void k(global int* o) { int a = 1; { int a = 2; o[0] = a; } o[1] = a; }\n"
        self.open(self.write("k.cl", text))
        self.assertEqual(
            self.renamed("a = 2", "b")["k.cl"], text.replace("a = 2; o[0] = a", "b = 2; o[0] = b")
        )

    def test_a_rename_that_would_change_the_meaning_is_refused(self):
        self.open(self.kernel)
        for marker, name in (
            ("i = get", "out"),
            ("i = get", "weight"),
            ("i = get", "GAIN"),
            ("i = get", "float4"),
            ("i = get", "2x"),
            ("get_global_id", "id"),
        ):
            with self.subTest(name):
                reply = self.client.reply("textDocument/rename", self.about(marker, newName=name))
                self.assertEqual(reply["error"]["code"], -32803)

    def test_formatting(self):
        self.open(self.kernel, "kernel void k(global int*o){\n/* 😀 */o[0]=1;\no[1]=2;\n}\n")
        whole = self.client.ask("textDocument/formatting", {"textDocument": self.document})
        self.assertEqual(
            edited(self.text, whole),
            "kernel void k(global int* o)\n{\n    /* 😀 */ o[0] = 1;\n    o[1] = 2;\n}\n",
        )
        line = {"start": {"line": 2, "character": 0}, "end": {"line": 3, "character": 0}}
        part = self.client.ask(
            "textDocument/rangeFormatting", {"textDocument": self.document, "range": line}
        )
        self.assertRegex(edited(self.text, part), r"\*/o\[0\]=1;\n *o\[1\] = 2;")

    def run_lens(self, title):
        lenses = self.client.ask("textDocument/codeLens", {"textDocument": self.document})
        (command,) = [lens["command"] for lens in lenses if lens["command"]["title"] == title]
        self.client.ask("workspace/executeCommand", command)

    def test_a_lens_runs_the_unsaved_text_and_its_findings_last_until_an_edit(self):
        self.open(self.kernel, "\n" + KERNEL)
        self.diagnostics()
        self.run_lens("Run weigh.toml")
        (found,) = [d for d in self.diagnostics() if d["source"] == "clyde run"]
        self.assertEqual(found["code"], "out-of-bounds")
        self.assertEqual(found["range"]["start"], position(self.text, "out[i]"))
        self.assertIn("work-item 6", found["message"])
        self.change(KERNEL)
        self.assertEqual([d["code"] for d in self.diagnostics()], ["inactive"])

    def test_a_lens_needs_no_launch_file_and_a_crash_is_a_diagnostic(self):
        text = "kernel void k(global int* o) { o[0] = get_global_id(0); }\n"
        self.open(self.write("k.cl", text))
        self.assertEqual(self.diagnostics(), [])
        self.run_lens("Run with all checks")
        self.assertEqual([d["code"] for d in self.diagnostics()], ["data-race"])
        self.change("kernel void k(global int* o) { __builtin_trap(); }\n")
        self.diagnostics()
        self.run_lens("Run with guessed arguments")
        self.assertIn("crash", [d["code"] for d in self.diagnostics()])

    def test_it_answers_during_a_run_and_stops_it(self):
        text = "kernel void k(volatile global int* o) { while (o[0] != -7) o[1]++; }\n"
        self.open(self.write("k.cl", text))
        self.run_lens("Run with guessed arguments")
        self.assertIn("int* o", self.ask("hover", "o[0]")["contents"]["value"].replace(" *", "* "))
        self.client.ask("workspace/executeCommand", {"command": "clyde.stop"})
        self.assertIn("stopped", self.client.notification("window/showMessage")["message"])

    def test_a_run_of_older_text_marks_no_line(self):
        self.open(self.kernel)
        run = {"command": "clyde.run", "arguments": [self.launch.as_uri(), "", ""]}
        with self.client.at_once():
            self.client.notify("workspace/executeCommand", run, id="run")
            self.change("\n" + KERNEL)
        self.assertIn("run it again", self.client.notification("window/showMessage")["message"])
        self.assertNotIn("out-of-bounds", json.dumps(self.client.passed_over))

    def test_a_question_that_is_cancelled_while_it_waits_is_dropped(self):
        with self.client.at_once():
            self.open(self.kernel)
            for name in "kept", "dropped":
                self.client.notify("textDocument/hover", self.about("weight("), id=name)
            self.client.notify("$/cancelRequest", {"id": "dropped"})
        self.assertIn("result", self.client.take(lambda m: m.get("id") == "kept"))
        dropped = self.client.take(lambda m: m.get("id") == "dropped")
        self.assertEqual(dropped.get("error", {}).get("code"), -32800)

    def test_no_message_takes_it_down(self):
        self.open(self.kernel)
        deep = b'{"id": 0, "method": "x", "params": %s%s}' % (b"[" * 200000, b"]" * 200000)
        for body in b"{", b"", b"\xff\xfe", b"[]", b"7", b'{"id": null}', b"[" * 200000, deep:
            self.client.send_body(body)
            self.assertIn(
                self.client.take(lambda m: "error" in m)["error"]["code"], (-32700, -32600)
            )
        self.client.send_bytes(b"Content-Length: -5\r\nnonsense\r\n\r\n\0\0Content-Type: x\r\n\r\n")
        far = {"line": 2**32 - 1, "character": -1}
        questions = "completion signatureHelp hover definition references rename documentSymbol"
        questions += " formatting rangeFormatting codeLens didChange didClose didOpen nothing"
        for method in *(f"textDocument/{q}" for q in questions.split()), "workspace/executeCommand":
            for params in (
                None,
                [1],
                {"textDocument": 5, "command": "clyde.run", "arguments": ["file:///", 1]},
                {"textDocument": {"uri": "file://"}, "position": far, "newName": ""},
                {"textDocument": {"uri": "file:///%zz%00.cl%"}, "position": far, "newName": "x"},
                {
                    "textDocument": self.document,
                    "position": far,
                    "range": {"start": far, "end": far},
                },
                {"textDocument": self.document, "position": "x", "contentChanges": []},
            ):
                self.client.reply(method, params)
                self.client.notify(method, params)
        self.open(self.kernel)
        self.assertIn("float weight(", self.ask("hover", "weight(")["contents"]["value"])
        self.client.ask("shutdown", None)
        self.client.notify("exit", None)
        self.assertEqual(self.client.process.wait(60), 0)


class NeovimTest(FolderTest):
    def test_the_shipped_set_up(self):
        kernel = self.write(
            "größe.cl",
            "/* 日本語 😀 */ kernel void scale(global float* out, float factor) {\n"
            "/* größe 😀 */ out[get_global_id(0) + 1] = factr;\n}\n",
        )
        launch = self.write(
            "größe.toml",
            'format = 1\nsource = "größe.cl"\n[[step]]\nglobal = [4]\n'
            'args = { out = "zeros[4]", factor = 2 }\n',
        )
        subprocess.run(
            ["nvim", "--headless", "-n", "-i", "NONE", "-u", ROOT / "editors/neovim/clyde.lua"]
            + ["-c", f"luafile {Path(__file__).with_name('neovim_session.lua')}"],
            cwd=self.folder,
            env={**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}", "LC_ALL": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=600,
            check=True,
        )
        self.assertEqual(
            json.loads((self.folder / "seen.json").read_text()),
            {
                "typed": [{"line": 2, "text": "factr", "code": "build"}],
                "definition": "factor",
                "ran": [{"line": 2, "text": "out[get_global_id(0) + 1]", "code": "out-of-bounds"}],
            },
        )
        self.assertEqual(
            kernel.read_text(),
            "/* 日本語 😀 */ kernel void scale(global float* out, float gain)\n{\n"
            "    /* größe 😀 */ out[get_global_id(0) + 1] = gain;\n}\n",
        )
        self.assertIn("gain = 2", launch.read_text())
