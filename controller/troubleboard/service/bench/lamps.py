"""Checks of the lights, which only a person can see."""

from collections.abc import Sequence
from typing import Final

from troubleboard.config.settings import Config
from troubleboard.layout.wiring import UNUSED
from troubleboard.lights.frame import Pixel, spare_levels
from troubleboard.service.bench.bench import Bench
from troubleboard.service.bench.instruction import BUTTON, Ask, Finding, Instruction

POINTER: Final[Pixel] = (90, 90, 90)
SWAPPED_COLOURS: Final = "colours"

_FLOOD_LEVEL: Final = 40
_WALK_MS: Final = 200
_SWAPPED: Final = {"GRB": "RGB", "RGB": "GRB", "GRBW": "RGBW", "RGBW": "GRBW"}


def point_at(bench: Bench, config: Config, places: Sequence[int]) -> None:
    """Light these pixels white, within the current budget."""
    level = _level_within_budget(bench, config, 3 * len(places), POINTER[0])
    bench.light(dict.fromkeys(places, (level, level, level)))


def _level_within_budget(bench: Bench, config: Config, channels: int, wanted: int) -> int:
    return max(1, min(wanted, int(spare_levels(config.lights, bench.pixels) / max(channels, 1))))


def colour_fault(bench: Bench, config: Config, heading: str) -> Finding | None:
    """Light the whole strip red, within the current budget, and ask what is seen."""
    level = _level_within_budget(bench, config, bench.pixels, _FLOOD_LEVEL)
    bench.light(dict.fromkeys(range(bench.pixels), (level, 0, 0)))
    keys = {BUTTON: "yes", "g": "green", "m": "mixed or white", "n": "none lit"}
    answer = bench.answer(Instruction(Ask.NAME_THE_COLOUR, heading, "Are the lights red?", keys))
    bench.light({})
    order = config.board.pixel_order
    if answer == "g":
        remedy = f'set pixel_order = "{_SWAPPED[order]}" under [board]'
        return Finding(SWAPPED_COLOURS, (), "red and green are exchanged", remedy)
    if answer == "m":
        other = order.removesuffix("W") if "W" in order else f"{order}W"
        remedy = (
            f'if the colours repeat along the strip, set pixel_order = "{other}" under [board]; '
            "if they are white, run `trouble doctor` for the core clock"
        )
        return Finding("lights", (), "the strip misreads its data", remedy)
    if answer == "n":
        remedy = (
            "check the strip's 5 V and ground, that data enters at DIN, and that its wire or "
            f"jumper suits board.light_driver ({config.board.light_driver})"
        )
        return Finding("lights", (), "no light comes on", remedy)
    return None


def walk_fault(bench: Bench, config: Config, heading: str) -> Finding | None:
    """Light each pixel in turn, with the drawing in step."""
    keys = {BUTTON: "yes", "n": "no", "a": "again"}
    question = Instruction(Ask.CONFIRM_THE_WALK, heading, "Did each light match the drawing?", keys)
    answer, lights = "a", config.wiring.lights
    while answer == "a":
        for index, name in enumerate(lights):
            if name != UNUSED:
                point_at(bench, config, [index])
                text = "Watch one light walk the board, in step with the drawing."
                bench.wait(
                    Instruction(Ask.WATCH, heading, text, holes=[name], done=lights[:index]),
                    _WALK_MS,
                )
        bench.light({})
        answer = bench.answer(question)
    if answer == BUTTON:
        return None
    remedy = (
        "if they came in another order, run `trouble calibrate`; if they stopped, check the "
        "joints between the last good light and the first dark one"
    )
    return Finding("lights", (), "they do not follow the drawing", remedy)
