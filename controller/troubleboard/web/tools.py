"""The routes by which the page is the person whom `selftest` or `calibrate` instructs."""

import logging
import time
from collections import deque
from threading import Thread
from typing import Annotated, Final, Literal

from aiohttp import web
from msgspec import Meta, Struct

from troubleboard.errors import ExplainedError
from troubleboard.host.recess import Recess
from troubleboard.service.bench.instruction import QUIT, Instruction, Tool
from troubleboard.web.access import for_owners
from troubleboard.web.limits import cheap
from troubleboard.web.site import SITE, Nothing, as_json, read_json, refused

# A phone's screen may lock while its owner's hands are on the board.
PATIENCE_SECONDS: Final = 120

_log = logging.getLogger(__name__)

routes: Final = web.RouteTableDef()


class _Start(Struct, forbid_unknown_fields=True):
    tool: Literal["selftest", "calibrate"]


class _Answer(Struct, forbid_unknown_fields=True):
    step: int
    keys: Annotated[str, Meta(max_length=8)]


class Attendance:
    """The latest run of a tool, which has a thread of its own. `step` counts its instructions."""

    def __init__(self) -> None:
        self.name: str | None = None
        self.is_running = False
        self.step = 0
        self._instruction: Instruction | None = None
        self._keys: deque[str] = deque()
        self._said: list[str] = []
        self._attended_at = 0.0
        self._is_stopped = False

    def start(self, name: str, tool: Tool, recess: Recess) -> None:
        self.name, self.is_running, self._is_stopped = name, True, False
        self._said, self._attended_at, self._recess = [], time.monotonic(), recess
        Thread(target=self._run, args=(tool,), name=name, daemon=True).start()

    def answer(self, step: int, keys: str) -> None:
        """An answer to an earlier instruction, as from a second tap, is dropped."""
        if step == self.step:
            self._keys.extend(keys.lower())

    def stop(self) -> None:
        self._is_stopped = True

    def progress(self) -> dict[str, object]:
        self._attended_at, step, asked = time.monotonic(), self.step, self._instruction
        return {
            "tool": self.name,
            "running": self.is_running,
            "step": step,
            "instruction": asked and _described(asked),
            "said": self._said[:],
        }

    # In the tool's thread.

    def tell(self, instruction: Instruction) -> None:
        before, self._instruction = self._instruction, instruction
        if before is None or before._replace(note=instruction.note) != instruction:
            self.step, self._attended_at = self.step + 1, time.monotonic()
            self._keys.clear()

    def key(self) -> str | None:
        is_deserted = time.monotonic() > self._attended_at + PATIENCE_SECONDS
        if self._is_stopped or is_deserted or self._recess.is_closing:
            return QUIT
        return self._keys.popleft() if self._keys else None

    def say(self, text: str) -> None:
        self._instruction = None
        self._said += text.splitlines()

    def _run(self, tool: Tool) -> None:
        try:
            with self._recess.taken():
                tool(self)
        except ExplainedError as error:
            self.say(str(error))
        except Exception:
            _log.exception("%s failed. The game goes on.", self.name)
            self.say("The tool has failed. The board's log says how.")
        finally:
            self._instruction, self.is_running = None, False


def _described(instruction: Instruction) -> dict[str, object]:
    return instruction._asdict() | {
        "ask": instruction.ask.name.lower(),
        "keys": {key: meaning for key, meaning in instruction.keys.items() if meaning},
        **{marks: list(getattr(instruction, marks)) for marks in ("holes", "done", "bad")},
    }


ATTENDANCE: Final = web.AppKey("attendance", Attendance)


@routes.get("/api/tool")
@for_owners
@cheap
async def describe(request: web.Request) -> web.Response:
    return as_json(request.app[ATTENDANCE].progress())


@routes.post("/api/tool/start")
async def start(request: web.Request) -> web.Response:
    name = (await read_json(request, _Start)).tool
    site, attendance = request.app[SITE], request.app[ATTENDANCE]
    if attendance.is_running:
        raise refused("tool_is_running", f"{attendance.name} is running; stop it first")
    attendance.start(name, site.tools[name], site.backstage.recess)
    return as_json(attendance.progress())


@routes.post("/api/tool/answer")
async def answer(request: web.Request) -> web.Response:
    given = await read_json(request, _Answer)
    request.app[ATTENDANCE].answer(given.step, given.keys)
    return as_json(request.app[ATTENDANCE].progress())


@routes.post("/api/tool/stop")
async def stop(request: web.Request) -> web.Response:
    await read_json(request, Nothing)
    request.app[ATTENDANCE].stop()
    return as_json(request.app[ATTENDANCE].progress())
