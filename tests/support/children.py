"""Children who cannot read. They know the pegs' true colours, and keep their own account.

After a slip they do nothing but what the voice tells them, at the lights that it names. `truths`
has all that was so at each moment, against which any sentence can be judged.
"""

import json
import re
from typing import NamedTuple

from support import model
from support.hands import home_holes, move_lines
from troubleboard.prompts import catalogues

# The board cannot know sooner: a sensor's period, and two scans.
LAG_MS = 100


def catalogue(language):
    return json.loads((catalogues.FOLDER / f"{language}.json").read_bytes())


def _pattern(template):
    seen = set()

    def blank(found):
        is_again = found[1] in seen
        seen.add(found[1])
        return f"(?P={found[1]})" if is_again else f"(?P<{found[1]}>[^.!?]+)"

    return re.sub(r"\\\{(\w+)\\\}", blank, re.escape(template))


class Ear:
    """It gives a sentence's key, and its blanks with each colour by its English name."""

    def __init__(self, language):
        words = catalogue(language)
        self.colours = {words[f"colour.{c}"]: c for c in model.ORDER}
        self._patterns = {
            key[4:]: _pattern(text)
            for key, text in words.items()
            if key.startswith("say.") and text[-1] in ".!"
        }

    def understand(self, sentence):
        for key, pattern in self._patterns.items():
            if found := re.fullmatch(pattern, sentence, re.IGNORECASE):
                return key, {
                    k: self.colours.get(v.lower().split()[-1], v)
                    for k, v in found.groupdict().items()
                }
        raise AssertionError(f"no catalogue has {sentence!r}")


class Truth(NamedTuple):
    roller: str | None = None
    die: int | None = None
    moves: tuple = ()  # of that roll
    is_owed: bool = False
    to_pop: str | None = None
    victim: str | None = None
    out_of_place: frozenset = frozenset()  # the colours of the pegs that are
    winners: tuple = ()

    def allows(self, key, blanks):
        player, colour = blanks.get("player"), blanks.get("colour")
        is_the_roll = (blanks.get("roller"), blanks.get("die")) == (self.roller, str(self.die))
        match key.split("."):
            case ["rolled"]:
                return is_the_roll and (self.is_owed or not self.moves)
            case ["noMove"]:
                return is_the_roll and not self.moves
            case ["turn", *_] | ["rollOff" | "tie" | "playOn"]:
                return player == self.to_pop and not self.is_owed
            case ["enter"]:
                return self.is_owed and all(move[0][1] == "H" for move in self.moves)
            case ["moveOwed"]:
                return self.is_owed and colour == self.roller
            case ["captured"]:
                return (player, blanks["victim"]) == (self.roller, self.victim)
            case ["victim"]:
                return self.is_owed and colour in [move[2] for move in self.moves]
            case ["fix", *_] | ["hold", "insisted"]:
                return bool(self.out_of_place) and colour in (None, *self.out_of_place)
            case ["win"]:
                return (blanks["winners"],) == self.winners
            case ["win", "together"] | ["rematch"]:
                return bool(self.winners)
            case ["placed"]:  # It has the words of "finished" too.
                return player == self.roller and not self.is_owed
            case ["ready" | "setUp"] | ["chooser", "tip"]:
                return self.roller is None
        return key.startswith("lesson.")


class Children:
    """`haste` is the chance that they act without waiting for the voice."""

    def __init__(self, table, random, players, rules, language="en", haste=0.5):
        self.table, self.random, self.players, self.rules = table, random, players, rules
        self.ear, self.haste = Ear(language), haste
        self.script, self.truths, self.board, self.slips = [], [(0, Truth())], {}, 0
        self.do(f"set sound.language={language}", f"setup {' '.join(players)}")

    @property
    def pegs(self):
        return self.table.stage.pegs.on_board

    def was_true(self, sentence, at):
        later = [*(since for since, _ in self.truths[1:]), float("inf")]
        return any(
            truth.allows(*self.ear.understand(sentence))
            for (since, truth), until in zip(self.truths, later, strict=True)
            if since <= at <= until + LAG_MS
        )

    def do(self, *lines):
        self.script += lines
        return self.table.play("\n".join(lines))

    def know(self, since=None, **facts):
        self.truths.append((since or self.table.stage.now, self.truths[-1][1]._replace(**facts)))

    def pause(self, least=150):
        is_hasty = self.random.random() < self.haste
        self.do(f"wait {least + self.random.randrange(*(0, 700) if is_hasty else (2500, 5000))}ms")

    def pop(self, colour, die, moves, next_to_pop):
        self.pause(750)
        self.do("press", "wait 80ms")
        self.know(roller=colour, die=die, moves=tuple(moves), is_owed=bool(moves), victim=None)
        self.know(to_pop=next_to_pop)
        self.do(f"release {die}")

    def play_to_a_win(self):
        for index, colour in enumerate(self.players):
            self.pop(colour, 5 - index, [], self.players[(index + 1) % len(self.players)])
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
        self.do("wait 10s")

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
        self.know(made_at, is_owed=False, victim=move[2], out_of_place=frozenset(), winners=winners)
        homes = {hole: c for c in self.players for hole in home_holes(c)}
        assert self.pegs.items() <= (board | homes).items()

    def obey_the_voice(self):
        """One peg at a time, until the lights are content. It gives when the last one landed."""
        state = self.do("wait 2.5s")
        assert state.get("said"), "the board says nothing"
        key, blanks = self.ear.understand(state["said"])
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
