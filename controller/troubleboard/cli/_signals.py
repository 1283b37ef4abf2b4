import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def interrupted_by_signals() -> Iterator[None]:
    """A dropped ssh link must still turn the lights off and start the service again."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]

    def interrupt(number: int, frame: object) -> None:
        if number != signal.SIGTERM:
            signal.signal(number, signal.SIG_IGN)  # The shell and the kernel each send a hang-up.
        raise KeyboardInterrupt

    with ExitStack() as undo:
        for number in numbers:
            undo.callback(signal.signal, number, signal.signal(number, interrupt))
        yield
