"""Players with no screen: they move by the model's rules, and hold the button when stuck."""

from support import model
from support.hands import board_of, home_holes, move_lines

# What they try, one after the other, while the board will not go on.
HOLDS = ["3.2s", "3.2s", "10.5s", "10.5s", "10.5s", "10.5s"]


class Family:
    in_light = ()

    def __init__(self, table, random, players, rules=model.DEFAULT):
        self.table, self.random, self.players, self.rules = table, random, players, rules
        self.board, self.turn, self.die, self.earlier = {}, None, None, ()
        self.moves_made = self.holds = 0

    @property
    def pegs(self):
        return self.table.stage.pegs.on_board

    @property
    def real_players(self):
        return [colour for colour in self.players if colour not in self.in_light]

    @property
    def real_board(self):
        return {hole: colour for hole, colour in self.board.items() if colour not in self.in_light}

    def pop(self, die):
        """Pop, and if the die does not tumble, say that the pegs are right and pop again."""
        for hold in HOLDS:
            state = self.table.play(f"wait 600ms\npop {die}\nwait 200ms")
            if state["rolling"]:
                return state
            self.holds += 1
            self.table.play(f"wait 600ms\nhold {hold}")
        raise AssertionError(f"the board is stuck: {state}")

    def roll_off(self):
        for index, colour in enumerate(self.players):
            assert self.pop(5 - index)["roller"] == colour
        self.turn = self.players[0]

    def roll(self):
        """Pop for whoever is next, and return the legal moves."""
        self.die = self.random.randint(1, 6)
        return self.moves_for(self.pop(self.die))

    def moves_for(self, state):
        assert (board_of(state), state["roller"], state["die"]) == (self.board, self.turn, self.die)
        return sorted(
            model.moves(self.board, self.turn, self.die, self.rules, self.earlier), key=str
        )

    def choose(self, moves):
        return self.random.choice(moves)

    def make(self, move):
        self.table.play("\n".join(move_lines(self.random, self.pegs, self.turn, move)))

    def watch(self, moves):
        """Wait for a light peg's move, which must be legal, and take any real victim Home."""
        state = self.table.play("wait 3.8s")  # It may first wait for a captured light to run Home.
        move = self.move_shown(state, moves)
        if move[1] in self.pegs:
            self.send_home(move)
        return move

    def move_shown(self, state, moves):
        for move in moves:
            if board_of(state) == model.moved(self.board, self.turn, move):
                return move
        raise AssertionError(f"no legal move leads to {state['pegs']}")

    def way_home(self, move):
        _, target, victim = move
        free = self.random.choice([hole for hole in home_holes(victim) if hole not in self.pegs])
        return [f"lift {target}", f"place {free} {victim}"]

    def send_home(self, move):
        self.table.play("\n".join(self.way_home(move)))

    def take_turn(self):
        move = None
        if moves := self.roll():
            if self.turn in self.in_light:
                move = self.watch(moves)
            else:
                self.make(move := self.choose(moves))
            self.board = model.moved(self.board, self.turn, move)
            self.moves_made += 1
        mover = self.turn
        self.turn, self.earlier = model.next_pop(
            self.board, self.players, mover, (self.die, move), self.rules, self.earlier
        )
        return mover

    def play_to_a_win(self):
        winners = []
        while not winners:
            mover = self.take_turn()
            winners = model.winners(self.board, mover, self.rules)
        for hold in HOLDS:
            state = self.table.play("wait 1s")
            if state["phase"] == "over":
                break
            self.table.play(f"pop\nwait 1s\nhold {hold}")
        assert (state["places"], board_of(state)) == (winners, self.board)
        return state
