"""What the table is told of its guests."""

from collections.abc import Iterator

from troubleboard.game.game import Game
from troubleboard.prompts.prompt import Prompt, Values
from troubleboard.table.view import View


def news_of_guests(view: View) -> Iterator[Prompt]:
    for news in view.guests.news:
        key = f"cheer.{news.kind}" if news.is_cheer else f"guest.{news.kind}"
        yield Prompt(key, {"player": news.colour}, f"{key}.{news.colour}", news.at)


def waiting_for_guest(view: View, game: Game) -> Prompt:
    """A guest owes a pop or a choice. If they are not there, the table is told how to go on."""
    values: Values = {"player": game.turn}
    is_here = game.turn in view.guests.here
    if game.phase == "move" and game.die:
        key, values["die"] = "guestChooses" if is_here else "guestAway.choice", game.die
    else:
        key = "guestPops" if is_here else "guestAway"
    return Prompt(key, values, "guest", (view.step, is_here))
