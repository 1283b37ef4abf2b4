"""A real Home Assistant core, a real Mosquitto and `trouble sim`, all on loopback.

.ci/home-assistant.sh runs it with Home Assistant's own Python. Its argument is troubleboard's.
"""

import asyncio
import json
import logging
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from homeassistant import bootstrap, config_entries, const, core, loader
from homeassistant.setup import async_setup_component

from support.broker import Broker, Home
from support.process import Sim

CAPTURE_AND_WIN = """
position red=F4,F3,F2,T20 blue=T23,H,H,H turn=red
pop 3\nlift T23\nplace BH4\nlift T20\nplace T23\nwait 1s
pop 1\nwait 1s
pop 5\nlift T23\nplace RF1\nwait 1s
"""


class Complaints(logging.Handler):
    def __init__(self):
        super().__init__(logging.WARNING)
        self.lines = []

    def emit(self, record):
        self.lines.append(record.getMessage())


async def started_core(folder, broker):
    """With the MQTT integration alone. It wants a web server only for uploading certificates."""
    hass = core.HomeAssistant(str(folder))
    loader.async_setup(hass)
    hass.config.skip_pip = True
    hass.config_entries = config_entries.ConfigEntries(hass, {})
    await bootstrap.async_load_base_functionality(hass)
    hass.config.components.update({"http", "file_upload"})
    (folder / "configuration.yaml").touch()
    await async_setup_component(hass, "homeassistant", {})
    flow = import_module("homeassistant.components.mqtt.config_flow").FlowHandler
    entry = config_entries.ConfigEntry(
        domain="mqtt",
        data={"broker": "127.0.0.1", "port": broker.port, "protocol": "5"},
        version=flow.VERSION,
        minor_version=flow.MINOR_VERSION,
        title="broker",
        source="user",
        options={},
        unique_id=None,
        discovery_keys={},
        subentries_data=None,
    )
    await hass.config_entries.async_add(entry)
    await hass.async_start()
    return hass


async def until(hass, **wanted):
    def shown():
        states = hass.states.async_all()
        return {state.object_id.removeprefix("troubleboard_"): state.state for state in states}

    for _ in range(1200):
        if wanted.items() <= shown().items():
            print("Home Assistant shows", wanted)
            return
        await asyncio.sleep(0.05)
    raise AssertionError(f"wanted {wanted}, and it shows {shown()}")


def retained_discovery(broker):
    with Home(broker) as home:
        home.publish("end", "")
    return [each for each in home.messages if each.topic.endswith("/config")]


def check_schemas(configs):
    """Its schemas drop an unknown key in silence, so none may go missing."""
    for message in configs:
        platform = import_module(f"homeassistant.components.mqtt.{message.topic.split('/')[1]}")
        sent = json.loads(message.payload)
        assert sent.keys() <= platform.DISCOVERY_SCHEMA(sent).keys(), message.topic
    assert len(configs) == 10, len(configs)
    print(f"{len(configs)} discovery messages pass the schemas of {const.__version__}")


async def play(hass, sim, broker):
    events = []

    @core.callback
    def note(event):
        old, new = event.data["old_state"], event.data["new_state"]
        if new and new.domain == "event" and new.attributes.get("event_type") and old:
            events.append(new.attributes["event_type"])

    async def call(domain, service, name, **data):
        target = {"entity_id": f"{domain}.troubleboard_{name}"}
        await hass.services.async_call(domain, service, target | data, blocking=True)

    hass.bus.async_listen(const.EVENT_STATE_CHANGED, note)
    await until(hass, turn="unknown", faults="none", brightness="0.5", win="unknown")
    check_schemas(await asyncio.to_thread(retained_discovery, broker))
    await asyncio.sleep(1)  # It subscribes in batches, and events are not retained.
    await asyncio.to_thread(sim.play, CAPTURE_AND_WIN)
    await until(hass, winner="red", die="5")
    assert events == ["roll", "capture", "roll", "roll", "win"], events
    await call("number", "set_value", "brightness", value=0.3)
    await call("number", "set_value", "volume", value=0)
    await call("switch", "turn_off", "lights")
    await until(hass, brightness="0.3", volume="0.0", lights="off")
    await asyncio.to_thread(sim.play, "unplug")
    await until(hass, faults="link")


async def main(folder):
    logging.getLogger("homeassistant.components.mqtt").addHandler(complaints := Complaints())
    with Broker(folder) as broker:
        hass = await started_core(folder, broker)
        try:
            options = (f"--set=mqtt.broker={broker.address}", "--set=mqtt.controls=yes")
            with Sim(folder / "state", *options, python=sys.argv[1]) as sim:
                await play(hass, sim, broker)
                assert complaints.lines == [], complaints.lines
                broker.kill()
                await until(hass, faults="unavailable")
                broker.start()
                await until(hass, faults="link", winner="red")
            await until(hass, faults="unavailable")
        finally:
            await hass.async_stop(force=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
