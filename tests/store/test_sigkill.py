"""A real process is killed at random moments of a game, while a watcher notes all that it shows."""

import threading
from contextlib import suppress
from http.client import HTTPException
from random import Random

import pytest

from support import model
from support.hands import arranging_lines, board_of, move_lines
from support.process import Sim
from troubleboard.store.games import open_stored_games

QUICK = [f"--set=times.{setting}" for setting in ("settle=30ms", "double_pop=0", "tumble=0")]
START = "position red=T1,T3,T5,H blue=T9,T11,T15,T17 turn=red"
DEATH = (OSError, HTTPException)


def play_on(sim, random):
    state = sim.play("pace 70ms")
    while True:
        pegs = state["sim"]["pegs"]
        if state["moves"]:
            move = tuple(random.choice(state["moves"]).values())
            board = board_of(state)
            if tidying := arranging_lines(pegs, board, ["red", "blue"]):
                after = model.moved(board, state["turn"], move)
                lines = tidying if arranging_lines(pegs, after, ["red", "blue"]) else ["wait 50ms"]
            else:
                lines = move_lines(random, pegs, state["turn"], move)
        elif state["phase"] == "over":
            return
        else:
            lines = arranging_lines(pegs, board_of(state), ["red", "blue"]) or ["pop"]
        state = sim.play("\n".join([*lines, "wait 40ms"]))


def until_death(job):
    def run():
        with suppress(*DEATH):
            job()

    thread = threading.Thread(target=run)
    thread.start()
    return thread


def essence(state):
    return state["phase"], state["turn"], state["die"], board_of(state)


def stored(folder):
    with open_stored_games(folder) as history:
        return history.game(len(history))


@pytest.mark.posix
def test_nothing_shown_is_lost_and_nobody_gets_a_new_roll(tmp_path, thorough):
    random, earlier, rolls = Random(1), None, 0
    kills = 0
    while kills < (200 if thorough else 5) or not rolls:
        kills += 1
        assert kills < 1000
        with Sim(tmp_path, *QUICK) as sim:
            if earlier is None or earlier.games[-1].phase == "over":
                earlier = None
                sim.play(START)
            shown = [sim.wait_for(lambda state: state["events"])]

            def watch(sim=sim, shown=shown):
                while True:
                    shown.append(sim.state())

            threads = [until_death(watch), until_death(lambda sim=sim: play_on(sim, random))]
            threading.Event().wait(random.uniform(0.05, 0.7))
        for thread in threads:
            thread.join()
        record = stored(tmp_path)
        if earlier:
            assert shown[0]["events"] >= len(earlier.entries)
            assert record.entries[: len(earlier.entries)] == earlier.entries
        for state in shown:
            game = record.games[state["events"] - 1]
            turn = None if game.phase == "over" else game.turn
            assert essence(state) == (game.phase, turn, game.die, game.position.owners())
        rolls += record.summary()["rolls"] - (earlier.summary()["rolls"] if earlier else 0)
        earlier = record
    assert list(tmp_path.glob("*damaged*")) == []
