"""What the daemon needs from a board. Times are whole milliseconds on a monotonic clock."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, Protocol

from troubleboard.errors import ExplainedError, reason
from troubleboard.lights.frame import Pixel
from troubleboard.referee.faults import LinkCause


class BoardError(ExplainedError):
    """A board cannot be opened, or does not answer."""

    joint = ": "


@contextmanager
def failure_explained(failure: str, remedy: str) -> Iterator[None]:
    """Make a BoardError of whatever a driver raises."""
    try:
        yield
    except BoardError:
        raise
    except Exception as error:
        raise BoardError(f"{failure} ({reason(error)})", remedy) from error


def install_remedy(extra: str) -> str:
    return f"install troubleboard's `{extra}` extra (in a checkout: pip install '.[{extra}]')"


class Scan(NamedTuple):
    """One look at the board, with no wiring map applied.

    `chain` is the sensor chain's raw bytes, or None while the board cannot be reached.
    `presses` has the length of each press that has ended since the last scan, and `held` the
    length so far of the press under way, or None while the button is up. Both are debounced.
    """

    chain: bytes | None
    presses: tuple[int, ...] = ()
    held: int | None = None


class Board(Protocol):
    """Once open, a board neither blocks nor raises: trouble shows as a scan with no chain."""

    @property
    def problem(self) -> BoardError | None:
        """Why there is no chain, once that is known."""

    @property
    def link_cause(self) -> LinkCause:
        """The same in a word, for the voice and the page."""

    def scan(self, now: int) -> Scan: ...

    def show(self, pixels: Sequence[Pixel]) -> None:
        """Light the strip, in wire order, with levels that are already corrected and limited."""

    def resize_strip(self, pixels: int) -> None:
        """Turn the lights off, and take frames of this length, up to `most_pixels`, from now."""

    def close(self) -> None:
        """Turn the lights off, and let go of the hardware."""
