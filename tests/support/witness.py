"""A witness to a game, with an account of its own, who says whether a remark on it is true."""

from collections import Counter
from typing import NamedTuple

from support import model


def steps_to(colour, hole):
    """From Home, so that START is the first."""
    if hole[0] == "T":
        return (int(hole[1:]) - model.START[colour]) % 28 + 1
    return 28 + int(hole[2])


class Witness(NamedTuple):
    players: tuple = ()
    rules: dict = model.DEFAULT
    pops: tuple = ()  # each with its colour, its die, and its move if it has been made
    board: dict = {}  # noqa: RUF012
    board_before: dict = {}  # noqa: RUF012  the last move
    score: tuple = ()  # every winner of the series

    def popped(self, colour, die):
        return self._replace(pops=(*self.pops, (colour, die, None)))

    def moved(self, move):
        colour, die, _ = self.pops[-1]
        board = model.moved(self.board, colour, move)
        score = (*self.score, *model.winners(board, colour, self.rules))
        pops = (*self.pops[:-1], (colour, die, move))
        return self._replace(pops=pops, board=board, board_before=self.board, score=score)

    def winning_numbers(self, colour, earlier=()):
        return {
            die
            for die in range(1, 7)
            for move in model.moves(self.board, colour, die, self.rules, earlier)
            if not model.has_finished(self.board, colour, self.rules)
            and model.winners(model.moved(self.board, colour, move), colour, self.rules)
        }

    def waits(self, colour):
        """Each run of pops with no move, the latest last."""
        marks = "".join("m" if move else "-" for c, _, move in self.pops if c == colour)
        return [len(run) for run in marks.split("m")]

    def saw(self, moment, player, other=None):
        """Whether that was so of the last pop's move. `player` is None if nobody was named."""
        colour, _, move = self.pops[-1] if self.pops else (None, None, None)
        if not move or player not in (None, colour):
            return False
        source, target, victim = move
        in_finish = sum(hole[0] != "T" for hole, c in self.board.items() if c == colour)
        has_entered = source[0] == "T" and target[0] != "T"
        match moment:
            case "captured":
                return bool(victim) and other in (None, victim)
            case "captured.revenge":
                captures = [(c, m[2]) for c, _, m in self.pops[:-1] if m]
                between = [each for each in captures if set(each) == {colour, victim}]
                return other in (None, victim) and between[-1:] == [(victim, colour)]
            case "inFinish":
                return has_entered
            case "inFinish.first":
                return has_entered and in_finish == 1
            case "inFinish.oneToGo":
                return has_entered and in_finish == self.rules["pegs"] - 1
            case "freed":
                return source[1] == "H" and self.waits(colour)[-2] >= 5
            case "lead":
                return self._leads(colour, self.board) and not self._leads(
                    colour, self.board_before
                )
            case "nearMiss":
                (beyond,), _ = model.walk(colour, target, 1)
                return other != colour and self.board.get(beyond) == other
        raise AssertionError(moment)

    def earned(self, award, player):
        moves = [(colour, die, move) for colour, die, move in self.pops if move]
        arrivals = [c for c, _, (source, target, _) in moves if source[0] == "T" != target[0]]
        captors = [colour for colour, _, move in moves if move[2]]
        victims = [move[2] for _, _, move in moves]
        counted = {
            "captures": captors,
            "sixes": [colour for colour, die, _ in self.pops if die == 6],
            "wait": [c for c in self.players for _ in range(max(self.waits(c)))],
            "comebacks": list(filter(None, victims)),
            "distance": [c for c, die, m in moves for _ in range(1 if m[0][1] == "H" else die)],
        }
        if award in counted:
            counts = Counter(counted[award])
            return all(counts[player] > counts[other] for other in {*self.players} - {player})
        return {
            "firstIn": arrivals[:1] == [player],
            "neverCaught": player not in victims,
            "pegIn": player in arrivals,
            "oneCapture": player in captors,
            "stayed": player in self.players,
        }[award]

    def _leads(self, colour, board):
        steps = Counter()
        for hole, owner in board.items():
            steps[owner] += steps_to(owner, hole)
        return all(steps[colour] > steps[other] for other in {*self.players} - {colour})
