"""The thread that keeps a broker up to date.

It reads the game as the page does, at its own pace, so the loop neither waits nor queues for it.
"""

import logging
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from threading import Event, Thread
from typing import Final

import msgspec

from troubleboard.api.notice_log import MISSED
from troubleboard.api.remote import Remote, UnavailableError
from troubleboard.config.settings import MqttSettings
from troubleboard.errors import InputError
from troubleboard.mqtt.connection import BrokerError, Connection, new_client_id
from troubleboard.mqtt.discovery import discovery_messages
from troubleboard.mqtt.messages import CONTROLS, OFFLINE, ONLINE, command_for, event_for, state_of
from troubleboard.table.view import View

# A lamp that flashed for a capture of long ago would mislead.
STALE_SECONDS: Final = 30
MOST_UNACKNOWLEDGED: Final = 16
FIRST_RETRY_SECONDS: Final = 1
LONGEST_RETRY_SECONDS: Final = 10

_GLANCE_SECONDS: Final = 0.05
# Each change of a setting is a write to the card, and a slider sends many.
_BETWEEN_COMMANDS_SECONDS: Final = 0.25
_CLOSING_SECONDS: Final = 1

_log = logging.getLogger(__name__)


@contextmanager
def bridged(settings: MqttSettings, game: Remote) -> Iterator[None]:
    stopping = Event()
    thread = Thread(target=_Bridge(settings, game, stopping).run, name="mqtt", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(_CLOSING_SECONDS)


class _Bridge:
    def __init__(self, settings: MqttSettings, game: Remote, stopping: Event) -> None:
        self._settings, self._game, self._stopping = settings, game, stopping
        self._root = settings.topic
        self._birth_topic = f"{settings.discovery}/status"
        self._client_id = new_client_id()
        self._has_twin = False
        self._last_sent = game.notices.id_at_start
        self._has_missed = self._owes_discovery = False
        self._retained: dict[str, bytes | str] = {}
        self._asked: dict[str, bytes] = {}
        self._next_command_at = 0.0

    def run(self) -> None:
        will = (f"{self._root}/availability", OFFLINE)
        complaint, delay = "", FIRST_RETRY_SECONDS
        while not self._stopping.is_set():
            try:
                with closing(Connection(self._settings, self._client_id, will)) as connection:
                    _log.info("MQTT: connected to %s", self._settings.broker)
                    complaint, delay = "", FIRST_RETRY_SECONDS
                    self._serve(connection)
            except BrokerError as error:
                if str(error) != complaint:
                    _log.warning("MQTT: %s. The game goes on.", complaint := str(error))
                self._stopping.wait(delay)
                delay = min(2 * delay, LONGEST_RETRY_SECONDS)

    def _serve(self, connection: Connection) -> None:
        self._retained, self._asked = {}, {}
        self._owes_discovery = bool(self._settings.discovery)
        if self._settings.discovery:
            connection.subscribe(self._birth_topic)
        for control in CONTROLS if self._settings.controls else ():
            connection.subscribe(f"{self._root}/set/{control}")
        for name in ("availability", "hello"):
            connection.subscribe(f"{self._root}/{name}")
        connection.publish(f"{self._root}/hello", self._client_id)
        try:
            while not self._stopping.is_set():
                self._catch_up(connection)
                connection.wait(_GLANCE_SECONDS)
                self._read_inbox(connection)
                self._obey()
        except BrokerError:
            self._has_missed |= connection.unacknowledged > 0
            raise
        self._catch_up(connection)
        self._retain(connection, "availability", OFFLINE)
        connection.finish()

    def _catch_up(self, connection: Connection) -> None:
        if connection.unacknowledged >= MOST_UNACKNOWLEDGED:
            return
        if self._owes_discovery:
            self._owes_discovery, self._retained = False, {}
            for topic, message in discovery_messages(self._settings).items():
                connection.publish(topic, message, retain=True)
        try:
            view = self._game.view()
            state = msgspec.json.encode(state_of(view, self._game.is_asleep()))
        except UnavailableError:
            self._retain(connection, "availability", OFFLINE)
            return
        self._retain(connection, "state", state)
        self._retain(connection, "availability", ONLINE)
        self._send_notices(connection, view)

    def _retain(self, connection: Connection, name: str, payload: bytes | str) -> None:
        if self._retained.get(name) != payload:
            self._retained[name] = payload
            connection.publish(f"{self._root}/{name}", payload, retain=True)

    def _send_notices(self, connection: Connection, view: View) -> None:
        fresh = []
        for notice in self._game.notices.after(self._last_sent):
            if notice.json == MISSED or notice.at < time.monotonic() - STALE_SECONDS:
                self._last_sent, self._has_missed = notice.id, True
            else:
                fresh.append(notice)
        if self._has_missed:
            self._has_missed = False
            connection.publish(f"{self._root}/notices", MISSED)
        for notice in fresh[:MOST_UNACKNOWLEDGED]:
            self._last_sent = notice.id
            fields = {"id": notice.id, **msgspec.json.decode(notice.json)}
            connection.publish(f"{self._root}/notices", msgspec.json.encode(fields))
            if event := event_for(fields, view):
                topic = f"{self._root}/event/{event['event_type']}"
                connection.publish(topic, msgspec.json.encode(event))

    def _read_inbox(self, connection: Connection) -> None:
        """A retained message is old, and would be obeyed again at every connection."""
        while connection.inbox:
            message = connection.inbox.popleft()
            control = message.topic.removeprefix(f"{self._root}/set/")
            if message.retain:
                continue
            if message.topic == self._birth_topic:
                self._owes_discovery |= message.payload == ONLINE.encode()
            elif message.topic == f"{self._root}/hello":
                self._notice_twin(connection, bytes(message.payload))
            elif message.topic == f"{self._root}/availability":
                self._contradict_a_late_will(bytes(message.payload))
            elif self._settings.controls and control in CONTROLS:
                self._asked.pop(control, None)
                self._asked[control] = bytes(message.payload)

    def _contradict_a_late_will(self, heard: bytes) -> None:
        """After a power cut, the broker may miss the last run only once this one has begun."""
        if heard == OFFLINE.encode() and self._retained.get("availability") == ONLINE:
            del self._retained["availability"]

    def _notice_twin(self, connection: Connection, client_id: bytes) -> None:
        if client_id != self._client_id.encode() and not self._has_twin:
            self._has_twin = True
            _log.warning(
                "MQTT: another board uses the topic %s too; give each its own mqtt.topic",
                self._root,
            )
            connection.publish(f"{self._root}/hello", self._client_id)  # So that it knows too.

    def _obey(self) -> None:
        if self._asked and time.monotonic() >= self._next_command_at:
            self._next_command_at = time.monotonic() + _BETWEEN_COMMANDS_SECONDS
            asked, self._asked = self._asked, {}
            for control, payload in asked.items():
                try:
                    self._game.send(command_for(control, payload))
                except InputError as error:
                    _log.warning("MQTT: set/%s is ignored: %s", control, error)
