"""Makers' own players, each in a process where it can hang or crash and cost the scans nothing.

Only one that the owner has named is ever imported. A game from a store, a report or a request may
name any function, and that runs nothing.
"""

import inspect
import os
import random
import reprlib
import signal
import sys
import traceback
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from threading import Lock, Thread
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from troubleboard.config.settings import SettingError
from troubleboard.errors import ExplainedError, reason
from troubleboard.game.events import is_own_player
from troubleboard.rules import HouseRules, Move, Position, legal_moves

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

THINKING_SECONDS: Final = 3
LOADING_SECONDS: Final = 30


class PlayerError(ExplainedError):
    """A maker's player has not given a legal move. `traceback` is its own, if it raised."""

    def __init__(self, cause: str, remedy: str = "", traceback: str = "") -> None:
        super().__init__(cause, remedy)
        self.traceback = traceback


class OwnPlayers:
    """The players that the owner has named. `seed` is for the `random` module in each."""

    def __init__(self, seed: int = 0) -> None:
        self._seed = seed
        self._admitted: dict[str, PlayerProcess] = {}

    def admit(self, players: Iterable[str]) -> None:
        """Load each that is not a level. Raises SettingError for one that does not load."""
        for name in players:
            if is_own_player(name) and name not in self._admitted:
                self._admitted[name] = PlayerProcess(name, self._seed)

    def choose(self, name: str, position: Position, die: int, rules: HouseRules) -> Move:
        """The player's move, for a roll that has one. Raises PlayerError."""
        if name not in self._admitted:
            raise PlayerError(f"{name} is not named by --computer or the configuration")
        return self._admitted[name].choose(position, die, rules)

    def close(self) -> None:
        for player in self._admitted.values():
            player.close()


class _Complaint(NamedTuple):
    cause: str
    remedy: str = ""
    traceback: str = ""


class PlayerProcess:
    """One player's process, which answers a roll with the index of a move or a complaint."""

    def __init__(self, name: str, seed: int) -> None:
        self._name, self._seed = name, seed
        self._asking = Lock()
        try:
            self._start()
        except PlayerError as error:
            raise SettingError(error.cause, error.remedy) from None

    def choose(self, position: Position, die: int, rules: HouseRules) -> Move:
        with self._asking:
            if not self._process.is_alive():
                self._start()
            with suppress(OSError):  # A process that has just died shows in its answer.
                self._pipe.send((position, die, rules))
            answer = self._answer(THINKING_SECONDS)
        return legal_moves(position, die, rules)[answer]

    def close(self) -> None:
        self._process.kill()
        self._process.join()

    def _start(self) -> None:
        import multiprocessing

        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        arguments = (self._name, self._seed, theirs)
        self._process = context.Process(target=_serve, args=arguments, daemon=True)
        with theirs:
            self._process.start()
        try:
            self._answer(LOADING_SECONDS)
        except PlayerError:
            self.close()
            raise

    def _answer(self, seconds: float) -> int:
        try:
            answer: int | _Complaint | None = (
                self._pipe.recv() if self._pipe.poll(seconds) else None
            )
        except (EOFError, OSError):
            self.close()
            raise PlayerError(f"{self._name} has ended its process") from None
        if answer is None:
            self.close()
            raise PlayerError(f"{self._name} did not answer within {seconds:g} s")
        if isinstance(answer, _Complaint):
            raise PlayerError(f"{self._name} {answer.cause}", answer.remedy, answer.traceback)
        return answer


def _serve(name: str, seed: int, pipe: "Connection") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_the_parent, daemon=True).start()
    os.dup2(2, 1)  # Whatever it prints must stay out of a command's JSON.
    sys.stdout = sys.stderr
    sys.path.append(str(Path.cwd()))
    random.seed(seed)
    try:
        player = resolve_name(name)
    except BaseException as error:
        cause = f"does not load ({type(error).__name__}: {reason(error)})"
        pipe.send(_Complaint(cause, _remedy_for_loading(name, error)))
        return
    pipe.send(0 if callable(player) else _Complaint("is no function", _functions_in(name)))
    with suppress(EOFError, OSError):
        while True:
            pipe.send(_ask(player, *pipe.recv()))


def _remedy_for_loading(name: str, error: BaseException) -> str:
    module = name.partition(":")[0]
    if module in sys.modules:
        return _functions_in(name)
    if isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}."):
        return f"put {module.replace('.', '/')}.py in this folder, or beside the configuration"
    return "mend that" if isinstance(error, SyntaxError) else f"mend {_place_of(error)}"


def _functions_in(name: str) -> str:
    from difflib import get_close_matches

    module = name.partition(":")[0]
    functions = inspect.getmembers(sys.modules[module], inspect.isfunction)
    own = [f"{module}:{key}" for key, function in functions if function.__module__ == module]
    if close := get_close_matches(name, own, n=1, cutoff=0.8):
        return f"did you mean {close[0]}?"
    return f"name one of its functions: {', '.join(own[:8])}" if own else "it has no function"


def _place_of(error: BaseException) -> str:
    last = traceback.extract_tb(error.__traceback__)[-1]
    return f"{Path(last.filename).name}, line {last.lineno}"


def _ask(player: Any, position: Position, die: int, rules: HouseRules) -> int | _Complaint:
    moves = legal_moves(position, die, rules)
    try:
        move = player(position, die, rules)
        if move in moves:
            return moves.index(move)
        if isinstance(move, Move):
            # In full, since its short form would hide a wrong `captures`.
            shown = reprlib.repr(tuple(move))
            return _Complaint(f"returned Move{shown}, which is none of {' '.join(map(str, moves))}")
        return _Complaint(
            f"returned the {type(move).__name__} {reprlib.repr(move)}, which is not a Move",
            "return one of legal_moves(position, die, rules) as it is",
        )
    except BaseException as error:
        cause = f"raised {type(error).__name__} in {_place_of(error)} ({reason(error)})"
        own_frames = error.__traceback__ and error.__traceback__.tb_next
        return _Complaint(cause, "", "".join(traceback.format_exception(None, error, own_frames)))


def _end_with_the_parent() -> None:
    """End this process when the daemon ends. A player that hangs would otherwise outlive it."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
