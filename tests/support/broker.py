"""A real Mosquitto on loopback, and a client that notes all that passes through it."""

import getpass
import os
import shutil
import subprocess

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from support.process import eventually, free_port, is_listening

MOSQUITTO = shutil.which("mosquitto", path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin")


class Broker:
    """It keeps nothing on disk, so a restart loses every retained message."""

    def __init__(self, folder, options="allow_anonymous true"):
        self.port = free_port()
        self.address = f"127.0.0.1:{self.port}"
        self._file = folder / "mosquitto.conf"
        self._file.write_text(
            f"user {getpass.getuser()}\nlistener {self.port} 127.0.0.1\n{options}\n"
        )

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        self.process = subprocess.Popen([MOSQUITTO, "-c", self._file], stderr=subprocess.DEVNULL)
        eventually(self._is_listening)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _is_listening(self):
        assert self.process.poll() is None, "Mosquitto did not start"
        return is_listening(self.port)


class Home:
    def __init__(self, broker):
        self.messages, subscribed = [], []
        self._client = client = Client(CallbackAPIVersion.VERSION2)
        client.on_message = lambda _client, _data, message: self.messages.append(message)
        client.on_subscribe = lambda *_: subscribed.append(True)
        client.connect("127.0.0.1", broker.port)
        client.subscribe("#", qos=1)
        client.loop_start()
        eventually(lambda: subscribed)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._client.disconnect()

    def publish(self, topic, payload, retain=False):
        self._client.publish(topic, payload, qos=1, retain=retain).wait_for_publish(20)

    def on(self, topic):
        return [each.payload.decode() for each in list(self.messages) if each.topic == topic]

    def last(self, topic):
        return (self.on(topic) or [None])[-1]
