"""The retained messages from which Home Assistant makes the board's entities."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import Final
from zlib import crc32

import msgspec

from troubleboard.config.settings import MqttSettings
from troubleboard.mqtt.messages import EVENTS

_SENSORS: Final[dict[str, dict[str, object]]] = {
    "turn": {"icon": "mdi:chess-pawn"},
    "die": {"icon": "mdi:dice-6"},
    "winner": {"icon": "mdi:trophy"},
    "faults": {"icon": "mdi:alert-circle-outline", "entity_category": "diagnostic"},
}
_SLIDER: Final = {"max": 1, "step": 0.01, "mode": "slider"}
_CONTROLS: Final[dict[tuple[str, str], dict[str, object]]] = {
    ("number", "brightness"): {"icon": "mdi:brightness-6", "min": 0.02, **_SLIDER},
    ("number", "volume"): {"icon": "mdi:volume-high", "min": 0, **_SLIDER},
    ("switch", "lights"): {"icon": "mdi:led-strip-variant"},
}


def _node_id(topic: str) -> str:
    """It may have no slash, and `a/b` must not be taken for `a_b`."""
    return f"{topic.replace('/', '_')}-{crc32(topic.encode()):08x}" if "/" in topic else topic


def discovery_messages(settings: MqttSettings) -> dict[str, bytes]:
    """By topic. An empty one removes a control that the owner no longer allows."""
    node = _node_id(settings.topic)
    software = {"name": "troubleboard", "sw_version": version("troubleboard")}
    common = {
        "availability_topic": f"{settings.topic}/availability",
        "device": {
            **software,
            "name": settings.topic,
            "model": "Trouble board",
            "identifiers": [node],
        },
        "origin": software,
        "qos": 1,
    }
    messages = {}
    for platform, name, own in _entities(settings):
        entity = {"name": name.title(), "unique_id": f"{node}_{name}", **common, **own}
        topic = f"{settings.discovery}/{platform}/{node}/{name}/config"
        messages[topic] = msgspec.json.encode(entity) if own else b""
    return messages


def _entities(settings: MqttSettings) -> Iterator[tuple[str, str, dict[str, object]]]:
    root = settings.topic

    def from_state(name: str) -> dict[str, object]:
        return {"state_topic": f"{root}/state", "value_template": f"{{{{ value_json.{name} }}}}"}

    for name, look in _SENSORS.items():
        yield "sensor", name, from_state(name) | look
    for name in EVENTS:
        yield "event", name, {"state_topic": f"{root}/event/{name}", "event_types": [name]}
    for (platform, name), look in _CONTROLS.items():
        control = from_state(name) | look | {"command_topic": f"{root}/set/{name}"}
        yield platform, name, control if settings.controls else {}
