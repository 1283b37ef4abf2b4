"""How long the strong player takes to decide, whether its chances come true, and games' lengths.

python benchmarks/players.py time
python benchmarks/players.py calibration
python benchmarks/players.py lengths
"""

import sys
import time
from collections import Counter
from random import Random
from statistics import median, quantiles

import click

from troubleboard.cli._common import rules_option
from troubleboard.players import chances, choose
from troubleboard.players.matches import pops, seating
from troubleboard.rules import DEFAULT, Position, legal_moves, side_of
from troubleboard.rules.house_rules import PRESETS, USUAL_POPS

MOST_MILLISECONDS = 2
MOST_POINTS = 3
SAMPLED_POPS = 10


def self_play(players, games, rules, level="strong"):
    seats, random = seating([level] * players, rules), Random(0)
    for game in range(games):
        yield list(pops(seats, list(seats)[game % len(seats)], rules, random))


def milliseconds(function, *arguments):
    """Processor time, then time by the clock, which also counts waiting for a busy machine."""
    processor, clock = time.thread_time(), time.perf_counter()
    function(*arguments)
    return 1000 * (time.thread_time() - processor), 1000 * (time.perf_counter() - clock)


@click.group(help=__doc__)
def main():
    pass


@main.command("time")
@click.option("--games", default=200)
def decision_time(games):
    """Times each roll that leaves a choice. Fails at 2 ms of processor time, 99th percentile."""
    slowest = 0
    for players in (2, 4):
        load, _ = milliseconds(chances, Position.start(seating(["strong"] * players)), DEFAULT)
        timings = [
            milliseconds(choose, "strong", position, die, DEFAULT, None)
            for game in self_play(players, games, DEFAULT)
            for position, die, _ in game
            if len(legal_moves(position, die, DEFAULT)) > 1
        ]
        processor, clock = map(sorted, zip(*timings, strict=True))
        middle, high = len(timings) // 2, len(timings) * 99 // 100
        print(f"{players} players, {len(timings):,} decisions; first use {load:.0f} ms")
        for name, times in ("processor", processor), ("clock", clock):
            print(
                f"  {name}: median {times[middle]:.2f} ms, 99th percentile {times[high]:.2f} ms, "
                f"longest {times[-1]:.2f} ms"
            )
        slowest = max(slowest, processor[high])
    sys.exit(slowest >= MOST_MILLISECONDS)


@main.command()
@click.option("--players", type=click.IntRange(2, 4), default=2)
@click.option("--games", default=5000)
@rules_option
def calibration(players, games, rules):
    """Checks every colour's chance at each tenth pop. Fails if a tenth is 3 points out."""
    rules = rules or DEFAULT
    forecasts, promised, won = Counter(), Counter(), Counter()
    for number, game in enumerate(self_play(players, games, rules)):
        winners = side_of(game[-1][0].turn, rules)
        for position, _, _ in game[number % SAMPLED_POPS :: SAMPLED_POPS]:
            for colour, chance in chances(position, rules).items():
                tenth = min(9, int(10 * chance))
                forecasts[tenth] += 1
                promised[tenth] += 100 * chance
                won[tenth] += 100 * (colour in winners)
    print("tenth  forecasts  promised    won")
    for tenth, count in sorted(forecasts.items()):
        print(f"{tenth + 1:5}{count:11,}{promised[tenth] / count:9.1f}%{won[tenth] / count:6.1f}%")
    worst = max(abs(promised[tenth] - won[tenth]) / count for tenth, count in forecasts.items())
    print(f"{players} players, {games:,} games, {rules}: at worst {worst:.1f} points out")
    sys.exit(worst > MOST_POINTS)


@main.command()
@click.option("--games", default=5000)
def lengths(games):
    """Pops to the first win among normal players. Fails if the page's figures are not these."""
    medians = {name: {} for name in PRESETS}
    print("preset   players  median  8 games in 10  pops with no move")
    for name, rules in PRESETS.items():
        for players in (2, 3, 4):
            counts, passes = [], 0
            for game in self_play(players, games, rules, "normal"):
                counts.append(len(game))
                passes += sum(move is None for _, _, move in game)
            low, *_, high = quantiles(counts, n=10)
            middle = medians[name][players] = round(median(counts))
            share = passes / sum(counts)
            print(f"{name:9}{players:7}{middle:8}{low:8.0f} to {high:3.0f}{share:19.0%}")
    sys.exit(medians != USUAL_POPS)


if __name__ == "__main__":
    main()
