import json
from typing import BinaryIO

import click

from troubleboard.cli._common import explained, rules_option
from troubleboard.files import numbered_lines
from troubleboard.rules import DEFAULT, HouseRules, NotationError, legal_moves
from troubleboard.rules.notation import LONGEST_LINE, Roll, parse_roll


@click.command()
@click.argument("file", type=click.File("rb"), default="-")
@click.option("--json", "as_json", is_flag=True, help="One line of JSON for each line read.")
@click.option("--rank", is_flag=True, help="Best first, each with the mover's chance of winning.")
@rules_option
def moves(file: BinaryIO, as_json: bool, rank: bool, rules: HouseRules | None) -> None:
    """Print the legal moves for each line of FILE.

    \b
    A line is a position, a roll and any house rules:
      red=T5,F4,H,H blue=T8,H,H,H turn=red die=3 overshoot=bounce
    """
    with explained():
        for number, line in numbered_lines(file, LONGEST_LINE):
            if text := line.partition("#")[0].strip():
                try:
                    roll = parse_roll(text, rules or DEFAULT)
                except NotationError as error:
                    raise NotationError.at(f"line {number}", error) from None
                click.echo(_ranked(roll, as_json) if rank else _listed(roll, as_json))


def _listed(roll: Roll, as_json: bool) -> str:
    legal = legal_moves(*roll)
    if as_json:
        return json.dumps({"moves": [move.as_json() for move in legal]})
    return " ".join(map(str, legal)) or "-"


def _ranked(roll: Roll, as_json: bool) -> str:
    from troubleboard.players import rank

    ranked = rank(*roll)
    if as_json:
        return json.dumps({"moves": [{**m.as_json(), "win": round(win, 4)} for m, win in ranked]})
    return " ".join(f"{move}={win:.1%}" for move, win in ranked) or "-"
