import hashlib
from pathlib import Path
from typing import Final

import click
from rich.console import Console
from rich.progress import track

from training.learning import learn
from training.network import as_file, new_weights

PACKAGE: Final = Path(__file__).resolve().parents[1] / "controller/troubleboard/players"
GAMES: Final = {"duel": 180_000, "crowd": 300_000}


@click.command()
@click.argument("network", type=click.Choice(list(GAMES)))
@click.option("--games", type=click.IntRange(1), help="[default: as for the shipped weights]")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=1, show_default=True)
@click.option(
    "--into",
    type=click.Path(exists=True, file_okay=False, writable=True, path_type=Path),
    default=PACKAGE,
    help="The folder for the weights.  [default: the package]",
)
def train(network: str, games: int | None, seed: int, into: Path) -> None:
    """Learn the weights for two players (duel), or for three and four (crowd), from nothing."""
    games = games or GAMES[network]
    weights = new_weights(seed)
    lessons = learn(weights, network == "duel", games, seed)
    for _ in track(lessons, "Playing", total=games, console=Console(stderr=True), transient=True):
        pass
    path, contents = into / f"{network}.weights", as_file(weights)
    path.write_bytes(contents)
    click.echo(f"{hashlib.sha256(contents).hexdigest()}  {path}")


if __name__ == "__main__":
    train()
