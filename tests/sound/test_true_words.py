"""The voice is held against the separate model of the rules, and against who is who."""

from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from support import model
from support.page import prefer
from support.room import Room
from troubleboard.game import events
from troubleboard.game.game import replay
from troubleboard.prompts.ranking import prompts
from troubleboard.rules import CLASSIC, HouseRules, Position
from troubleboard.sound.lines import true_lines
from troubleboard.sound.wording import plainest_words

LENIENT = {
    "a peg on its own START is safe": {"safe_start": False},
    "Finish fills from its deepest slot": {"fill_in_order": False},
    "no peg may pass another in Finish": {"lane_jumps": True},
}


def is_true(reason, board, colour, die, rules, sixes):
    """A reason must hold for every peg on the board that some number would move."""
    by_face = {face: model.moves(board, colour, face, rules) for face in range(1, 7)}
    movable = {move[0] for moves in by_face.values() for move in moves} & set(board)
    ways = {hole: model.walk(colour, hole, die) for hole in movable}
    if reason.startswith("No move without a "):
        faces = {int(letter) for letter in reason if letter.isdecimal()}
        return not movable and faces == {face for face in by_face if by_face[face]}
    if reason == "That number brings no peg out.":
        return not movable and die not in rules["enter_on"]
    if reason == "No move: that is too far.":
        return movable and not any(is_forward for _, is_forward in ways.values())
    if reason == "No move: your own peg is in the way.":
        others = {hole for hole, owner in board.items() if owner == colour}
        return movable and all(
            way and way[-1] in others - {hole} and (is_forward or rules["overshoot"] == "bounce")
            for hole, (way, is_forward) in ways.items()
        )
    if reason == "No move: a third 6 in a row is not played.":
        return (die, sixes, rules["three_sixes"]) == (6, 2, "pass")
    if reason == "No peg can move.":
        return not by_face[die]
    return model.moves(board, colour, die, rules | LENIENT[reason[len("No move: ") : -1]])


def passes(random, colours, rules):
    """Each roll with no move in a game played at random, with the game just after it."""
    start = events.Started(str(Position.start(colours, rules.pegs)), str(rules), rolloff=False)
    game = replay([start])
    while game.phase != "over":
        rolled = events.Rolled(game.turn, random.randint(1, 6))
        game = replay([rolled], game)
        if game.passed:
            yield rolled, game
        else:
            game = replay([events.Moved(game.turn, random.choice(game.moves))], game)


def test_every_reason_for_no_move_is_true(thorough):
    room = Room("position red=H,H,H,H blue=H,H,H,H turn=red\npop 1\nwait 1s")
    view, now = room.table.stage.daemon.table.view, room.table.stage.now
    reasons = Counter()
    for seed in range(2000 if thorough else 40):
        random = Random(seed)
        colours, rules = model.random_table(random)
        rules = CLASSIC._asdict() if seed % 4 == 0 else rules
        for rolled, game in passes(random, colours, HouseRules(**rules)):
            played = replace(view, game=game, history=(rolled,))
            prompt = next(true_lines(prompts, played, now)).prompt
            prompt.values["remark"] = "first"
            reason = plainest_words(prompt, played).partition(". ")[2]
            position = game.passed_on
            truth = (position.owners(), rolled.colour, rolled.die, rules, position.sixes)
            assert is_true(reason, *truth), f"{reason} {position} die={rolled.die} {game.rules}"
            reasons[reason] += 1
    assert len(reasons) >= 9, reasons


def test_a_peg_in_finish_that_could_move_is_not_forgotten():
    room = Room("rules classic\nposition red=F2,H,H,H blue=T9,H,H,H turn=red\nwait 15s")
    assert room.hears("pop 4\nwait 1s")[0] == ["Red has rolled 4. No move: that is too far."]


def test_nobody_is_told_to_pop_for_a_computer():
    room = Room("set computers.red=easy computer_pause=9s")
    said, _ = room.hears("position red=T5,H blue=T20,H turn=red\ndie 6\nwait 10s")
    (move,) = room.table.stage.state()["moves"]
    source = move["from"].replace("RH", "RH1")
    said += room.hears(f"lift {source}\nplace {move['to']}\nwait 8s")[0]
    assert "Red rolls again." in said
    assert [sentence for sentence in said if "dome" in sentence] == []
    prefer(room.table, {"computers.red": "human"})
    assert "When your Home swirls, press the dome." in room.hears("wait 10s")[0]


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("en", "Rui in red has sent rui in green Home!"),
        ("pt-BR", "Rui de vermelho pegou rui de verde!"),
    ],
)
def test_a_person_with_two_colours_is_told_which(language, sentence):
    room = Room(f"set language={language} names.red=Rui names.green=rui names.blue=Ines")
    room.table.play("position red=T5,H green=T8,H blue=T20,H turn=red\npop 3")
    assert sentence in room.hears("lift T8\nplace GH4\nlift T5\nplace T8\nwait 5s")[0]


def test_a_name_is_enough_when_its_other_colour_is_not_playing():
    room = Room("set names.red=Rui names.green=Rui\nposition red=T5,H blue=T20,H turn=red")
    assert room.sentences[0][2] == "Rui, your turn."
