"""People who slip. They see the real pegs and the lights, and afterwards only obey the lights.

Each slip is made while a move is owed. It returns the move that stands afterwards, if any, and
raises MishapError if it ends badly.
"""

from collections import Counter

from support import model
from support.family import Family
from support.hands import board_of, home_holes, move_lines
from troubleboard.sim.script.parsing import ScriptError, parse_script

SWAPPED_PEG = "swapped pegs"
FALSE_ALARM = "false alarms"
LOST_POP = "lost pops"
LOST_GAME = "lost games"
MOVED_BY_THE_LIGHTS = "moves made by the lights"
UNNAMED_FLICKER = "flickers never named"
BLAMED = "sound sensors blamed"
MISHAPS = (
    SWAPPED_PEG,
    FALSE_ALARM,
    LOST_POP,
    LOST_GAME,
    MOVED_BY_THE_LIGHTS,
    UNNAMED_FLICKER,
    BLAMED,
)


class MishapError(AssertionError):
    def __init__(self, kind, details):
        super().__init__(f"{kind}: {details}")
        self.kind = kind


class People(Family):
    early_die = None

    def act(self, lines):
        paced = (f"pace {self.random.randint(120, 450)}ms\n{line}" for line in lines)
        self.table.perform(parse_script("\n".join([*paced, "pace 150ms"]).encode()))

    @property
    def racing(self):
        return [c for c in self.players if not model.has_finished(self.board, c, self.rules)]

    def state(self):
        return self.table.stage.state()

    def roll(self):
        if self.early_die is None:
            return super().roll()
        self.die, self.early_die = self.early_die, None
        return self.moves_for(self.state())

    def swapped(self):
        believed = board_of(self.state())
        believed |= {hole: colour for colour in model.ORDER for hole in home_holes(colour)}
        return [hole for hole, colour in self.pegs.items() if believed.get(hole, colour) != colour]

    def check_colours(self):
        if swapped := self.swapped():
            raise MishapError(SWAPPED_PEG, swapped)

    def obey_the_lights(self):
        """One peg at a time. With no light of its colour, a peg goes wherever there is one."""
        state = self.table.play("wait 5.5s")
        for _ in range(80):
            held = Counter(colour for colour, _ in self.table.stage.pegs.hand)
            lit = {role: [] for role in ("lift", "place")}
            for hole, role in state["roles"].items():
                if role in lit and (hole in self.pegs) == (role == "lift"):
                    lit[role].append(hole)
            if fitting := [hole for hole in lit["place"] if held[state["wanted"][hole]]]:
                hole = self.random.choice(fitting)
                self.act([f"place {hole} {state['wanted'][hole]}"])
            elif lit["lift"]:
                self.act([f"lift {self.random.choice(lit['lift'])}"])
            elif lit["place"] and held:
                self.act([f"place {self.random.choice(lit['place'])} {min(held)}"])
            else:
                break
            state = self.table.play("wait 200ms")
        state = self.table.play("wait 2s")
        self.check_colours()
        if state["lift"] or state["place"] or self.table.stage.pegs.hand:
            raise MishapError(LOST_GAME, f"the fix does not end: {state}")
        return state

    def move_that_stands(self, state, moves):
        for move in [None, *moves]:
            if board_of(state) == (
                model.moved(self.board, self.turn, move) if move else self.board
            ):
                return move
        raise MishapError(LOST_GAME, f"no legal move leads to {state['pegs']}")

    def expect_the_move_still_owed(self, state, moves):
        if self.move_that_stands(state, moves):
            raise MishapError(MOVED_BY_THE_LIGHTS, state["pegs"])
        if (state["phase"], state["turn"], state["die"]) != ("move", self.turn, self.die):
            raise MishapError(LOST_GAME, state)
        if state["faults"]:
            raise MishapError(BLAMED, state["faults"])

    def without_alarm(self, lines):
        alarms = self.state()["alarms"]
        self.act(lines)
        if self.table.play("wait 400ms")["alarms"] != alarms:
            raise MishapError(FALSE_ALARM, lines)

    # What each slip needs of a position. The slip is given one of these, at random.

    def near_misses(self, moves):
        """Captures that are one or two holes off."""
        legal = {move[:2] for move in moves}
        return [
            (source, hole, self.board[hole])
            for source, target, _ in moves
            if target[0] == "T"
            for off in (-2, -1, 1, 2)
            if self.board.get(hole := f"T{(int(target[1:]) + off) % 28}", self.turn) != self.turn
            if (source, hole) not in legal
        ]

    def wrong_pegs(self, moves):
        """An opponent's peg on the track, with a move whose target it could be carried to."""
        theirs = [h for h, colour in self.real_board.items() if colour != self.turn and h[0] == "T"]
        return [(hole, move) for hole in theirs for move in moves if hole != move[1]]

    def long_ways(self, moves):
        return [move for move in moves if self.free_way(move)]

    def moves_that_do_not_win(self, moves):
        results = ((move, model.moved(self.board, self.turn, move)) for move in moves)
        return [
            move for move, board in results if not model.has_finished(board, self.turn, self.rules)
        ]

    def handfuls(self, moves):
        """A colour that has finished may clear its pegs away, so no light would ask for those."""
        pegs = sorted(hole for hole, colour in self.pegs.items() if colour in self.racing)
        return [self.random.sample(pegs, self.random.randint(3, len(pegs)))] if pegs[2:] else []

    def started_boards(self, moves):
        """A board with every peg at Home cannot be tidied into another game."""
        return self.handfuls(moves) if len(self.real_board) > 1 else []

    def third_players(self, moves):
        """To take the mover's only peg is to begin its move."""
        real = [colour for colour in self.racing if colour not in self.in_light]
        others = [c for c in real if c != self.turn or self.rules["pegs"] > 1]
        return others if len(self.players) > 2 and len(real) > 1 else []

    def free_way(self, move):
        source, target, _ = move
        way = [] if source[1] == "H" else model.walk(self.turn, source, self.die)[0]
        return [hole for hole in way[: way.index(target)] if hole not in self.pegs] if way else []

    # The slips.

    def miscount_a_capture(self, miss, moves):
        self.act(move_lines(self.random, self.pegs, self.turn, miss))
        return self.move_that_stands(self.obey_the_lights(), moves)

    def carry_the_wrong_peg(self, choice, moves):
        hole, (_, target, victim) = choice
        self.act(move_lines(self.random, self.pegs, self.board[hole], (hole, target, victim)))
        return self.move_that_stands(self.obey_the_lights(), moves)

    def count_slowly(self, move, moves):
        lines = move_lines(self.random, self.pegs, self.turn, move)
        rests = (
            (f"place {hole} {self.turn}", f"wait {self.random.randint(0, 2050)}ms", f"lift {hole}")
            for hole in self.free_way(move)
        )
        if move[1] in self.pegs:  # The victim is dealt with before the counting, or after it.
            take, send = f"lift {move[1]}", next(x for x in lines if x.endswith(move[2]))
            before, after = self.random.choice([([take, send], []), ([], [take, send])])
        else:
            before = after = []
        counting = [f"lift {move[0]}", *(line for rest in rests for line in rest)]
        self.without_alarm([*before, *counting, *after, f"place {move[1]} {self.turn}"])
        return move

    def pop_early(self, move, moves):
        *lines, landing = move_lines(self.random, self.pegs, self.turn, move)
        die, early_by = self.random.randint(1, 6), self.random.randint(0, 600)
        self.act(["wait 400ms", *lines])
        events, alarms = self.state()["events"], self.state()["alarms"]
        state = self.table.play(
            f"pace 0ms\npop {die}\nwait {early_by}ms\npace 150ms\n{landing}\nwait 400ms"
        )
        has_chosen = bool(state["moves"]) and state["turn"] in state["computers"]
        if (state["events"], state["die"]) != (events + 2 + has_chosen, die):
            raise MishapError(LOST_POP, f"{early_by} ms before {landing}")
        if state["alarms"] != alarms:
            raise MishapError(FALSE_ALARM, f"a pop {early_by} ms before {landing}")
        self.early_die = die
        return move

    def knock_off(self, holes):
        pace = self.random.choice([0, 20, 150])
        self.table.play("\n".join([f"pace {pace}ms", *(f"lift {hole}" for hole in holes)]))

    def spill(self, holes, moves):
        """Sometimes they put a few back from memory, and then not always rightly."""
        self.knock_off(holes)
        colours = [colour for colour, _ in self.table.stage.pegs.hand]
        on_track = [hole for hole in holes if hole[1] != "H"]
        guessed = on_track[: self.random.choice([0, 0, 1, 2])]
        guesses = zip(guessed, self.random.sample(colours, len(guessed)), strict=True)
        self.act(["wait 1s", *(f"place {hole} {colour}" for hole, colour in guesses)])
        self.expect_the_move_still_owed(self.obey_the_lights(), moves)

    def lean_on_a_spill(self, holes, moves):
        """The lean ends the fix, so the pegs go back from memory."""
        stood = {hole: self.pegs[hole] for hole in holes}
        self.knock_off(holes)
        self.table.play("wait 6s\nhold 11s")
        self.act([f"place {hole} {colour}" for hole, colour in stood.items()])
        if len(self.state()["pegs"]) < len(self.players):
            self.take_back()
        self.expect_the_move_still_owed(self.obey_the_lights(), moves)

    def tidy_and_pop(self, holes, moves):
        self.knock_off(sorted({*holes, *self.real_board}))
        for colour, _ in list(self.table.stage.pegs.hand):
            free = [hole for hole in home_holes(colour) if hole not in self.pegs]
            self.act([f"place {self.random.choice(free)} {colour}"])
        self.act(["pop", "wait 1s", *self.random.choice([[], ["pop"], ["powercut", "poweron"]])])
        self.take_back()
        self.expect_the_move_still_owed(self.obey_the_lights(), moves)

    def steal_a_colour(self, colour, moves):
        self.knock_off([hole for hole, peg in self.pegs.items() if peg == colour])
        self.table.play("wait 6s\nhold 3.2s")
        self.take_back()
        self.expect_the_move_still_owed(self.obey_the_lights(), moves)

    def take_back(self):
        try:
            self.act(["takeback"])
        except ScriptError as error:
            raise MishapError(LOST_GAME, error) from None


SLIPS = {
    "miscounted captures": (People.near_misses, People.miscount_a_capture),
    "wrong pegs carried": (People.wrong_pegs, People.carry_the_wrong_peg),
    "slow counts": (People.long_ways, People.count_slowly),
    "early pops": (People.moves_that_do_not_win, People.pop_early),
    "spills": (People.handfuls, People.spill),
    "leans on a spill": (People.handfuls, People.lean_on_a_spill),
    "spills tidied into a new game": (People.started_boards, People.tidy_and_pop),
    "colours stolen": (People.third_players, People.steal_a_colour),
}
