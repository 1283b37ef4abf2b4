"""The web server over a game that stands still: a state that a test makes up, or a real daemon."""

import asyncio
import json
import socket
import threading
from concurrent.futures import Future
from http.client import HTTPConnection
from pathlib import Path
from types import SimpleNamespace

import aiohttp

from troubleboard.api.remote import Remote, Snapshot, UnavailableError
from troubleboard.config.settings import Config
from troubleboard.host.backstage import Backstage
from troubleboard.host.dome_pairing import DomePairing
from troubleboard.host.recess import Recess
from troubleboard.sim.script.replay import Replay
from troubleboard.store.store import Store
from troubleboard.web.addresses import listen
from troubleboard.web.server import WebServer
from troubleboard.web.site import Site

QUIET_SIMULATOR = {
    "pegs": {},
    "hand": [],
    "sensors": {},
    "plugged": True,
    "powered": True,
    "caption": "",
    "swapped": [],
}
EMPTY_BOARD = json.loads(json.dumps(Replay().play("wait 1s"))) | {
    "pixels": {},
    "glow": {},
    "cues": [],
}
NO_GAME = Replay().stage.daemon.table.view
JSON = {"Content-Type": "application/json"}
PARTNERS_WIN = [
    "rules quick partners=yes",
    "set names.red=Ana names.blue=Ana names.green=Bo",
    "position red=F4,T27 green=H,H blue=F4,T13 yellow=H,H turn=blue",
    *["pop 1", "lift T13", "place BF1", "wait 1s", "pop 2", "wait 1s"],
    *["pop 2", "lift T27", "place RF2", "wait 4s"],
]


def deaf_watcher(port, headers=""):
    """A WebSocket that is read no further than its handshake."""
    connection = socket.socket()
    connection.settimeout(30)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.connect(("127.0.0.1", port))
    connection.sendall(
        b"GET /api/watch HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
        b"Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n%b\r\n" % headers.encode()
    )
    assert connection.recv(12) == b"HTTP/1.1 101"
    return connection


class Served:
    backstage = Backstage(None, None)
    theme = "default"

    def __init__(
        self,
        folder,
        simulator,
        port=0,
        needs_pairing=False,
        is_private=False,
        tools=(),
        guest_url="",
    ):
        listener = listen("127.0.0.1", port)
        self.folder = folder
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/"
        player = self if simulator else None
        self.site = Site(
            self,
            player,
            folder,
            "trouble pair",
            self.backstage,
            dict(tools),
            is_private,
            needs_pairing,
            guest_url,
        )
        guests = listen("127.0.0.1", 0) if guest_url else None
        self.guest_port = guests and guests.getsockname()[1]
        self.server = WebServer(listener, self.site, guests)

    def serve_again(self):
        self.server = WebServer(listen("127.0.0.1", self.port), self.site)
        self.server.start()

    def __enter__(self):
        self.server.start()
        return self

    def __exit__(self, *_):
        self.server.stop()

    def request(self, path, body=None, headers=None, port=None):
        connection = HTTPConnection("127.0.0.1", port or self.port, timeout=30)
        connection.request("GET" if body is None else "POST", path, body, headers or {})
        response = connection.getresponse()
        response.body = response.read()
        response.text = response.body.decode(errors="replace")
        connection.close()
        return response

    def get(self, path):
        response = self.request(f"/api/{path}")
        assert response.status == 200, response.text
        return json.loads(response.text)

    def post(self, path, body=None, headers=None):
        return self.request(f"/api/{path}", json.dumps(body or {}), JSON | (headers or {}))

    def watching(self, scenario, **options):
        async def run():
            async with asyncio.timeout(30), aiohttp.ClientSession() as session:
                return await scenario(await session.ws_connect(self.url + "api/watch", **options))

        return asyncio.run(run())


class ServedTable(Served):
    """Both Remote and ScriptPlayer. `refusals` holds an error for each bad script."""

    def __init__(self, *, simulator, port=0, folder=Path("no-such-folder")):
        self.now = EMPTY_BOARD
        self.failure = None
        self.refusals = {}
        self.polls = 0
        self.scripts = []
        super().__init__(folder, simulator, port)

    def show(self, settings=(), **fields):
        self.now = EMPTY_BOARD | fields | {"settings": EMPTY_BOARD["settings"] | dict(settings)}

    def state(self):
        self.polls += 1
        return self._answer(self.failure, self.now).result()

    def view(self):
        return self._answer(self.failure, NO_GAME).result()

    def send(self, command):
        return self._answer(self.failure, None)

    def play(self, script):
        self.scripts.append(script)
        return self._answer(self.refusals.get(script), self.now)

    def _answer(self, error, result):
        future = Future()
        if error:
            future.set_exception(error)
        else:
            future.set_result(result)
        return future


class VirtualTable(Served):
    """The real daemon and store on the emulated board. Time passes only in scripts and tumbles."""

    def __init__(self, folder, *, simulator=False, config=None, **site):
        self._lock = threading.RLock()
        self._is_simulator = simulator
        self.next_die = None  # for the next time that the page lets go of the dome
        self._replay = Replay(config or Config(), open_store=lambda: Store(folder))
        self.stage = self._replay.stage
        self.notices, mailbox = self.stage.host.notices, SimpleNamespace(call=self._do)
        self._page = Remote(self._look, self._daemon, mailbox, self.notices)
        self.send, self.recording = self._page.send, self._page.recording
        self.call, stage = self._page.call, self.stage
        recess = Recess(lambda: stage.power_off(True), lambda: stage.power_on(0), self, mailbox)
        self.backstage = Backstage(recess, DomePairing(stage.host))
        super().__init__(folder, simulator, **site)

    def __exit__(self, *_):
        super().__exit__()
        self._replay.stage.close()

    def act(self, *lines):
        with self._lock:
            self._replay.play("\n".join(lines))
            return self._seen().state()

    def perform(self, lines):
        with self._lock:
            self._replay.perform(lines)

    def state(self):
        with self._lock:
            while self._replay.stage.state()["rolling"] and self._replay.stage.is_powered:
                self._replay.play("wait 100ms")
            return self._seen().state()

    def view(self):
        with self._lock:
            return self._seen().view()

    @property
    def theme(self):
        with self._lock:
            return self._seen().theme

    def timed_view(self):
        with self._lock:
            return self._seen().timed_view()

    def is_asleep(self):
        with self._lock:
            return self._seen().is_asleep()

    def play(self, script):
        if script == b"release" and self.next_die:
            script, self.next_die = b"release %d" % self.next_die, None
        return self._do(lambda: self.act(script.decode(), "wait 100ms"))

    def _do(self, job):
        """As a mailbox whose loop is always ready."""
        future = Future()
        with self._lock:
            try:
                future.set_result(job())
            except Exception as error:
                future.set_exception(error)
        return future

    def _seen(self):
        stage = self._replay.stage
        self._page.see(stage.daemon.table.view, stage.now)
        return self._page

    def _look(self, view):
        stage = self._replay.stage
        sim = stage.sim_state() if self._is_simulator else None
        return Snapshot(
            view, stage.host.config.wiring.lights, stage.board.strip(), sim, stage.host.sound.heard
        )

    def _daemon(self):
        if not self._replay.stage.is_powered:
            raise UnavailableError.power_off()
        return self._replay.stage.daemon
