"""Serving the page sets up no TLS, and takes it from nobody else."""

import subprocess
import sys

SERVED = """
from pathlib import Path
from unittest.mock import Mock, patch
import sys
from troubleboard.api.remote import UnavailableError
from troubleboard.cli._serve import served
from troubleboard.config.settings import Config, MqttSettings
from troubleboard.web.addresses import listen

game = Mock(**{"view.side_effect": UnavailableError.no_answer()})
with patch("troubleboard.mqtt.bridge.bridged") as bridged:
    had_loaded = []
    bridged().__enter__.side_effect = lambda _: had_loaded.append("aiohttp.web" in sys.modules)
    with served(game, None, listen("127.0.0.1", 0), Path(), Config(mqtt=MqttSettings("x"))):
        pass
assert had_loaded == [True], "the broker must not be started while ssl is hidden"

import aiohttp.connector, asyncio.sslproto, http.client, ssl, urllib.request
assert aiohttp.connector.ssl is None
assert asyncio.sslproto.ssl is ssl
assert http.client.ssl is ssl
assert urllib.request.ssl is ssl
"""


def test_only_aiohttp_goes_without_tls(tmp_path):
    subprocess.run([sys.executable, "-c", SERVED], cwd=tmp_path, check=True, timeout=60)
