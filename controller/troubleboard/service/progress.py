"""What a part-built board has still to come, in the words that every tool uses."""

from troubleboard.config.settings import NO_SENSORS, Config
from troubleboard.config.wiring import lacking
from troubleboard.layout.geometry import PIPS
from troubleboard.layout.wiring import UNUSED, Wiring


def sensors_to_come(config: Config) -> str:
    if config.board.sensor_kind == NO_SENSORS:
        return f'with board.sensor_kind = "{NO_SENSORS}", the game is played in light'
    missing = lacking(config.sensed_holes)
    return missing and f"sensors are still to come for {missing}; until then the game is in light"


def lights_to_come(wiring: Wiring) -> str:
    missing = lacking(wiring.lights)
    return missing and f"lights are still to come for {missing}"


def lights_so_far(wiring: Wiring) -> str:
    lit = len(wiring.lights) - wiring.lights.count(UNUSED)
    words = f"{lit} lights, on a strip of {len(wiring.lights)} pixels"
    if set(PIPS) <= set(wiring.lights):
        return words
    return f"{words}; without all seven die lights, each roll is counted out on the track"


def sentences_to_come(config: Config) -> list[str]:
    parts = filter(None, (sensors_to_come(config), lights_to_come(config.wiring)))
    return [f"{part[0].upper()}{part[1:]}." for part in parts]
