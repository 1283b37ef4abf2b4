"""Whole games on the virtual clock, with untidy hands, faults and cuts. See docs/performance.md."""

import argparse
import logging
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parent.parent))

from support import model
from support.family import Family
from support.hands import arranging_lines, move_lines
from support.stores import table_on
from troubleboard.rules import HOLES, HouseRules
from troubleboard.sim.script import parse_script


class UntidyFamily(Family):
    """Nothing that these hands do is a mistake, so with sound sensors any alarm is a false one."""

    def __init__(self, table, random, players, rules, seen, broken):
        super().__init__(table, random, players, rules)
        self.seen, self.broken = seen, broken

    def act(self, lines):
        paced = (f"pace {self.random.randint(120, 450)}ms\n{line}" for line in lines)
        self.table.perform(parse_script("\n".join([*paced, "pace 150ms"]).encode()))

    def sometimes(self, name, chance):
        happens = self.random.random() < chance
        self.seen[name] += happens
        return happens

    def choose(self, moves):
        move, other = self.random.choice(moves), self.random.choice(moves)
        wins = model.has_finished(model.moved(self.board, self.turn, other), self.turn)
        if not self.broken and not wins and self.sometimes("second thoughts or undos", 0.04):
            self.act([*move_lines(self.random, self.pegs, self.turn, other), "wait 600ms"])
            if self.sometimes("undos", 0.3):
                self.act(["undo"])
            self.act([*arranging_lines(self.pegs, self.board, self.players), "wait 400ms"])
        return move

    def make(self, move):
        source, target, victim = move
        lines = move_lines(self.random, self.pegs, self.turn, move)
        if not victim and source[1] != "H":
            way = model.walk(self.turn, source, self.die)[0][:-1]
            if self.sometimes("counts by tapping", 0.3):
                free = [hole for hole in way if hole[0] == "T" and hole not in self.board]
                lines[1:1] = [line for hole in free for line in (f"place {hole}", f"lift {hole}")]
            elif not self.broken and self.sometimes("long thinks", 0.1):
                lines.insert(1, "wait 20s")
        neighbours = [hole for hole in self.board if hole not in (source, target)]
        if neighbours and self.sometimes("bumps", 0.15):
            hole, at = self.random.choice(neighbours), self.random.choice([0, 1, len(lines)])
            lines[at:at] = [f"lift {hole}", f"place {hole} {self.board[hole]}"]
        for name, mishap in (("cuts", ("powercut", "poweron")), ("cables", ("unplug", "replug"))):
            if self.sometimes(name, 0.01):
                begins, ends = sorted(self.random.choices(range(len(lines) + 1), k=2))
                lines = [*lines[:begins], mishap[0], *lines[begins:ends], mishap[1], *lines[ends:]]
                break
        self.act(lines)


class LineCounter(logging.Handler):
    lines = 0

    def emit(self, record):
        self.lines += 1


def own_figure(file, name):
    return int(Path(f"/proc/self/{file}").read_text().split(f"{name}:")[1].split()[0])


def play_a_game(table, random, seen):
    players, rules = model.random_players(random), model.random_rules(random)
    table.play(f"rules {HouseRules(**rules)}\nsetup {' '.join(players)}")
    hole = random.choice(HOLES)
    failures = [f"stick {hole} full", f"stick {hole} empty", f"chatter {hole}\nwait 2s"]
    (failure,) = random.choices(["", *failures], weights=[78, 10, 10, 2])
    table.play(failure)
    family = UntidyFamily(table, random, players, rules, seen, broken=bool(failure))
    undos = seen["undos"]
    family.roll_off()
    state = family.play_to_a_win()  # Asserts the position, the roller and the die at every pop.
    seen["moves"] += family.moves_made
    if failure:
        seen["games with a failed sensor"] += 1
        seen["sound sensors blamed"] += len(set(state["faults"]) - {hole, hole[:2]})
    else:
        seen["false alarms"] += state["alarms"] - (seen["undos"] - undos) + family.holds


def main(games, seed):
    log, seen = LineCounter(), Counter({"false alarms": 0, "sound sensors blamed": 0})
    logging.getLogger("troubleboard").addHandler(log)
    logging.getLogger("troubleboard").setLevel(logging.INFO)
    with tempfile.TemporaryDirectory() as folder:
        table, memory, recorded = table_on(Path(folder)), [], 0
        for game in range(1, games + 1):
            play_a_game(table, Random(f"{seed} {game}"), seen)
            recorded = max(recorded, len(table.stage.daemon.recorder))
            memory.append(own_figure("status", "VmRSS") / 1024)
        table.play("position red=T5,H,H,H blue=T8,H,H,H turn=red\npop 3\nchatter T12\nwait 5s")
        written, lines = own_figure("io", "wchar"), log.lines
        table.play("wait 20min")
        written = own_figure("io", "wchar") - written
    print(f"{games} games, {table.stage.now / 3.6e6:.0f} hours of play, no move misread")
    print(", ".join(f"{count:,} {name}" for name, count in seen.items()))
    print(f"resident after a tenth: {memory[games // 10]:.1f} MiB; at the end: {memory[-1]:.1f}")
    print(f"most commands recorded: {recorded}; log lines a game: {lines / games:.0f}")
    print(f"20 idle minutes, one sensor chattering: {written} bytes, {log.lines - lines} log lines")
    return bool(seen["false alarms"] or seen["sound sensors blamed"] or written)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    sys.exit(main(**vars(parser.parse_args())))
