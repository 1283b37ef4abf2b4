"""People who do just what the page's sentence says, and who slip as the soak's people do.

They go by the page alone. The real pegs and the model of the rules only judge the result.
"""

import re
from collections import Counter

from support import model
from support.slips import LOST_GAME, SLIPS, SWAPPED_PEG, MishapError, People

_MOST_SENTENCES = 80


def holes_named(words):
    if home := re.fullmatch(r"the (\w)\w+ Home", words):
        return [f"{home[1].upper()}H{number}" for number in range(1, 5)]
    slot = re.fullmatch(r"slot (\d) of the (\w)\w+ Finish", words)
    return [f"{slot[2].upper()}F{slot[1]}" if slot else words]


class Readers(People):
    """`table` is a PageHands."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.slips, self.sentences = Counter(), 0

    def pop(self, die):
        sentence = self.table.look("wait 800ms").sentence
        if not re.search(r"pop(s| the dome| again| to)|another pop", sentence):
            raise MishapError(LOST_GAME, f"no pop is asked for: {sentence}")
        self.check_colours()
        return self.table.play(f"pop {die}")

    def check_colours(self):
        super().check_colours()
        sim = self.table.table.state()["sim"]
        counts = Counter([*sim["pegs"].values(), *sim["hand"]])
        if sim["swapped"] or counts != dict.fromkeys(self.players, 4):
            raise MishapError(SWAPPED_PEG, sim)

    def play_to_a_win(self, slips=()):
        """Each of `slips` is made at the first turn that allows it, but not at every turn."""
        waiting = list(slips)
        while True:
            if moves := self.roll():
                move = self._slip(waiting, moves) or self.move_as_told(moves)
                self.board = model.moved(self.board, self.turn, move)
                self.moves_made += 1
            if model.has_finished(self.board, self.turn):
                break
            self.turn = model.next_turn(self.board, self.players, self.turn, self.die)
        sentence = self.table.look("wait 1s").sentence
        assert sentence.startswith(f"{self.turn.title()} wins"), sentence
        self.check_colours()

    def _slip(self, waiting, moves):
        for name in waiting if self.random.random() < 0.5 else ():
            find, make = (getattr(self, method.__name__) for method in SLIPS[name])
            if choices := find(moves):
                waiting.remove(name)
                self.slips[name] += 1
                return make(self.random.choice(choices), moves)
        return None

    def move_as_told(self, moves):
        for _ in range(_MOST_SENTENCES):
            # A doubtful peg pulses above its hint for the first 10 s, which they wait out.
            is_in_doubt = "check" in self.state()["roles"].values()
            sight = self.table.look("wait 10s" if is_in_doubt else "wait 500ms")
            if not self._fix_as_told(sight) and not self._play_as_told(sight):
                if move := self.move_that_stands(self.state(), moves):
                    return move
                raise MishapError(LOST_GAME, f"a move is owed, but: {sight.sentence}")
            self.sentences += 1
        raise MishapError(LOST_GAME, f"the move does not end: {sight.sentence}")

    def obey_the_lights(self):
        sight = self.table.look("wait 5.5s")
        for _ in range(_MOST_SENTENCES):
            if not self._fix_as_told(sight):
                self.check_colours()
                return self.state()
            self.sentences += 1
            sight = self.table.look("wait 500ms")
        raise MishapError(LOST_GAME, f"the fix does not end: {sight.sentence}")

    def _play_as_told(self, sight):
        sentence = sight.sentence
        if told := re.search(r"on (T\d+), put the (\w+) peg back in its Home and (\w+)", sentence):
            hole, victim, attacker = told[1], told[2], told[3].lower()
            self._send_home(victim, hole)
            sight = self.table.look()
            if attacker not in sight.hand:
                self.table.lift(self._peg_that_reaches(hole))
            self.table.place(hole, attacker)
        elif told := re.search(r"put the captured (\w+) peg back", sentence):
            self._send_home(told[1], None)
        elif told := re.search(r"capture the \w+ peg on (T\d+)", sentence):
            self.table.lift(self.random.choice([told[1], self._peg_that_reaches(told[1])]))
        elif re.search(r"move a lit peg|bring a peg", sentence):
            self.table.lift(self.random.choice(sight.lit("can move")))
            sight = self.table.look()
            self.table.place(*sight.lit("a peg can land here"), *sight.hand)
        else:
            return False
        return True

    def _peg_that_reaches(self, target):
        """They count back from it, as anybody would."""
        moves = model.moves(self.board, self.turn, self.die, self.rules)
        (source,) = (source for source, hole, _ in moves if hole == target)
        return next(hole for hole in self.table.look().lit("can move") if _is_in(hole, source))

    def _send_home(self, colour, hole):
        sight = self.table.look()
        if sight.pegs.get(hole) == colour:
            self.table.lift(hole)
        elif colour not in sight.hand:
            return
        self._put(colour, f"the {colour} Home")

    def _fix_as_told(self, sight):
        sentence, amber = sight.sentence, sight.lit("lift this peg")
        if told := re.search(
            r"lift the peg from (.+?)(?:, and put an? (\w+) peg in (.+))?\.$", sentence
        ):
            self.table.lift(next(hole for hole in holes_named(told[1]) if hole in amber))
            if told[2]:
                self._put(told[2], told[3])
        elif told := re.search(r"bring an? (\w+) peg to (.+), from an amber", sentence):
            if told[1] not in sight.hand:
                self.table.lift(next(hole for hole in amber if sight.pegs[hole] == told[1]))
            self._put(told[1], told[2])
        elif told := re.search(r"missing: put an? (\w+) peg in (.+)\.$", sentence):
            self._put(told[1], told[2])
        elif "follow the lights back" in sentence:
            self._follow_a_light(sight)
        else:
            return False
        return True

    def _follow_a_light(self, sight):
        colours = self.state()["wanted"]  # of the lights
        if holes := [h for h in sight.lit("put a peg here") if colours[h] in sight.hand]:
            self.table.place(holes[0], colours[holes[0]])
        else:
            self.table.lift(self.random.choice(sight.lit("lift this peg")))

    def _put(self, colour, where):
        sight = self.table.look()
        if colour not in sight.hand:
            raise MishapError(LOST_GAME, f"there is no {colour} peg for {where}: {sight}")
        self.table.place(next(h for h in holes_named(where) if not sight.pegs[h]), colour)


def _is_in(hole, source):
    return hole == source or (source[1] == "H" and hole[:2] == source)
