"""A real Caddy with TLS on loopback, reached over a line that is slow and that can be cut."""

import asyncio
import os
import shutil
import subprocess
import threading
import time
from contextlib import suppress

import pytest

from support.process import eventually, free_port, is_listening

DELAY_SECONDS = 0.3  # each way

needs_caddy = pytest.mark.skipif(not shutil.which("caddy"), reason="Caddy is not on PATH")

_CADDYFILE = """{{
    admin off
    auto_https disable_redirects
    skip_install_trust
    storage file_system {folder}
}}
https://localhost:{port} {{
    bind 127.0.0.1
    tls internal
    reverse_proxy 127.0.0.1:{guest_port}
}}
"""


class Tunnel:
    """It shows `guest_port` at `url`. `cuts` counts the connections that it has dropped."""

    def __init__(self, folder):
        self.guest_port, self._caddy_port, self.cuts = free_port(), free_port(), 0
        self._folder, self._ends = folder, set()
        self._loop = asyncio.new_event_loop()

    def __enter__(self):
        file = self._folder / "Caddyfile"
        ports = {"port": self._caddy_port, "guest_port": self.guest_port}
        file.write_text(_CADDYFILE.format(folder=self._folder / "caddy", **ports))
        self._caddy = subprocess.Popen(
            ["caddy", "run", "--config", file],
            env=os.environ | dict.fromkeys(("HOME", "XDG_CONFIG_HOME"), str(self._folder)),
            stderr=subprocess.DEVNULL,
        )
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self._line = self._do(asyncio.start_server(self._connect, "127.0.0.1", 0))
        self.url = f"https://localhost:{self._line.sockets[0].getsockname()[1]}"
        eventually(
            lambda: is_listening(self._caddy_port) and any(self._folder.rglob("localhost.crt"))
        )
        return self

    def __exit__(self, *_):
        self._caddy.kill()
        self._caddy.wait()
        self._do(self._close())
        self._loop.call_soon_threadsafe(self._loop.stop)

    def cut(self):
        """Drop every connection, with whatever is on its way."""
        self._do(self._cut())

    def _do(self, job):
        return asyncio.run_coroutine_threadsafe(job, self._loop).result()

    async def _cut(self):
        self.cuts += len(self._ends) // 2
        while self._ends:
            self._ends.pop().transport.abort()

    async def _close(self):
        self._line.close()
        await self._cut()
        await asyncio.sleep(2 * DELAY_SECONDS)

    async def _connect(self, from_browser, to_browser):
        with suppress(OSError):
            from_caddy, to_caddy = await asyncio.open_connection("127.0.0.1", self._caddy_port)
            self._ends |= {to_browser, to_caddy}
            await asyncio.gather(_delay(from_browser, to_caddy), _delay(from_caddy, to_browser))
            self._ends -= {to_browser, to_caddy}


async def _delay(reader, writer):
    waiting = asyncio.Queue()

    async def deliver():
        while True:
            due, data = await waiting.get()
            await asyncio.sleep(due - time.monotonic())
            if not data or writer.is_closing():
                return writer.close()
            writer.write(data)

    delivery = asyncio.create_task(deliver())
    with suppress(OSError):
        while data := await reader.read(2**16):
            waiting.put_nowait((time.monotonic() + DELAY_SECONDS, data))
    waiting.put_nowait((time.monotonic() + DELAY_SECONDS, b""))
    await delivery
