"""ssh_server.py FOLDER BUILD: a real OpenSSH server on the loopback address, until stdin closes.

FOLDER/bin/ssh is then the real client with a configuration that knows the host `far`. The server
takes its connections from this program, so `cut` on stdin drops them as a broken line would.
`sent` prints how many bytes have gone to the server.
"""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import threading
from pathlib import Path

folder, build = (Path(word) for word in sys.argv[1:])
listener = socket.create_server(("127.0.0.1", 0))
port = listener.getsockname()[1]
connections, sent = [], [0]


def configure():
    for key in "host_key", "user_key":
        subprocess.run(
            ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True
        )
    (folder / "sshd_config").write_text(
        f"HostKey {folder}/host_key\nAuthorizedKeysFile {folder}/user_key.pub\nStrictModes no\n"
        "PasswordAuthentication no\nUsePAM yes\nKbdInteractiveAuthentication no\n"
        f"SetEnv PATH={folder}/far:{build}:/usr/bin:/bin "
        f"POCL_CACHE_DIR={folder}/pocl HOME={folder}\n"
    )
    (folder / "known_hosts").write_text(
        f"[127.0.0.1]:{port} {(folder / 'host_key.pub').read_text()}"
    )
    (folder / "config").write_text(
        f"Host far\nPort {port}\nHost *\nHostName 127.0.0.1\nIdentityFile {folder}/user_key\n"
        f"UserKnownHostsFile {folder}/known_hosts\nIdentityAgent none\n"
        # Clyde must override these.
        "ForwardAgent yes\nSessionType none\nStdinNull yes\nForkAfterAuthentication yes\n"
    )
    (folder / "bin").mkdir()
    client = folder / "bin/ssh"
    ssh = f'{shutil.which("ssh")} -F {folder}/config'
    client.write_text(
        f'#!/bin/sh\necho >> {folder}/calls\n{ssh} -G "$@" > {folder}/settings\nexec {ssh} "$@"\n'
    )
    client.chmod(0o755)
    if os.geteuid() == 0:
        os.makedirs("/run/sshd", exist_ok=True)


def copy(source, target, count):
    with contextlib.suppress(OSError):
        while data := source.recv(1 << 16):
            count[0] += len(data)
            target.sendall(data)
    with contextlib.suppress(OSError):
        target.shutdown(socket.SHUT_RDWR)


def serve():
    while True:
        client = listener.accept()[0]
        ours, servers = socket.socketpair()
        with servers:
            command = ["/usr/sbin/sshd", "-i", "-f", folder / "sshd_config", "-E", folder / "log"]
            subprocess.Popen(command, stdin=servers, stdout=servers)
        connections.extend([client, ours])
        for way in (client, ours, sent), (ours, client, [0]):
            threading.Thread(target=copy, args=way, daemon=True).start()


configure()
threading.Thread(target=serve, daemon=True).start()
print(port, flush=True)
for line in sys.stdin:
    while line == "cut\n" and connections:
        with contextlib.suppress(OSError):
            connections.pop().shutdown(socket.SHUT_RDWR)
    print(sent[0], flush=True)
