"""The round in which one pixel lights at a time, and the builder says where it is."""

from collections.abc import Callable, Iterator
from typing import Final

from troubleboard.layout.light_order import PLACES, LightOrder
from troubleboard.layout.wiring import UNUSED
from troubleboard.lights.frame import POINTER
from troubleboard.rules import HOLES
from troubleboard.service.bench.bench import Bench
from troubleboard.service.bench.instruction import BACK, BUTTON, ENTER, NO_MORE, Ask, Instruction
from troubleboard.service.calibration.sensors import SensorRound

_SPELLING: Final = dict.fromkeys("".join(PLACES).lower(), "")
_LONGEST_NAME: Final = max(map(len, PLACES))


class LightRound:
    """It adds to `names`. A hole's name is typed, or a peg is put in it if it has a sensor."""

    def __init__(
        self,
        bench: Bench,
        names: list[str],
        keep: Callable[[], None],
        pixels_each: int,
        sensors: SensorRound | None,
    ) -> None:
        self._bench, self._keep, self._pixels_each = bench, keep, pixels_each
        self._order = LightOrder(names, bench.pixels)
        self._sensors = sensors if sensors and sensors.inputs else None

    def run(self) -> tuple[str, ...]:
        order = self._order
        while order.waiting(self._pixels_each) and not order.is_at_end:
            self._bench.light({order.pixel: POINTER})
            answer = self._ask()
            if answer == NO_MORE:
                break
            if answer == BACK:
                order.go_back()
            else:
                order.name_pixel(answer)
            self._keep()
        self._bench.light({})
        return order.lights

    def _ask(self) -> str:
        """The lit pixel's name, or BACK or NO_MORE."""
        guess, typed = self._order.guess(self._pixels_each), ""
        answers = self._answers(self._instruction(guess))
        while True:
            answer = next(answers)
            if answer == BUTTON:
                return UNUSED
            if answer == NO_MORE or (answer == BACK and not typed):
                return answer
            if answer == BACK or answer in _SPELLING:
                typed = typed[:-1] if answer == BACK else (typed + answer.upper())[:_LONGEST_NAME]
                self._bench.remark(typed and f"> {typed}")
                continue
            name, typed = (typed or guess or "") if answer == ENTER else answer, ""
            if not (objection := self._objection(name)):
                return name
            self._bench.remark(objection)

    def _answers(self, instruction: Instruction) -> Iterator[str]:
        """Each key, and each hole in which a peg lands."""
        if not self._sensors:
            yield from filter(None, self._bench.watch(instruction))
            return
        for answer in self._sensors.arrivals(instruction):
            if isinstance(answer, str):
                yield answer
            elif hole := self._sensors.hole_at(answer):
                yield hole
            else:
                self._bench.remark("That sensor has not been learnt, so type the hole's name.")

    def _objection(self, name: str) -> str:
        if name not in PLACES:
            return "Type a name from the drawing, such as T5, RH1 or P4, and then Enter."
        if name in self._order.waiting(self._pixels_each):
            return ""
        has = "a light" if self._pixels_each == 1 else f"{self._pixels_each} lights"
        return f"{name} has {has} already. Go back, pass over it, or raise --pixels-per-hole."

    def _instruction(self, guess: str | None) -> Instruction:
        order = self._order
        waiting = order.waiting(self._pixels_each)
        found = len(set(HOLES) - set(waiting))
        peg = ", or put the peg in it" if self._sensors else ""
        return Instruction(
            Ask.FOLLOW_THE_LIGHT,
            f"Lights, pixel {order.pixel + 1}, {found} of {len(HOLES)} holes done",
            f"Which hole or pip is lit? Type its name and Enter{peg}.",
            {
                ENTER: f"it is {guess}" if guess else "",
                BUTTON: "none, so pass over this pixel",
                BACK: "back",
                NO_MORE: "no more lights, so save",
                **_SPELLING,
            },
            holes=[guess] if guess else [],
            done=[name for name in order.names if name != UNUSED],
        )
