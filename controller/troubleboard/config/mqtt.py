"""The settings for MQTT. They never reach the table, so no state or report can hold them."""

import re
from typing import Final

from msgspec import Struct

_BROKER: Final = r"(?:([\w.-]{1,253})|\[([0-9a-fA-F:]+)\])(?::([0-9]{1,5}))?"
_TOPIC: Final = r"[A-Za-z0-9_-]{1,64}(/[A-Za-z0-9_-]{1,64}){0,7}"


class MqttSettings(Struct, frozen=True):
    broker: str = ""  # empty for no MQTT
    user: str = ""
    password: str = ""
    tls: bool = False
    ca_file: str = ""
    topic: str = "troubleboard"
    discovery: str = "homeassistant"  # empty for none
    controls: bool = False

    def __post_init__(self) -> None:
        if self.broker and not (re.fullmatch(_BROKER, self.broker) and 0 < self.address[1] < 2**16):
            raise ValueError("write only a host, or host:port, as in homeassistant.local:1883")
        for topic in (self.topic, self.discovery or self.topic):
            if not re.fullmatch(_TOPIC, topic):
                raise ValueError("use letters, digits, _ and -, with / between parts")

    def __repr__(self) -> str:
        return f"MqttSettings(broker={self.broker!r}, ...)"

    @property
    def is_encrypted(self) -> bool:
        return self.tls or bool(self.ca_file)

    @property
    def address(self) -> tuple[str, int]:
        parts = re.fullmatch(_BROKER, self.broker)
        assert parts is not None
        return parts[1] or parts[2], int(parts[3] or (8883 if self.is_encrypted else 1883))
