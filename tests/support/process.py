"""A real `trouble sim` process on a free loopback port."""

import json
import re
import socket
import subprocess
import sys
import time
import urllib.request

_OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def eventually(look):
    deadline = time.monotonic() + 30
    while not (seen := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return seen


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Sim:
    def __init__(self, state_dir, *arguments, stderr=subprocess.DEVNULL, python=sys.executable):
        command = [python, "-m", "troubleboard", "sim", "--port", "0", "--no-browser"]
        self.process = subprocess.Popen(
            [*command, "--state-dir", str(state_dir), *arguments],
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
        )
        self.url, self.port = re.search(
            r"(http://\S+:(\d+))/", self.process.stdout.readline()
        ).groups()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def state(self):
        return self.get("state")

    def play(self, script):
        headers = {"Content-Type": "application/x-trouble-script"}
        request = urllib.request.Request(f"{self.url}/api/sim", script.encode(), headers)
        with _OPENER.open(request, timeout=30) as response:
            return json.load(response)

    def post(self, route, body):
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(
            f"{self.url}/api/{route}", json.dumps(body).encode(), headers
        )
        with _OPENER.open(request, timeout=30) as response:
            return json.load(response)

    def get(self, route):
        with _OPENER.open(f"{self.url}/api/{route}", timeout=30) as response:
            return json.load(response)

    def wait_for(self, condition):
        deadline = time.monotonic() + 30
        while not condition(state := self.state()):
            assert time.monotonic() < deadline, state
            time.sleep(0.02)
        return state
