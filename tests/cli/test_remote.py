"""Runs kernels through a real OpenSSH client and server."""

import getpass
import json
import os
import subprocess
import sys
from pathlib import Path

from support import BUILD, ROOT, FolderTest, clyde, wait_until


class RemoteTest(FolderTest):
    def setUp(self):
        super().setUp()
        command = [sys.executable, ROOT / "tests/cli/ssh_server.py", self.folder, BUILD]
        self.server = self.enterContext(
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        )
        self.port = int(self.server.stdout.readline())
        self.environment = {"PATH": f"{self.folder}/bin:{os.environ['PATH']}"}

    def ask_server(self, word):
        print(word, file=self.server.stdin, flush=True)
        return int(self.server.stdout.readline())

    def remote(self, command, *words, device="ssh://far/cpu", **more):
        return self.report(command, *words, "-d", device, env={**self.environment, **more})

    def far_processes(self):
        """The seconds of processor time of each."""
        times = []
        for process in Path("/proc").glob("[0-9]*"):
            try:
                if f"{self.folder}/pocl".encode() in (process / "environ").read_bytes():
                    times.append(
                        int((process / "stat").read_text().split(") ")[1].split()[11]) / 100
                    )
            except OSError:
                continue
        return times

    def test_it_gives_what_a_local_device_gives(self):
        self.write(
            "k.cl",
            "kernel void k(global int* a) { int i = get_global_id(0);\n"
            'if (i == 3) printf("at %d\\n", i);\na[i + 1] = i; a[0] = i; }',
        )
        for words in ["run", "--check", "all", "--print", "a"], ["trace", "--item", "2"]:
            words += ["k.cl", "-g", "8", "-l", "8", "-a", "a=iota[8]"]
            here, there = self.report(*words), self.remote(*words)
            for key in "printed", "buffers", "checks", "trace":
                self.assertEqual(there.get(key), here.get(key))
            self.assertEqual(
                *([(f["kind"], f["line"]) for f in each["findings"]] for each in (here, there))
            )
        self.assertEqual((there["device"]["id"], there["printed"]), ("ssh://far/0:0", "at 3\n"))
        whole = f"ssh://{getpass.getuser()}@127.0.0.1:{self.port}"
        self.assertEqual(
            self.remote("profile", ROOT / "kernels/blur.toml", "--times-only", device=whole)[
                "status"
            ],
            "ok",
        )
        self.assertEqual(
            self.report("devices", whole, env=self.environment)["devices"][0]["id"], whole + "/0:0"
        )

    def test_a_crash_and_a_hang_are_the_kernels(self):
        self.write(
            "k.cl",
            "kernel void k(global int* a, long n) { a[n] = 1; while (n == 0) atomic_inc(a); }",
        )
        for far, kind in (1 << 44, "crash"), (0, "timeout"):
            words = [
                "run",
                "k.cl",
                "-a",
                f"n={far}",
                "-a",
                "a=zeros[1]",
                "--ndebug",
                "--timeout",
                "1",
            ]
            (far_finding,) = self.remote(*words)["findings"]
            (finding,) = self.report(*words)["findings"]
            # The server has the system's driver, which may die of another signal.
            if "CLYDE_TEST_DRIVER" in os.environ:
                finding["message"] = far_finding["message"]
            self.assertEqual((far_finding, finding["kind"]), (finding, kind))
        wait_until(lambda: not self.far_processes())

    def test_the_host_gets_no_use_of_our_keys(self):
        self.write("k.cl", "kernel void k() {}")
        self.assert_clean(self.remote("run", "k.cl"))
        (settings,) = self.folder.rglob("settings")
        self.assertIn("forwardagent no\n", settings.read_text())

    def test_unchanged_buffers_are_sent_once(self):
        self.write("k.cl", "kernel void k(global float* a) { a[0] += 1; }")
        for name in "abc":
            self.write(
                f"t/{name}.toml",
                'format = 1\nsource = "../k.cl"\n[[step]]\nglobal = [1]\n'
                'args.a = "random(0, 1)[1000000]"',
            )
        self.assertEqual(len(self.assert_clean(self.remote("test", "t"))["tests"]), 3)
        self.assertTrue(4e6 < self.ask_server("sent") < 5e6)

    def test_a_connection_that_is_cut_in_mid_run(self):
        self.write("k.cl", "kernel void k(global int* a) { for (;;) atomic_inc(a); }")
        command = [BUILD / "clyde", "run", "k.cl", "-d", "ssh://far", "--json", "--timeout", "200"]
        with subprocess.Popen(
            command, cwd=self.folder, env={**os.environ, **self.environment}, stdout=subprocess.PIPE
        ) as run:
            wait_until(lambda: max(self.far_processes(), default=0) > 4)
            self.ask_server("cut")
            document = json.loads(run.communicate(timeout=60)[0])
        self.assert_refused(document, "connection to ssh://far was lost", kind="launch")
        wait_until(lambda: not self.far_processes())

    def test_a_worker_that_is_missing_or_of_another_version(self):
        def refusal(**more):
            return self.assert_refused(
                self.remote("run", ROOT / "kernels/blur.toml", **more), kind="launch"
            )["message"]

        self.assertIn(
            "ssh://far has no clyde-worker", refusal(CLYDE_REMOTE_WORKER="/absent; touch ran")
        )
        self.write(
            "far/clyde-worker",
            "#!/bin/sh\necho Welcome\necho clyde-worker protocol 0.0.1-0\nexec cat",
        ).chmod(0o755)
        self.assertIn("is version 0.0.1-0", refusal())
        self.write("user_key.pub", "")
        self.assertIn("Permission denied", refusal())

    def test_nothing_but_the_flag_connects(self):
        for host in "-oProxyCommand=id", "a;id", "$(id)", "-l@far", "far:0", "far:22x", "", "a b":
            self.assert_refused(
                self.remote("run", "k.cl", device=f"ssh://{host}/0:0"), "has no valid"
            )
        self.write("k.cl", "kernel void k() {}")
        self.write(
            "l.toml",
            'format = 1\nsource = "k.cl"\ndevice = "ssh://far/0:0"\n[[step]]\ndevice = "ssh://far"',
        )
        self.assertIn(
            "Device 0:0", clyde("run", "l.toml", cwd=self.folder, env=self.environment).stdout
        )
        self.assertFalse((self.folder / "calls").exists())
