"""Where rolls come from."""

import random


class Dice:
    """Fair, from the operating system; or repeatable, from a seed. A script may load one roll."""

    def __init__(self, seed: int | None = None) -> None:
        self.loaded: int | None = None
        self._is_pop_waiting = False
        self._of_waiting_pop: int | None = None
        self._random = random.SystemRandom() if seed is None else random.Random(seed)

    def __call__(self) -> int:
        if self._of_waiting_pop:
            die, self._of_waiting_pop = self._of_waiting_pop, None
            return die
        loaded, self.loaded = self.loaded, None
        return loaded or self._random.randint(1, 6)

    def follow(self, is_pop_waiting: bool) -> None:
        """A pop that has to wait takes its loaded roll with it, to use or to lose."""
        if not is_pop_waiting:
            self._of_waiting_pop = None
        elif not self._is_pop_waiting:
            self._of_waiting_pop, self.loaded = self.loaded, None
        self._is_pop_waiting = is_pop_waiting
