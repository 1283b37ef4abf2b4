"""Scenes and whole games on the virtual clock, with slips, faults and cuts. See docs/testing.md."""

import argparse
import logging
import sys
import tempfile
import time
import traceback
from collections import Counter
from itertools import product
from math import ceil
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support import household, model
from support.dome_players import DomePlayers
from support.flicker import FlickeringTable
from support.hands import arranging_lines, move_lines
from support.scenes import SCENES, act_out, variants_of
from support.slips import (
    BLAMED,
    FALSE_ALARM,
    LOST_GAME,
    LOST_POP,
    MISHAPS,
    SLIPS,
    UNNAMED_FLICKER,
    MishapError,
    People,
)
from troubleboard.rules import HOLES, HouseRules
from troubleboard.rules.holes import HOME_COLOUR
from troubleboard.sim.emulated import REAL_SENSOR_PERIODS_MS
from troubleboard.sim.script.replay import Replay
from troubleboard.store.store import Store

# The chance of each slip, at a move that allows it.
SLIP_CHANCES = dict.fromkeys(SLIPS, 0.003) | {
    "miscounted captures": 0.1,
    "wrong pegs carried": 0.01,
    "slow counts": 0.05,
    "early pops": 0.08,
    "spills": 0.01,
}
FLICKER_NAMED_WITHIN_MS = 60_000


class UntidyFamily(People):
    """Only some slips are mistakes, so with sound sensors any other alarm is a false one."""

    def __init__(self, table, random, players, rules, seen, broken):
        super().__init__(table, random, players, rules)
        self.seen, self.broken = seen, broken
        self.fair_alarms, self.is_made = 0, False

    def sometimes(self, name, chance):
        happens = self.random.random() < chance
        self.seen[name] += happens
        return happens

    def roll(self):
        moves = super().roll()
        if not self.broken:
            self.check_colours()
            if self.holds:
                raise MishapError(LOST_POP, "a pop on a right board did not roll")
            if self.state()["alarms"] != self.fair_alarms:
                raise MishapError(FALSE_ALARM, self.state())
        return moves

    def choose(self, moves):
        if not self.broken:
            self.think_again(moves)
            if made := self.slip(moves):
                self.is_made = True
                return made
        return self.random.choice(moves)

    def think_again(self, moves):
        others = self.moves_that_do_not_win(moves)
        if others and self.sometimes("second thoughts or undos", 0.04):
            lines = move_lines(self.random, self.pegs, self.turn, self.random.choice(others))
            self.act([*lines, "wait 600ms"])
            if self.sometimes("undos", 0.3):
                self.act(["undo"])
                self.fair_alarms += 1
            self.act(
                [
                    *arranging_lines(
                        self.pegs, self.real_board, self.real_players, self.rules["pegs"]
                    ),
                    "wait 400ms",
                ]
            )

    def slip(self, moves):
        for name, (chances, slip) in SLIPS.items():
            if self.random.random() < SLIP_CHANCES[name] and (choices := chances(self, moves)):
                self.seen[name] += 1
                alarms = self.state()["alarms"]
                made = slip(self, self.random.choice(choices), moves)
                self.fair_alarms += self.state()["alarms"] - alarms
                return made
        return None

    def make(self, move):
        if self.is_made:
            self.is_made = False
            return
        source, target, victim = move
        lines = move_lines(self.random, self.pegs, self.turn, move)
        if not victim and source[1] != "H":
            way = model.walk(self.turn, source, self.die)[0][:-1]
            if self.sometimes("counts by tapping", 0.3):
                free = [hole for hole in way if hole[0] == "T" and hole not in self.pegs]
                lines[1:1] = [line for hole in free for line in (f"place {hole}", f"lift {hole}")]
            elif not self.broken and self.sometimes("long thinks", 0.1):
                lines.insert(1, "wait 20s")
        standing = (hole for hole in self.board if hole in self.pegs)
        neighbours = [hole for hole in standing if hole not in (source, target)]
        if neighbours and self.sometimes("bumps", 0.15):
            hole, at = self.random.choice(neighbours), self.random.choice([0, 1, len(lines)])
            lines[at:at] = [f"lift {hole}", f"place {hole} {self.board[hole]}"]
        self.act(self.perhaps_in_the_dark(lines))

    def watch(self, moves):
        self.seen["moves in light"] += 1
        if cut := self.perhaps_in_the_dark([]):
            self.act([f"wait {self.random.randrange(3000)}ms", *cut, "wait 500ms"])
        return super().watch(moves)

    def send_home(self, move):
        self.seen["real pegs captured by light ones"] += 1
        self.act(self.perhaps_in_the_dark(self.way_home(move)))

    def perhaps_in_the_dark(self, lines):
        for name, mishap in (("cuts", ("powercut", "poweron")), ("cables", ("unplug", "replug"))):
            if self.sometimes(name, 0.01):
                begins, ends = sorted(self.random.choices(range(len(lines) + 1), k=2))
                return [*lines[:begins], mishap[0], *lines[begins:ends], mishap[1], *lines[ends:]]
        return lines


class FamilyWithAFlicker(UntidyFamily):
    """A sensor begins to flicker in mid-game, and they play on. At first it looks like a hand."""

    def __init__(self, *arguments, hole):
        super().__init__(*arguments, broken=True)
        self.hole, self.begins_at_move = hole, self.random.randrange(40)
        self.began_at = None

    def watch(self, moves):
        """A light peg waits for a right board, and so perhaps until the flicker has been named."""
        while self.table.play("wait 1s")["phase"] == "move":
            if self.began_at and self.table.stage.now > self.began_at + FLICKER_NAMED_WITHIN_MS:
                break
        return super().watch(moves)

    def pop(self, die):
        table = self.table
        if self.began_at is None and self.moves_made >= self.begins_at_move:
            self.began_at = table.stage.now
            table.flicker(self.hole, self.random)
        while self.began_at and self.hole not in self.state()["faults"]:
            if table.stage.now > self.began_at + FLICKER_NAMED_WITHIN_MS:
                raise MishapError(UNNAMED_FLICKER, self.hole)
            state = table.play(f"wait 600ms\npop {die}")
            while not state["rolling"] and not state.get("refused", True):
                state = table.play("wait 100ms")
            if state["rolling"]:
                return state
            self.seen["pops refused before a flicker was named"] += 1
            table.play("wait 1s")
        state = super().pop(die)
        if self.holds:
            raise MishapError(LOST_POP, f"{self.hole} flickers")
        return state


class LineCounter(logging.Handler):
    lines = 0

    def emit(self, record):
        self.lines += 1


def own_figure(file, name):
    return int(Path(f"/proc/self/{file}").read_text().split(f"{name}:")[1].split()[0])


def right_the_players(table, hole, homes, seen):
    """With few pegs, a single sensor can make up a player or hide one. See docs/playing.md."""
    state = table.play("wait 1s")
    shown = {HOME_COLOUR[each] for each in state["roles"] if each in HOME_COLOUR}
    shown -= set(state["light_pegs"].values())
    if shown - set(homes):
        table.play(f"ignore {hole}")
    elif set(homes) - shown and hole in table.stage.pegs.on_board:
        table.play(f"lift {hole}\nplace {hole[:2]}{int(hole[2]) % 4 + 1}")
    else:
        return
    seen["players put right at set-up"] += 1


def play_a_game(table, random, seen):
    """Raises MishapError, or AssertionError for a misread move or a stuck board."""
    players, rules = model.random_table(random)
    seen.update(f"games with {word}" for word in str(HouseRules(**rules)).split()[4:])
    table.flickering = None
    in_light = random.sample(players, random.choice([0, random.randrange(1, len(players))]))
    seen["games with colours in light"] += bool(in_light)
    # The family pops for a computer, so that none plays on while a slip is being looked into.
    seats = " ".join(f"computers.{c}={'easy' if c in in_light else 'human'}" for c in model.ORDER)
    homes = [colour for colour in players if colour not in in_light]
    table.play(f"pace 150ms\nset {seats} computer_pause=24h\nrules {HouseRules(**rules)}")
    table.play(f"setup {' '.join(homes)}")
    hole = random.choice(HOLES)
    failures = [f"stick {hole} full", f"stick {hole} empty", f"chatter {hole}\nwait 2s"]
    (failure,) = random.choices(["", "flicker", *failures], weights=[72, 6, 10, 10, 2])
    if failure == "flicker":
        seen["games with a flickering sensor"] += 1
        family = FamilyWithAFlicker(table, random, players, rules, seen, hole=hole)
    else:
        seen["games with a stuck or chattering sensor"] += bool(failure)
        table.play(failure)
        if failure and rules["pegs"] <= 2:
            right_the_players(table, hole, homes, seen)
        family = UntidyFamily(table, random, players, rules, seen, broken=bool(failure))
    family.in_light = in_light
    family.roll_off()
    state = family.play_to_a_win()  # Asserts the position, the roller and the die at every pop.
    seen["moves"] += family.moves_made
    family.check_colours()
    if set(state["faults"]) - ({hole, hole[:2]} if failure else set()):
        raise MishapError(BLAMED, state["faults"])


def act_out_scenes(trials, seed):
    """Each scene in each variant, equally often. Gives whether any ended badly."""
    pairs = sum(len(variants_of(name)) for name in SCENES)
    each = ceil(trials / pairs)
    mishaps, apart, most_steps = Counter(dict.fromkeys(household.MISHAPS, 0)), Counter(), 0
    for name in SCENES:
        bad = Counter(dict.fromkeys(variants_of(name), 0))
        for variant, number in product(variants_of(name), range(seed * each, (seed + 1) * each)):
            try:
                home = act_out(name, variant, number)
            except MishapError as mishap:
                bad[variant] += 1
                mishaps[mishap.kind] += 1
                print(f"{name}, {variant}, {number}: {str(mishap)[:300]}", file=sys.stderr)
            else:
                apart, most_steps = apart + home.apart, max(most_steps, home.steps)
        print(f"{name}: bad endings, of {each} each: {in_words(bad)}", flush=True)
    print(f"{each * pairs:,} trials: {in_words(mishaps)}")
    print(f"counted apart: {in_words(apart)}; most steps by the lights: {most_steps}")
    return bool(mishaps.total())


def in_words(counts):
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())


def play_games(games, seed, first):
    log, seen, mishaps = LineCounter(), Counter(), Counter(dict.fromkeys(MISHAPS, 0))
    logging.getLogger("troubleboard").addHandler(log)
    logging.getLogger("troubleboard").setLevel(logging.INFO)
    with tempfile.TemporaryDirectory() as folder:
        table = FlickeringTable(
            sensor_period=REAL_SENSOR_PERIODS_MS, open_store=lambda: Store(Path(folder))
        )
        memory, recorded = [], 0
        for game in range(first, first + games):
            try:
                play_a_game(table, Random(f"{seed} {game}"), seen)
            except AssertionError as error:  # A game is given up at its first mishap.
                mishaps[error.kind if isinstance(error, MishapError) else LOST_GAME] += 1
                print(f"game {game}: {traceback.format_exc(limit=-2)[:800]}", file=sys.stderr)
            recorded = max(recorded, len(table.stage.daemon.recorder))
            memory.append(own_figure("status", "VmRSS") / 1024)
        table.flickering = None
        table.play("rules default")  # The last game may have had partners.
        table.play("position red=T5,H,H,H blue=T8,H,H,H turn=red\npop 3")
        time.sleep(5)  # The last game's snapshot is taken in real time.
        table.play("chatter T12\nwait 5s")
        written, lines = own_figure("io", "wchar"), log.lines
        table.play("wait 20min")
        written = own_figure("io", "wchar") - written
    print(f"{games} games, {table.stage.now / 3.6e6:.0f} hours of play")
    for counts in (seen, mishaps):
        print(in_words(counts))
    print(f"resident after a tenth: {memory[games // 10]:.1f} MiB; at the end: {memory[-1]:.1f}")
    print(f"most commands recorded: {recorded}; log lines a game: {lines / games:.0f}")
    print(f"20 idle minutes, one sensor chattering: {written} bytes, {log.lines - lines} log lines")
    return bool(mishaps.total() or written)


def play_by_the_dome(games, seed):
    """Whole games on a board with no sensors. Gives whether any went wrong."""
    seen = Counter({"games that went wrong": 0})
    for game in range(games):
        try:
            DomePlayers(Replay(), Random(f"{seed} {game}"), seen).play_a_game()
        except AssertionError:
            seen["games that went wrong"] += 1
            print(f"game {game}: {traceback.format_exc(limit=-2)[:800]}", file=sys.stderr)
    print(f"{games} games with no sensors: {in_words(seen)}")
    return bool(seen["games that went wrong"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=5000, help="of the scenes; 0 for none")
    parser.add_argument("--games", type=int, default=1000, help="0 for none")
    parser.add_argument("--dome-games", type=int, default=200, help="with no sensors; 0 for none")
    parser.add_argument("--first", type=int, default=1, help="the number of the first game")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    logging.getLogger("troubleboard").addHandler(logging.NullHandler())
    has_failed = bool(options.trials) and act_out_scenes(options.trials, options.seed)
    has_failed |= bool(options.games) and play_games(options.games, options.seed, options.first)
    has_failed |= bool(options.dome_games) and play_by_the_dome(options.dome_games, options.seed)
    sys.exit(has_failed)
