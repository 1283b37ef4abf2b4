"""Checks of the lights, which only a person can see."""

from collections.abc import Sequence
from typing import Final

from troubleboard.config.settings import Config
from troubleboard.layout.wiring import UNUSED
from troubleboard.lights.frame import POINTER, level_within_budget
from troubleboard.service.bench.bench import Bench
from troubleboard.service.bench.instruction import BUTTON, Ask, Finding, Instruction

SWAPPED_COLOURS: Final = "colours"

_FLOOD_LEVEL: Final = 40
_WALK_MS: Final = 200
_COLOURS: Final = {"r": "red", "g": "green", "b": "blue"}


def point_at(bench: Bench, config: Config, white: Sequence[int], green: Sequence[int] = ()) -> None:
    """Light some pixels white and others green, within the current budget."""
    level = level_within_budget(
        config.lights, bench.pixels, 3 * len(white) + len(green), POINTER[0]
    )
    bench.light(dict.fromkeys(white, (level, level, level)) | dict.fromkeys(green, (0, level, 0)))


def colour_fault(bench: Bench, config: Config, heading: str) -> Finding | None:
    """Light the whole strip red and then green, and work out its order from what is seen."""
    order = config.board.pixel_order
    red = green = ""
    while red == green:  # No order of colours gives the same twice, so that was a slip.
        if (red := _colour_seen(bench, config, heading, "r")) not in _COLOURS:
            return _strip_fault(red, config)
        if (green := _colour_seen(bench, config, heading, "g")) not in _COLOURS:
            return _strip_fault(green, config)
    (blue,) = _COLOURS.keys() - {red, green}
    true_order = order.translate(str.maketrans("RGB", f"{red}{green}{blue}".upper()))
    if true_order == order:
        return None
    remedy = f'set pixel_order = "{true_order}" under [board]'
    return Finding(SWAPPED_COLOURS, (), f"the pixels are {true_order}, and not {order}", remedy)


def _colour_seen(bench: Bench, config: Config, heading: str, sent: str) -> str:
    level = level_within_budget(config.lights, bench.pixels, bench.pixels, _FLOOD_LEVEL)
    pixel = (level, 0, 0) if sent == "r" else (0, level, 0)
    bench.light(dict.fromkeys(range(bench.pixels), pixel))
    keys = {BUTTON: "yes", **_COLOURS, sent: "", "m": "mixed or white", "n": "none lit"}
    text = f"Are the lights {_COLOURS[sent]}? If not, what are they?"
    answer = bench.answer(Instruction(Ask.NAME_THE_COLOUR, heading, text, keys))
    bench.light({})
    return sent if answer == BUTTON else answer


def _strip_fault(answer: str, config: Config) -> Finding:
    if answer == "n":
        remedy = (
            "check the strip's 5 V and ground, that data enters at DIN, and that its wire or "
            f"jumper suits board.light_driver ({config.board.light_driver})"
        )
        return Finding("lights", (), "no light comes on", remedy)
    order = config.board.pixel_order
    other = order.removesuffix("W") if "W" in order else f"{order}W"
    remedy = (
        f'if the colours repeat along the strip, set pixel_order = "{other}" under [board]; '
        "if they are white, run `trouble doctor` for the core clock"
    )
    return Finding("lights", (), "the strip misreads its data", remedy)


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
        "if they came in another order, move the pixels or run `trouble calibrate`; "
        "if they stopped, check the joints between the last good light and the first dark one"
    )
    return Finding("lights", (), "they do not follow the drawing", remedy)
