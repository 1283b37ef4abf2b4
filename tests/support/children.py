"""Children who cannot read. They know the pegs' true colours, and keep their own account.

After a slip they do nothing but what the voice tells them, at the lights that it names. `truths`
has all that was so at each moment, against which any sentence can be judged.
"""

import json
import re
from bisect import bisect
from functools import cache
from typing import NamedTuple

from support import model
from support.hands import home_holes, move_lines
from support.witness import Witness
from troubleboard.prompts import catalogues

# The board cannot know sooner: a sensor's period, and two scans.
LAG_MS = 100
SHAPES = {"die": r"\d", "remark": "( .*)?"}


@cache
def catalogue(language):
    return json.loads((catalogues.FOLDER / f"{language}.json").read_bytes())


def wording_of(sentence, language):
    """With every colour as one, and every number as one."""
    colours = "|".join(catalogue(language)[f"colour.{colour}"] for colour in model.ORDER)
    return re.sub(r"\d+", "N", re.sub(rf"(?i)\b({colours})\b", "COLOUR", sentence))


def _pattern(wording, colours):
    seen = set()

    def blank(found):
        name = {"you": "player", "caught": "victim"}.get(found[1], found[1])
        is_again, is_player = name in seen, name in ("player", "roller", "victim")
        seen.add(name)
        words = rf"(?:o )?(?:{'|'.join(colours)})" if is_player else SHAPES.get(name, "[^.!?]+")
        return f"(?P={name})" if is_again else f"(?P<{name}>{words})"

    text = re.escape(wording.replace(" | {remark}", "{remark}").replace(" | ", " "))
    return re.compile(re.sub(r"\\\{(\w+)\\\}", blank, text), re.IGNORECASE)


class Ear:
    """It gives each key that a sentence may have, and its blanks with each colour in English."""

    def __init__(self, language):
        words = catalogue(language)
        self.colours = {words[f"colour.{c}"]: c for c in model.ORDER}
        entries = {k: [v] if isinstance(v, str) else v for k, v in words.items() if k[:4] == "say."}
        entries["say.noMove"] = [roll + "{remark}" for roll in entries["say.rolled"]]
        self._patterns = [
            (key[4:], _pattern(wording, self.colours))
            for key, wordings in entries.items()
            for wording in wordings
            if wording.endswith((".", "!", "?", "{remark}"))
        ]
        self.meanings = cache(self._meanings)

    def _meanings(self, sentence):
        found = ((key, pattern.fullmatch(sentence)) for key, pattern in self._patterns)
        meanings = [(key, self._blanks(match)) for key, match in found if match]
        assert meanings, f"no catalogue has {sentence!r}"
        return meanings

    def _blanks(self, match):
        filled = match.groupdict().items()
        blanks = {k: self.colours.get(v.lower().rpartition(" ")[2], v) for k, v in filled}
        return (
            {"colour": blanks["peg"]} | blanks
            if "lightColour" in blanks and "peg" in blanks
            else blanks
        )


class Truth(NamedTuple):
    witness: Witness = Witness()
    roller: str | None = None
    die: int | None = None
    moves: tuple = ()  # of that roll
    is_owed: bool = False
    to_pop: str | None = None
    out_of_place: frozenset = frozenset()  # the colours of the pegs that are
    winners: tuple = ()

    def allows(self, key, blanks):
        """A blank that the wording lacks claims nothing."""
        player, colour, witness = blanks.get("player"), blanks.get("colour"), self.witness
        roller, die = blanks.get("roller", self.roller), int(blanks.get("die", 6))
        is_the_roll, is_to_pop = (roller, die) == (self.roller, self.die), player == self.to_pop
        match key.split("."):
            case ["rolled", "owed", "sixAgain"]:
                return is_the_roll and [pop[:2] for pop in witness.pops[-2:]] == [(roller, 6)] * 2
            case ["rolled", *_]:
                return is_the_roll and (self.is_owed or not self.moves)
            case ["noMove"]:
                is_long = witness.waits(roller)[-1] >= 5
                is_called_long = re.search(
                    "long wait|patient|demorando|paciência", blanks["remark"]
                )
                return is_the_roll and not self.moves and (is_long or not is_called_long)
            case ["turn", *_, "toWin"]:
                return is_to_pop and not self.is_owed and die in witness.winning_numbers(player)
            case ["turn", *_] | ["rollOff" | "tie" | "playOn"] | ["nudge", "pop"]:
                return is_to_pop and not self.is_owed
            case ["enter"]:
                return self.is_owed and all(move[0][1] == "H" for move in self.moves)
            case ["moveOwed"] | ["nudge", "move"]:
                return self.is_owed and (colour or player) == self.roller
            case ["captured" | "inFinish" | "freed" | "lead" | "nearMiss", *_]:
                return witness.saw(key, player, blanks.get("victim"))
            case ["victim"]:
                return self.is_owed and colour in [move[2] for move in self.moves]
            case ["fix", *_] | ["hold", "insisted"]:
                return bool(self.out_of_place) and colour in (None, *self.out_of_place)
            case ["win"]:
                return (player,) == self.winners
            case ["win", "together"] | ["rematch"]:
                return bool(self.winners)
            case ["award", award]:
                return bool(self.winners) and witness.earned(award, player)
            case ["placed"]:  # It has the words of "finished" too.
                return player == self.roller and not self.is_owed
            case ["ready" | "setUp"] | ["chooser", "tip"]:
                return self.roller is None
        return key.startswith("lesson.")


class Children:
    """`haste` is the chance that they act without waiting. With None they hear the voice out."""

    def __init__(self, room, random, players, rules, language="en", haste=0.5):
        self.room, self.table, self.random = room, room.table, random
        self.players, self.rules, self.ear, self.haste = players, rules, Ear(language), haste
        self.truths = [(0, Truth(Witness(tuple(players), rules)))]
        self.script, self.board, self.slips = [], {}, 0
        self.do(f"set sound.language={language}", f"setup {' '.join(players)}")

    @property
    def pegs(self):
        return self.table.stage.pegs.on_board

    @property
    def witness(self):
        return self.truths[-1][1].witness

    def untrue(self):
        """The sentences that were not true when they were begun."""
        times = [since for since, _ in self.truths]
        return [
            (at, utterance.text)
            for _, utterance, *_, at in self.room.speeches
            if not any(
                truth.allows(*meaning)
                for _, truth in self.truths[
                    max(bisect(times, at - LAG_MS - 1) - 1, 0) : bisect(times, at)
                ]
                for meaning in self.ear.meanings(utterance.text)
            )
        ]

    def do(self, *lines):
        self.script += lines
        return self.table.play("\n".join(lines))

    def know(self, since=None, **facts):
        self.truths.append((since or self.table.stage.now, self.truths[-1][1]._replace(**facts)))

    def pause(self, least=150):
        if self.haste is None:
            self.do(f"wait {least + 2400}ms")
            while not self.room.is_quiet:
                self.do("wait 400ms")
            return
        is_hasty = self.random.random() < self.haste
        self.do(f"wait {least + self.random.randrange(*(0, 700) if is_hasty else (2500, 5000))}ms")

    def pop(self, colour, die, moves, next_to_pop, counts=True):
        self.pause(750)
        self.do("press", "wait 80ms")
        roll = {"roller": colour, "die": die, "moves": tuple(moves), "is_owed": bool(moves)}
        witness = self.witness.popped(colour, die) if counts else self.witness
        self.know(**roll, to_pop=next_to_pop, witness=witness)
        self.do(f"release {die}")

    def play_to_a_win(self):
        for index, colour in enumerate(self.players):
            self.pop(colour, 5 - index, [], self.players[(index + 1) % len(self.players)], False)
        turn, earlier = self.players[0], ()
        while not self.truths[-1][1].winners:
            die = self.random.randint(1, 6)
            moves = sorted(model.moves(self.board, turn, die, self.rules, earlier), key=str)
            move = self.random.choice(moves) if moves else None
            board = model.moved(self.board, turn, move) if move else self.board
            after = model.next_pop(board, self.players, turn, (die, move), self.rules, earlier)
            self.pop(turn, die, moves, after[0])
            if move:
                self.pause(400)
                self.make(turn, move, moves, board)
            self.board, (turn, earlier) = board, after
        self.do("wait 24s")

    def make(self, colour, move, moves, board):
        lines = move_lines(self.random, self.pegs, colour, move)
        is_alone = len(moves) == 1 and move[1][0] == "T"
        beyond = f"T{(int(move[1][1:]) + 1) % 28}" if is_alone else None
        if self.random.random() < 0.05:
            self.do("wait 400ms", "pop")
            self.pause()
        if beyond and beyond not in self.pegs and self.random.random() < 0.3:
            self.slips += 1
            self.do(*(line.replace(f"place {move[1]} ", f"place {beyond} ") for line in lines))
            self.know(out_of_place=frozenset([colour, move[2]]))
            made_at = self.obey_the_voice()
        else:
            self.do(*lines[:-1])
            made_at = self.table.stage.now
            self.do(lines[-1])
        winners = tuple(model.winners(board, colour, self.rules))
        witness = self.witness.moved(move)
        self.know(
            made_at, is_owed=False, witness=witness, out_of_place=frozenset(), winners=winners
        )
        homes = {hole: c for c in self.players for hole in home_holes(c)}
        assert self.pegs.items() <= (board | homes).items()

    def obey_the_voice(self):
        """One peg at a time, until the lights are content. It gives when the last one landed."""
        state = self.do("wait 2.5s")
        assert state.get("said"), "the board says nothing"
        key, blanks = self.ear.meanings(state["said"])[0]
        assert key in ("fix.move", "fix.many"), state["said"]
        self.pause()
        for _ in range(10):
            held = {colour for colour, _ in self.table.stage.pegs.hand}
            assert key == "fix.many" or held <= {blanks["colour"]}
            lit = [hole for hole, role in state["roles"].items() if role == "place"]
            orange = [hole for hole, role in state["roles"].items() if role == "lift"]
            steps = [f"place {h} {state['wanted'][h]}" for h in lit if state["wanted"][h] in held]
            acted_at = self.table.stage.now
            state = self.do([*steps, *(f"lift {hole}" for hole in orange)][0])
            if not state["lift"] and not state["place"]:
                return acted_at
        raise AssertionError(f"the fix does not end: {state}")
