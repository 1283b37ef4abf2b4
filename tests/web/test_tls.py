"""Serving the page sets up no TLS, and takes it from nobody else. Each test needs a new Python."""

import subprocess
import sys

SERVE = """
import sys
from pathlib import Path
from troubleboard.cli._serve import page_served
from troubleboard.web.addresses import listen

serving = page_served(listen("127.0.0.1", 0), None, None, Path())
"""

SERVED = """
with serving:
    pass
import aiohttp.connector, asyncio.sslproto, http.client, ssl, urllib.request
assert aiohttp.connector.ssl is None
assert asyncio.sslproto.ssl is ssl
assert http.client.ssl is ssl
assert urllib.request.ssl is ssl
"""

# The client is made at the worst moment: just as aiohttp begins to load.
MEANWHILE = """
import threading
from troubleboard.config.settings import MqttSettings
from troubleboard.mqtt.connection import _new_client

clients = []
settings = MqttSettings(broker="localhost", tls=True)
bridge = threading.Thread(target=lambda: clients.append(_new_client(settings, "board")))

def start_the_bridge(event, arguments):
    if event == "import" and arguments[0].startswith("aiohttp.") and bridge.ident is None:
        bridge.start()
        bridge.join(0.5)

sys.addaudithook(start_the_bridge)
with serving:
    pass
bridge.join()
assert clients
"""


def run(code, folder):
    subprocess.run([sys.executable, "-c", SERVE + code], cwd=folder, check=True, timeout=60)


def test_only_aiohttp_goes_without_tls(tmp_path):
    run(SERVED, tmp_path)


def test_mqtt_has_tls_though_it_starts_while_the_page_does(tmp_path):
    run(MEANWHILE, tmp_path)
