"""What a guest is told: the game's news, and none of the instructions for hands at the table."""

from collections.abc import Iterator

from troubleboard.game.game import Game
from troubleboard.prompts.guests import news_of_guests
from troubleboard.prompts.noticing import finale_prompts
from troubleboard.prompts.playing import game_prompts
from troubleboard.prompts.prompt import Prompt, Values
from troubleboard.rules import Colour
from troubleboard.table.view import View


def prompts_for_guest(view: View, colour: Colour, is_asleep: bool = False) -> list[Prompt]:
    game = view.game
    found = [_interruption(view, is_asleep) or _situation(view, colour)]
    for prompt in news_of_guests(view):
        if prompt.values["player"] != colour or prompt.key.startswith("cheer"):
            found.append(prompt)
    if game and not view.rolling:
        found += finale_prompts(view, game)
        found += () if view.fix or view.verdict.new_game else _commentary(view, game)
    return found


def _interruption(view: View, is_asleep: bool) -> Prompt | None:
    if is_asleep:
        return Prompt("afar.asleep")
    if view.link_cause or view.menu:
        return Prompt("afar.paused")
    if view.rolling:
        return Prompt("rolling")
    if view.game and view.game.phase != "over" and view.mistake:
        return Prompt("afar.fixing", occasion=view.alarms)
    if (capture := view.verdict.capture_by_light) and capture.captures:
        return Prompt("afar.victim", {"colour": capture.captures})
    return None


def _situation(view: View, colour: Colour) -> Prompt:
    game = view.game
    if game is None or (view.verdict.new_game and not view.verdict.is_rematch):
        return Prompt("afar.setUp")
    if game.phase == "over":
        return Prompt("afar.over")
    values: Values = {"player": game.turn}
    if game.phase == "move" and game.die:
        values["die"] = game.die
    if colour not in game.position.colours:
        return Prompt("afar.watching", values)
    if colour in game.seating.computers:
        return Prompt("afar.computer", values)
    if game.turn != colour:
        return Prompt("afar.theirMove" if game.phase == "move" else "afar.theirPop", values)
    if game.phase != "move":
        return Prompt("afar.pop", values)
    if len(game.moves) > 1:
        return Prompt("afar.choose", values)
    return Prompt("afar.moving" if game.light_is_to_move else "afar.movedForYou", values)


def _commentary(view: View, game: Game) -> Iterator[Prompt]:
    for prompt in game_prompts(view, game):
        if prompt.topic == "news" or (prompt.topic == "turn" and game.phase != "over"):
            yield prompt
        if prompt.key.startswith("noMove"):
            yield Prompt("afar.noMove", prompt.values)
