"""People who do just what the page's sentence and arrow say, and slip as the soak's people do.

They go by the page alone. The real pegs and the model of the rules only judge the result.
"""

import re
from collections import Counter

from support import model
from support.browser import until
from support.slips import LOST_GAME, SLIPS, SWAPPED_PEG, MishapError, People

_MOST_SENTENCES = 80
COMPUTERS_PAUSE_SECONDS = 60


def holes_of(place):
    return [f"{place}{number}" for number in range(1, 5)] if place[1:] == "H" else [place]


class Readers(People):
    """`table` is a PageHands."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.slips, self.sentences = Counter(), 0

    def set_up(self):
        """They first have the board set up for four, and then change their minds, twice."""
        press = self.table.press
        self.table.look()
        for button in ("#begin", "#player-counts > :last-child", "#set-up"):
            press(button)
        self.table.look("wait 1s")
        count = f"#player-counts > :nth-child({len(self.real_players)})"
        for button in ("#new-game", "#presets > :last-child", count, "#presets > :first-child"):
            press(button)
        press("#start-bar a")
        ready = self.table.look("wait 1s").pegs
        if Counter(filter(None, ready.values())) != dict.fromkeys(self.real_players, 4):
            raise MishapError(LOST_GAME, f"another game is set up: {ready}")

    def pop(self, die):
        if self._next_to_pop() in self.in_light:
            return self._wait_for_the_computer(die)
        sentence = self.table.look("wait 800ms").sentence
        if not re.search(r"[Pp]op(s| the dome| again| to)|another pop|wins the game", sentence):
            raise MishapError(LOST_GAME, f"no pop is asked for: {sentence}")
        self.check_colours()
        return self.table.play(f"pop {die}")

    def _next_to_pop(self):
        return self.turn or self.state()["turn"]

    def _wait_for_the_computer(self, die):
        self.table.look(f"die {die}")
        events = self.state()["events"]
        for _ in range(4 * COMPUTERS_PAUSE_SECONDS):
            if (state := self.table.table.act("wait 500ms"))["events"] != events:
                return state
        raise MishapError(LOST_GAME, "the computer does not pop")

    def watch(self, moves):
        self.table.look("wait 3.8s")
        return self.move_shown(self.obey_the_lights(), moves)

    def check_colours(self):
        super().check_colours()
        sim = self.table.table.state()["sim"]
        counts = Counter([*sim["pegs"].values(), *sim["hand"]])
        if sim["swapped"] or counts != dict.fromkeys(self.real_players, 4):
            raise MishapError(SWAPPED_PEG, sim)

    def play_to_a_win(self, slips=()):
        """Each of `slips` is made at the first turn that allows it, but not at every turn."""
        waiting = list(slips)
        while True:
            if moves := self.roll():
                if self.turn in self.in_light:
                    move = self.watch(moves)
                else:
                    move = self._slip(waiting, moves) or self.move_as_told(moves)
                self.board = model.moved(self.board, self.turn, move)
                self.moves_made += 1
            if model.has_finished(self.board, self.turn):
                break
            self.turn = model.next_turn(self.board, self.players, self.turn, self.die)
        self.table.look("wait 1s")
        winners = self.table.screen.run('() => document.querySelector("#winners").innerText')
        assert winners == f"{self.turn.title()} wins!"
        self.check_colours()

    def _slip(self, waiting, moves):
        for name in waiting if self.random.random() < 0.5 else ():
            find, make = (getattr(self, method.__name__) for method in ALL_SLIPS[name])
            if choices := find(moves):
                waiting.remove(name)
                self.slips[name] += 1
                return make(self.random.choice(choices), moves)
        return None

    def captures(self, moves):
        return [move for move in moves if move[1] in self.pegs]

    def back_out_of_a_capture(self, move, moves):
        """With both pegs in hand, they press the victim's hole and then their own."""
        source, target, victim = move
        origin = next(hole for hole in holes_of(source) if hole in self.pegs)
        for hole in self.random.sample([origin, target], 2):
            self.table.lift(hole)
        self.table.place(target, victim)
        self.table.place(origin, self.turn)
        self.expect_the_move_still_owed(self.obey_the_lights(), moves)

    def put_away_and_resume(self, _, moves):
        """Afterwards they pop if the page says so, and sometimes even if it does not."""
        theirs = self.table.table.get("games/latest")["game"]  # Accidents may have begun others.
        for button in ("#new-game", "#set-up", "#question-yes"):
            self.table.press(button)
        self.table.look("wait 1s")
        for button in ('nav [href="#history"]', f'[href="#history/{theirs}"] + * button'):
            self.table.press(button)
        self.table.screen.run(until('!document.querySelector("#view-game").hidden'))
        if self.table.look("wait 1s").sentence.startswith("Pop") or self.random.random() < 0.5:
            self.table.play("pop\nwait 1s")
        self.expect_the_move_still_owed(self.obey_the_lights(), moves)

    def move_as_told(self, moves):
        for _ in range(_MOST_SENTENCES):
            sight = self.table.look("wait 500ms")
            # A doubtful peg pulses above its hint for the first 10 s, which they wait out.
            if "check" in self.state()["roles"].values():
                sight = self.table.look("wait 10s")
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
        sentence, hole = sight.sentence, (sight.arrow or [None])[-1]
        if told := re.search(r"To capture, put the (\w+) peg back in its Home", sentence):
            self._send_home(told[1], hole)
            self._land_on(hole)
        elif re.search(r"To finish the capture|land on the \w+ light at the arrow", sentence):
            self._land_on(hole)
        elif told := re.search(r"put the captured (\w+) peg back", sentence):
            self._send_home(told[1], None)
        elif re.search(r"capture the \w+ peg at the arrow", sentence):
            ends = [end for end in (hole, self._peg_that_reaches(hole)) if sight.pegs[end]]
            self.table.lift(self.random.choice(ends))
        elif re.search(r"move a lit peg|bring a peg", sentence):
            self.table.lift(self.random.choice(sight.lit("can move")))
            sight = self.table.look()
            self.table.place(*sight.lit("a peg can land here", "can be captured"), *sight.hand)
        else:
            return False
        return True

    def _land_on(self, hole):
        if self.turn not in self.table.look().hand:
            self.table.lift(self._peg_that_reaches(hole))
        self.table.place(hole, self.turn)

    def _peg_that_reaches(self, target):
        """They count back from it, as anybody would."""
        moves = model.moves(self.board, self.turn, self.die, self.rules)
        (source,) = (source for source, hole, _ in moves if hole == target)
        sight = self.table.look()
        if lit := [hole for hole in sight.lit("can move") if hole in holes_of(source)]:
            return lit[0]
        raise MishapError(LOST_GAME, f"{source} is not lit: {sight.sentence} {self.state()}")

    def _send_home(self, colour, hole):
        sight = self.table.look()
        if sight.pegs.get(hole) == colour:
            self.table.lift(hole)
        elif colour not in sight.hand:
            return
        self._put(colour, f"{model.initial(colour)}H")

    def _fix_as_told(self, sight):
        sentence, amber = sight.sentence, sight.lit("lift this peg")
        if told := re.search(r"Lift the peg .+?(?:, and put an? (\w+) peg .+)?\.$", sentence):
            self.table.lift(next(hole for hole in holes_of(sight.arrow[0]) if hole in amber))
            # If they have no such peg yet, the next sentence must say where it is.
            if told[1] in self.table.look().hand:
                self._put(told[1], sight.arrow[-1])
        elif told := re.search(r"Bring an? (\w+) peg to the arrow", sentence):
            if told[1] not in sight.hand:
                self.table.lift(next(hole for hole in amber if sight.pegs[hole] == told[1]))
            self._put(told[1], sight.arrow[-1])
        elif told := re.search(r"Put an? (\w+) peg at the arrow", sentence):
            self._put(told[1], sight.arrow[-1])
        elif told := re.search(r"has captured the (\w+) peg at the arrow", sentence):
            self._send_home(told[1], sight.arrow[-1])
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
        self.table.place(next(h for h in holes_of(where) if not sight.pegs[h]), colour)


ALL_SLIPS = SLIPS | {
    "captures backed out of": (Readers.captures, Readers.back_out_of_a_capture),
    "games put away and resumed": (Readers.started_boards, Readers.put_away_and_resume),
}
