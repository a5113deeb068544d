"""The least of a client for `clyde lsp`, which can also send what no editor would."""

import contextlib
import json
import queue
import subprocess
import threading

from support import BUILD, DEVICE


def units(text):
    return len(text.encode("utf-16-le")) // 2


def position(text, marker, skip=0):
    """Of the first `marker` in `text`, and `skip` characters on."""
    lines = text[: text.index(marker) + skip].split("\n")
    return {"line": len(lines) - 1, "character": units(lines[-1])}


def offset(text, where):
    lines = text.split("\n")
    head = lines[where["line"]].encode("utf-16-le")[: 2 * where["character"]].decode("utf-16-le")
    return sum(len(line) + 1 for line in lines[: where["line"]]) + len(head)


def covered(text, span):
    return text[offset(text, span["start"]) : offset(text, span["end"])]


def edited(text, edits):
    spans = [(offset(text, e["range"]["start"]), offset(text, e["range"]["end"]), e) for e in edits]
    for begin, end, edit in sorted(spans, key=lambda span: span[0], reverse=True):
        text = text[:begin] + edit["newText"] + text[end:]
    return text


class Client:
    def __init__(self, folder):
        self.process = subprocess.Popen(
            [BUILD / "clyde", "lsp", "-d", DEVICE],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder,
        )
        self.inbox = queue.Queue()
        self.passed_over = []
        self.last_id = 0
        self.is_holding = False
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()

    def read(self):
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            self.inbox.put(json.loads(self.process.stdout.read(int(header.split(b":")[1]))))
        self.inbox.put(None)

    def close(self):
        self.process.stdin.close()
        status = self.process.wait(60)
        self.reader.join()
        self.process.stdout.close()
        return status

    def send_bytes(self, raw):
        self.process.stdin.write(raw)
        if not self.is_holding:
            self.process.stdin.flush()

    @contextlib.contextmanager
    def at_once(self):
        """What is sent meanwhile reaches the server in one piece."""
        self.is_holding = True
        yield
        self.is_holding = False
        self.process.stdin.flush()

    def send_body(self, body):
        self.send_bytes(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def notify(self, method, params, **more):
        message = {"jsonrpc": "2.0", "method": method, "params": params, **more}
        self.send_body(json.dumps(message).encode())

    def take(self, is_wanted):
        for message in self.passed_over:
            if is_wanted(message):
                self.passed_over.remove(message)
                return message
        while (message := self.inbox.get(timeout=120)) is not None:
            if is_wanted(message):
                return message
            self.passed_over.append(message)
        raise AssertionError("the server has ended")

    def reply(self, method, params):
        self.last_id += 1
        self.notify(method, params, id=self.last_id)
        return self.take(lambda message: message.get("id") == self.last_id)

    def ask(self, method, params):
        reply = self.reply(method, params)
        assert "result" in reply, reply
        return reply["result"]

    def notification(self, method, **wanted):
        return self.take(
            lambda message: message.get("method") == method
            and all(message["params"][key] == value for key, value in wanted.items())
        )["params"]
