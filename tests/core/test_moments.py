"""Moments and awards, held against a witness who shares nothing with the package."""

from collections import Counter
from random import Random
from typing import get_args

from support import model
from support.witness import Witness
from troubleboard.game import events
from troubleboard.game.awards import Award, awards
from troubleboard.game.game import replay
from troubleboard.game.moments import moment_of_last_move, winning_pops
from troubleboard.prompts.noticing import news_of
from troubleboard.rules import HouseRules, Position


def random_game(random):
    """Each game with a witness to it, after each pop and move. Some moves are taken back."""
    colours, rules = model.random_table(random)
    position = Position.start(colours, rules["pegs"])
    game = replay([events.Started(str(position), str(HouseRules(**rules)), rolloff=False)])
    witness, earlier = Witness(tuple(colours), rules), []
    while game.phase != "over":
        if game.phase == "move":
            earlier.append(witness)
            move = random.choice(game.moves)
            game, witness = replay([events.Moved(game.turn, move)], game), witness.moved(move)
        elif earlier and random.random() < 0.03:
            game, witness = replay([events.Undone()], game), earlier.pop()
        else:
            rolled = events.Rolled(game.turn, random.randint(1, 6))
            game, witness = replay([rolled], game), witness.popped(rolled.colour, rolled.die)
        yield game, witness


def test_every_moment_and_award_is_true_of_its_game(thorough):
    seen = Counter()
    for seed in range(3000 if thorough else 60):
        for game, witness in random_game(Random(seed)):
            if moment := moment_of_last_move(game):
                key, values = news_of(moment, game)
                assert witness.saw(key, values["player"], values.get("victim")), (seed, key)
                seen[key] += 1
            elif witness.pops:
                assert not witness.saw("captured", None), seed
                assert not witness.saw("inFinish", None), seed
            if game.phase == "pop" and game.position.sixes < 2:
                found = {colour: pop.die for colour, pop in winning_pops(game).items()}
                for colour in witness.players:
                    assert found.get(colour) == min(witness.winning_numbers(colour), default=None)
                seen["toWin"] += len(found)
        given = awards(game)
        assert sorted(given) == sorted(witness.players)
        assert [each for each in given.items() if not witness.earned(*each[::-1])] == [], seed
        assert list(given)[-1] in game.winners
        seen.update(given.values())
    moments = ["captured", "captured.revenge", "freed", "lead", "nearMiss", "toWin"]
    finishes = ["inFinish", "inFinish.first", "inFinish.oneToGo"]
    assert {*moments, *finishes, *get_args(Award)} - {*+seen} <= {"oneCapture", "pegIn"}
    assert seen["stayed"] < 0.1 * sum(seen[award] for award in get_args(Award))


def test_no_peg_is_called_the_first_in_when_the_game_was_set_up_with_one_there():
    game = replay([events.Started("red=F4,T27 blue=T3,H turn=red", "pegs=2", rolloff=False)])
    game = replay([events.Rolled("red", 3)], game)
    game = replay([events.Moved("red", game.moves[0])], game)
    assert awards(game) == {"blue": "stayed", "red": "distance"}
