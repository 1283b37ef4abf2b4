"""A table on which one sensor can flicker by itself, whatever the hands are doing."""

from troubleboard.sim.script.replay import Replay


class FlickeringTable(Replay):
    flickering = None

    def flicker(self, hole, random):
        """From now on it flips every 0.15 to 1.5 s: evenly, or else at random."""
        period = random.randint(150, 1500)
        self._pause = random.choice([lambda: period, lambda: random.randint(150, 1500)])
        self.flickering, self._flips_at = hole, self.stage.now
        self._reads_full = hole in self.stage.pegs.on_board

    def advance(self, time):
        end = self.stage.now + time
        while self.flickering and self._flips_at <= end:
            super().advance(self._flips_at - self.stage.now)
            self._reads_full = not self._reads_full
            self.stage.board.stick(self.flickering, self._reads_full)
            self._flips_at += self._pause()
        super().advance(end - self.stage.now)
