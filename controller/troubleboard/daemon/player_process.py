"""A maker's player in a process of its own, where it can hang or crash and cost the scans nothing.

It is asked `(position, die, rules)`, and answers with an index of the legal moves or a complaint.
"""

import multiprocessing
import os
import random
import reprlib
import signal
import sys
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from pkgutil import resolve_name
from threading import Lock, Thread
from typing import Any, Final

from troubleboard.config.errors import SettingError
from troubleboard.daemon.own_players import PlayerError, PlayerHungError
from troubleboard.errors import reason
from troubleboard.rules import HouseRules, Move, Position, legal_moves

THINKING_SECONDS: Final = 3
LOADING_SECONDS: Final = 30


class PlayerProcess:
    def __init__(self, name: str, seed: int) -> None:
        self._name, self._seed = name, seed
        self._asking = Lock()
        try:
            self._start()
        except PlayerError as error:
            remedy = "write module:function, with module.py in this folder or the configuration's"
            raise SettingError(error.cause, remedy) from None

    def choose(self, position: Position, die: int, rules: HouseRules) -> Move:
        with self._asking:
            if not self._process.is_alive():
                self._start()
            with suppress(OSError):  # A process that has just died shows in its answer.
                self._pipe.send((position, die, rules))
            answer = self._answer(THINKING_SECONDS)
        if isinstance(answer, str):
            raise PlayerError(f"{self._name} {answer}")
        return legal_moves(position, die, rules)[answer]

    def close(self) -> None:
        self._process.kill()
        self._process.join()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        arguments = (self._name, self._seed, theirs)
        self._process = context.Process(target=_serve, args=arguments, daemon=True)
        with theirs:
            self._process.start()
        if isinstance(complaint := self._answer(LOADING_SECONDS), str):
            self.close()
            raise PlayerError(f"{self._name} {complaint}")

    def _answer(self, seconds: float) -> int | str:
        try:
            if self._pipe.poll(seconds):
                answer: int | str = self._pipe.recv()
                return answer
        except (EOFError, OSError):
            self.close()
            raise PlayerError(f"{self._name} has ended its process") from None
        self.close()
        raise PlayerHungError(f"{self._name} did not answer within {seconds:g} s")


def _serve(name: str, seed: int, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_the_parent, daemon=True).start()
    os.dup2(2, 1)  # Whatever it prints must stay out of a command's JSON.
    sys.stdout = sys.stderr
    sys.path.append(str(Path.cwd()))
    random.seed(seed)
    try:
        player = resolve_name(name)
    except BaseException as error:
        pipe.send(f"does not load ({type(error).__name__}: {reason(error)})")
        return
    pipe.send(0 if callable(player) else "is no function")
    with suppress(EOFError, OSError):
        while True:
            pipe.send(_ask(player, *pipe.recv()))


def _ask(player: Any, position: Position, die: int, rules: HouseRules) -> int | str:
    moves = legal_moves(position, die, rules)
    try:
        move = player(position, die, rules)
        if move in moves:
            return moves.index(move)
        return f"returned {reprlib.repr(move)}, which is none of {' '.join(map(str, moves))}"
    except BaseException as error:
        last = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{Path(last.filename).name}, line {last.lineno}"
        return f"raised {type(error).__name__} in {place} ({reason(error)})"


def _end_with_the_parent() -> None:
    """A player that hangs would otherwise outlive a daemon that is killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
