"""A household at one position, which knows the pegs' true colours and sees only the board.

After a scene the grown-ups obey the lights, and take back whatever a toddler has had counted.
`settle` raises MishapError if that ends badly.
"""

import re
from collections import Counter

from support import model
from support.hands import board_of, home_holes, move_lines
from support.slips import (
    BLAMED,
    FALSE_ALARM,
    LOST_GAME,
    MOVED_BY_THE_LIGHTS,
    SWAPPED_PEG,
    MishapError,
    People,
)
from troubleboard.rules import HouseRules
from troubleboard.sim.emulated import REAL_SENSOR_PERIODS_MS
from troubleboard.sim.script.replay import Replay

ENDLESS_FIX = "endless fixes"
CHANGED_GOAL = "fixes that changed their goal"
CHOSEN_BY_ACCIDENT = "choices made by a miscount"
MISHAPS = (
    ENDLESS_FIX,
    LOST_GAME,
    MOVED_BY_THE_LIGHTS,
    SWAPPED_PEG,
    BLAMED,
    FALSE_ALARM,
    CHANGED_GOAL,
    CHOSEN_BY_ACCIDENT,
)

# What is counted apart. The first three are what full-or-empty sensors cannot tell.
IN_THE_DARK = "unnoticed swaps in the dark"
AT_A_MARKED_HOLE = "unnoticed swaps at a marked hole"
WITH_THE_BOX = "unnoticed swaps with a peg that the game does not follow"
PULSED = "swaps that pulsed"
PULSED_EARLIER = "swaps that pulsed only before the grown-ups came"

QUICK = model.DEFAULT | {"pegs": 2, "enter_on": (1, 6), "fill_in_order": False}
VARIANTS = {
    "plain": model.DEFAULT,
    "quick": QUICK,
    "partners": model.DEFAULT | {"partners": True},
    "computer": model.DEFAULT,
    "light": model.DEFAULT,
}

# Each peg is lifted and placed once, and may be asked for once more.
MOST_STEPS = 4 * 16


def colour_of_light(glow):
    """As the eye names it. Amber, which means "no peg", gives None."""
    red, green, blue = (channel / max(glow) for channel in glow)
    if red < 0.5:
        return "blue" if blue > green else "green"
    return "red" if green < 0.25 else "yellow" if green > 0.7 else None


def distance(colour, one, other):
    """How many holes apart two holes are, on this colour's way round."""
    start = f"T{model.START[colour]}"
    way = [start, *model.walk(colour, start, 31)[0]]
    return abs(way.index(one) - way.index(other)) if one in way else 99


class Household(People):
    def __init__(self, random, variant):
        rules = VARIANTS[variant]
        players = list(model.ORDER) if rules["partners"] else model.random_players(random)
        table = Replay(seed=random.randrange(10**6), sensor_period=REAL_SENSOR_PERIODS_MS)
        super().__init__(table, random, players, rules)
        self.board, self.turn = model.random_board(random, players, rules), random.choice(players)
        self.computer = random.choice(players) if variant == "computer" else None
        self.apart, self.blind_spots, self.marked = Counter(), [], set()
        self.moves, self.begun, self.pulsed, self.steps = [], set(), set(), 0
        self.pulsed_earlier, self.is_dark = set(), False
        if self.computer:
            table.play(f"set computers.{self.computer}=easy")
        if variant == "light":
            self._play_some_in_light()
        position = model.notation(self.board, players, self.turn, rules)
        self.seen = table.play(f"rules {HouseRules(**rules)}\nposition {position}")

    def _play_some_in_light(self):
        """They are computers that wait for a pop, so the game goes on only when somebody does."""
        others = [colour for colour in self.players if colour != self.turn]
        self.in_light = self.random.sample(others, self.random.randint(1, len(others)))
        while not self._dice_with_moves():
            self.board = model.random_board(self.random, self.players, self.rules)
        seats = " ".join(f"computers.{colour}=easy" for colour in self.in_light)
        self.table.play(f"set {seats} computer_pause=24h\nlight {' '.join(self.in_light)}")

    def _dice_with_moves(self):
        return [die for die in range(1, 7) if model.moves(self.board, self.turn, die, self.rules)]

    def roll(self):
        """After a pass, a toddler's pop would rightly set a light peg going, past any takeback."""
        dice = self._dice_with_moves() if self.in_light else ()
        self.die = self.random.choice(dice) if dice else self.random.randint(1, 6)
        pop = "wait 3s" if self.turn == self.computer else f"pop {self.die}"
        self.do(f"die {self.die}", pop, "wait 700ms")
        self.moves = _moves_of(self.seen)
        return self.moves

    @property
    def held(self):
        return Counter(colour for colour, _ in self.table.stage.pegs.hand)

    def do(self, *lines, pace=None):
        """Act, and look at the board after each line."""
        for line in lines:
            verb, *words = line.split()
            if verb in ("lift", "place"):
                self._note_blind_spots(*words)
                self.pulsed.discard(words[0])
                self.pulsed_earlier.discard(words[0])
            self.is_dark = verb in ("powercut", "unplug") or (
                self.is_dark and verb not in ("poweron", "replug")
            )
            before, lasts = self.seen, self.random.randint(120, 450) if pace is None else pace
            self.seen = self.table.play(f"pace {lasts}ms\n{line}")
            self.pulsed |= {hole for hole, role in self.seen["roles"].items() if role == "check"}
            self.begun |= {move for move in _moves_of(before) if self._is_begun(move, before)}
        return self.seen

    def _note_blind_spots(self, hole, colour=None):
        colour, state = colour or self.pegs[hole], self.seen
        lanes = {model.initial(each) for each in state["finished"]}
        if self.is_dark and hole not in self.pegs:
            self.blind_spots.append(IN_THE_DARK)
        elif hole in self.marked:
            self.blind_spots.append(AT_A_MARKED_HOLE)
        elif colour not in state["pegs"] or colour in state["in_light"] or hole[0] in lanes:
            self.blind_spots.append(WITH_THE_BOX)

    def _is_begun(self, move, state):
        """Whether its peg is truly in a hand or near its target, with at most a victim astray."""
        (source, target, victim), turn = move, state["turn"]
        should = Counter(board_of(state).items())
        for colour, pegs in state["pegs"].items():
            should[f"{model.initial(colour)}H", colour] = pegs.count("H")
        should = Counter({peg: n for peg, n in should.items() if peg[1] not in state["in_light"]})
        stand = Counter((h[:2] if h[1] == "H" else h, c) for h, c in self.pegs.items())
        left, arrived = list((should - stand).elements()), list((stand - should).elements())
        near = [h for h, c in arrived if c == turn and distance(turn, h, target) <= 2]
        victims = [peg for peg in left if peg[0] in (*near, target if victim else None)]
        astray = [peg for peg in arrived if peg[0] not in near]
        return (
            sorted(left) == sorted([(source, turn), *victims[:1]])
            and len(near) <= 1
            and [c for _, c in astray] in ([], [c for _, c in victims])
        )

    # Obeying.

    def next_steps(self):
        """What the lights ask that can be done now. Held pegs are placed before any is lifted."""
        state, held = self.seen, self.held
        roles, wanted = state["roles"], dict(state["wanted"])
        lifts = [hole for hole, role in roles.items() if role == "lift" and hole in self.pegs]
        empty = [h for h, role in roles.items() if role == "place" and h not in self.pegs]
        if steps := [f"place {hole} {wanted[hole]}" for hole in empty if held[wanted[hole]]]:
            return steps
        if lifts:
            return [f"lift {hole}" for hole in lifts]
        # A hole that blinks or pulses in a colour says which peg belongs there.
        shown = {
            hole: colour_of_light(state["glow"][hole])
            for hole, role in roles.items()
            if role in ("fault", "place") or (role == "check" and empty)
        }
        if steps := [f"place {h} {c}" for h, c in shown.items() if h not in self.pegs and held[c]]:
            return steps
        if steps := [f"lift {hole}" for hole, c in shown.items() if self.pegs.get(hole, c) != c]:
            return steps
        in_the_box = Counter(dict.fromkeys(model.ORDER, 4)) - Counter(self.pegs.values())
        fetched = [hole for hole in empty if state["place"] and in_the_box[wanted[hole]]]
        return [f"place {hole} {wanted[hole]}" for hole in fetched]

    def obey(self, most=None, people=1):
        """Until the lights have had nothing to ask for some time, or for `most` steps."""
        for _ in range(most or MOST_STEPS):
            if not (steps := self.next_steps()):
                self.do("wait 2s", "wait 3.5s")
                if not (steps := self.next_steps() or self._return_a_movable_peg()):
                    return
            if people == 1:
                self.do(self.random.choice(steps))
            else:
                self._step_together(steps, people)
            self.steps += 1
        if most is None:
            raise MishapError(ENDLESS_FIX, self._summary())

    def _step_together(self, steps, people):
        """Each takes a step from the same look at the lights, and their hands arrive together."""
        lifts = [f"lift {hole}" for hole in self.pegs if self.seen["roles"].get(hole) == "lift"]
        # A Home may light several holes for one peg, so only one person goes to each.
        steps = list(
            {re.sub(r"H\d", "H", step): step for step in sorted({*steps, *lifts})}.values()
        )
        for number, step in enumerate(self.random.sample(steps, min(len(steps), people))):
            verb, _, *colour = step.split()
            if verb == "lift" or number == 0 or self.held[colour[0]]:
                self.do(step, pace=self.random.choice([0, 10, 40, 90]))
        self.do("wait 200ms")

    def _return_a_movable_peg(self):
        """The board takes it for a player who thinks, so its own hole shows only a hint."""
        game, turn = board_of(self.seen), self.seen["roller"]
        if not self.held[turn] or self.seen["lift"] or self.seen["place"]:
            return []
        holes = [hole for hole, colour in game.items() if colour == turn and hole not in self.pegs]
        at_home = [hole for hole in home_holes(turn) if hole in self.pegs]
        if not holes and len(at_home) < self.seen["pegs"].get(turn, []).count("H"):
            holes = [hole for hole in home_holes(turn) if hole not in self.pegs]
        return [f"place {hole} {turn}" for hole in holes]

    def obey_to_the_end(self, people=1):
        """The fix must end, at what it first showed, and by no move that hands had not begun."""
        self.do("wait 500ms")
        if self.seen["off"]:
            self.do("pop")
        if self.seen["choices"]:
            self.do(*["wait 4s"] * 4)
        if not self.next_steps():
            self.do("wait 2s", "wait 3.5s")
        first, begun = self.seen, set(self.begun)
        self.obey(people=people)
        last = self.seen
        if last["lift"] or last["place"]:
            raise MishapError(ENDLESS_FIX, self._summary())
        for move in _moves_of(first) if len(first["moves"]) > 1 else ():
            is_made = board_of(last) == model.moved(board_of(first), first["turn"], move)
            if is_made and move not in begun:
                raise MishapError(MOVED_BY_THE_LIGHTS, move)
        promised = {hole: first["wanted"][hole] for hole in first["place"] if hole[1] != "H"}
        if not promised.items() <= board_of(last).items() and first["pegs"] and last["pegs"]:
            raise MishapError(CHANGED_GOAL, promised)

    def settle(self, takes_back=False, people=1):
        """End the scene. Without takebacks, one legal move may stand."""
        self.pulsed_earlier, self.pulsed = self.pulsed, set()
        self.obey_to_the_end(people)
        for _ in range(10):
            is_astray = self._game() != (self.board, self.players)
            if not takes_back or not (is_astray or self.seen["takes_back"] == "marks"):
                break
            self.do("takeback" if self.seen["takes_back"] else "undo")
            self.obey_to_the_end()
        made = [] if takes_back else [model.moved(self.board, self.turn, m) for m in self.moves]
        if self._game() not in [(board, self.players) for board in (self.board, *made)]:
            raise MishapError(LOST_GAME, self._summary())
        are_colours_known = self._are_colours_known()
        if set(self.seen["faults"]) - self.marked:
            raise MishapError(BLAMED, self.seen["faults"])
        if are_colours_known:
            self._play_on()

    def _game(self):
        return board_of(self.seen), list(self.seen["pegs"])

    def _are_colours_known(self):
        """A swap must pulse. The grown-ups then put it right, and that must end well too."""
        if not (swapped := self.swapped()):
            return True
        if not self.pulsed.union(self.pulsed_earlier).issuperset(swapped):
            if not self.blind_spots:
                raise MishapError(SWAPPED_PEG, swapped)
            self.apart[self.blind_spots[0]] += 1
            return False
        self.apart[PULSED if self.pulsed.issuperset(swapped) else PULSED_EARLIER] += 1
        homes = {hole: colour for colour in model.ORDER for hole in home_holes(colour)}
        belonging = homes | board_of(self.seen)
        self.do(*(f"lift {h}" for h in swapped), *(f"place {h} {belonging[h]}" for h in swapped))
        self.obey_to_the_end()
        self.check_colours()
        return True

    def _play_on(self):
        """Every peg is where the game has it, and the next move or pop counts."""
        before, board = self.seen, board_of(self.seen)
        counts = {c: len(pegs) for c, pegs in before["pegs"].items() if c not in self.in_light}
        real = {hole: colour for hole, colour in board.items() if colour in counts}
        if Counter(self.pegs.values()) != counts or not real.items() <= self.pegs.items():
            raise MishapError(LOST_GAME, f"the pegs are not the game's: {self._summary()}")
        if before["in_light"] != [colour for colour in self.players if colour in self.in_light]:
            raise MishapError(LOST_GAME, f"{before['in_light']} are in light")
        if moves := _moves_of(before):
            move = self.random.choice(moves)
            self.do(*move_lines(self.random, self.pegs, before["turn"], move), "wait 400ms")
            if board_of(self.do("pop")) != model.moved(board, before["turn"], move):
                raise MishapError(LOST_GAME, f"{move} does not count: {self._summary()}")
        elif before["phase"] != "over" and self.do("wait 1s", "pop")["events"] == before["events"]:
            raise MishapError(LOST_GAME, f"no pop rolls: {self._summary()}")

    def _summary(self):
        keys = ("phase", "pegs", "lift", "place", "faults")
        return {key: self.seen[key] for key in keys} | {"held": dict(self.held)}


def _moves_of(state):
    return [tuple(move.values()) for move in state["moves"]]
