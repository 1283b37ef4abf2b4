"""One connection to a broker, worked by the caller's thread.

Each has a client of its own, because paho's would send again what the broker may already have had.
"""

import secrets
import time
from collections import deque
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Final

from troubleboard.config.settings import MqttSettings
from troubleboard.errors import ExplainedError, reason

if TYPE_CHECKING:
    from paho.mqtt.client import Client, MQTTMessage

KEEPALIVE_SECONDS: Final = 15

_PATIENCE_SECONDS: Final = 5
_PARTING_SECONDS: Final = 0.5
_CHECK_ADDRESS: Final = "check that it runs, and mqtt.broker and mqtt.tls"


class BrokerError(ExplainedError):
    joint = ": "


def new_client_id() -> str:
    """A broker drops the older of two clients with one id, so no setting may decide it."""
    return f"troubleboard-{secrets.token_hex(5)}"


class Connection:
    """`will` is a topic and its payload. Opening and `wait` raise BrokerError."""

    def __init__(
        self, settings: MqttSettings, client_id: str, will: tuple[str, str] | None = None
    ) -> None:
        self.inbox: deque[MQTTMessage] = deque()
        self.unacknowledged = 0
        self._broker = f"the broker at {settings.broker}"
        self._refusal = ""
        self._client = client = _new_client(settings, client_id)
        client.on_connect, client.on_publish = self._note_answer, self._note_receipt
        client.on_message = lambda _client, _data, message: self.inbox.append(message)
        if will:
            client.will_set(*will, qos=1, retain=True)
        try:
            self._connect(*settings.address)
        except BrokerError:
            self.close()
            raise

    def publish(self, topic: str, payload: bytes | str, retain: bool = False) -> None:
        self.unacknowledged += 1
        self._client.publish(topic, payload, qos=1, retain=retain)

    def subscribe(self, topic: str) -> None:
        self._client.subscribe(topic)

    def wait(self, seconds: float) -> None:
        """Send and receive. It returns as soon as there has been either."""
        try:
            is_lost = bool(self._client.loop(seconds))
        except Exception:  # paho raises all sorts at bytes that are not MQTT.
            is_lost = True
        if self._refusal:
            cause = f"{self._broker} refuses us ({self._refusal})"
            raise BrokerError(cause, "check mqtt.user and mqtt.password")
        if is_lost:
            raise BrokerError(f"{self._broker} has gone silent or hung up", _CHECK_ADDRESS)

    def finish(self) -> None:
        """Wait a moment for what is on its way, and then say goodbye, which voids the will."""
        give_up_at = time.monotonic() + _PARTING_SECONDS
        with suppress(BrokerError):
            while self.unacknowledged and time.monotonic() < give_up_at:
                self.wait(0.05)
        if not self.unacknowledged:
            self._client.disconnect()

    def close(self) -> None:
        if line := self._client.socket():
            line.close()

    def _connect(self, host: str, port: int) -> None:
        try:
            self._client.connect(host, port, KEEPALIVE_SECONDS)
        except (OSError, ValueError) as error:
            is_untrusted = "CERTIFICATE" in str(error)
            remedy = "check mqtt.ca_file, and the name in mqtt.broker"
            raise BrokerError(
                f"{self._broker} cannot be reached ({reason(error)})",
                remedy if is_untrusted else _CHECK_ADDRESS,
            ) from None
        give_up_at = time.monotonic() + _PATIENCE_SECONDS
        while not self._client.is_connected():
            if time.monotonic() > give_up_at:
                raise BrokerError(f"{self._broker} does not answer", _CHECK_ADDRESS)
            self.wait(0.1)

    def _note_answer(self, _client: Any, _data: Any, _flags: Any, code: Any, _more: Any) -> None:
        self._refusal = str(code) if code.is_failure else ""

    def _note_receipt(self, *_: Any) -> None:
        self.unacknowledged -= 1


def _new_client(settings: MqttSettings, client_id: str) -> "Client":
    try:
        from paho.mqtt.client import Client
        from paho.mqtt.enums import CallbackAPIVersion
    except ImportError:
        raise BrokerError(
            "paho-mqtt is not installed",
            "run the installer again, or in a checkout: pip install '.[mqtt]'",
        ) from None
    client = Client(CallbackAPIVersion.VERSION2, client_id)
    if settings.user:
        client.username_pw_set(settings.user, settings.password or None)
    if settings.is_encrypted:
        try:
            client.tls_set(ca_certs=settings.ca_file or None)
        except OSError as error:
            cause = f"mqtt.ca_file cannot be read ({reason(error)})"
            raise BrokerError(cause, "give the full path of a PEM certificate") from None
    return client
