"""The prompts that instruct nobody: what was notable in a move, and the finale."""

from collections.abc import Iterator
from typing import Final

from troubleboard.config.times import NEVER
from troubleboard.game.awards import awards
from troubleboard.game.game import Game
from troubleboard.game.moments import Moment
from troubleboard.prompts.prompt import Prompt, Values
from troubleboard.table.series import score_of
from troubleboard.table.view import View

_MOST_WINS_TOLD: Final = 10  # "ten games or more"


def news_of(moment: Moment, game: Game) -> tuple[str, Values]:
    values: Values = {"player": moment.player}
    if moment.other:
        values["victim"] = moment.other
    match moment.kind:
        case "revenge":
            return "captured.revenge", values
        case "capture":
            return "captured", values
        case "near_miss":
            return "nearMiss", values
        case "freed":
            return "freed", values
        case "lead":
            return "lead", values
    to_go = game.position.to_go(moment.player)
    if to_go == 1:
        return "inFinish.oneToGo", values
    return "inFinish.first" if to_go == game.position.pegs_each - 1 else "inFinish", values


def finale_prompts(view: View, game: Game) -> Iterator[Prompt]:
    """The win, an award for everybody, and the score. They last until the next pop."""
    won_at = view.last_at.won
    if won_at == NEVER or game.phase != "over" or len(game.places) != len(game.winners):
        return
    if view.celebrating and game.roller:
        values: Values = {"player": game.roller, "winners": list(game.winners)}
        if len(game.winners) > 1:
            values["pair"] = values["winners"]
        yield Prompt("win.together" if "pair" in values else "win", values, "win", won_at)
    for player, award in awards(game).items():
        yield Prompt(f"award.{award}", {"player": player}, f"award.{player}", won_at)
    if any(view.series):
        for rank, (player, wins) in enumerate(score_of(view.series, game).most_common()):
            values = {"player": player, "wins": min(wins, _MOST_WINS_TOLD)}
            yield Prompt("series" if rank else "series.first", values, f"series.{player}", won_at)
