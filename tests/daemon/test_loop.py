import subprocess
import sys

import pytest

SIGNALLED = """
import signal
import time
from troubleboard.daemon.loop import Mailbox

signal.signal(signal.SIGALRM, lambda *_: sum(range(3000)))
signal.setitimer(signal.ITIMER_REAL, 0.0003, 0.0003)
mailbox = Mailbox()
for _ in range(1000):
    mailbox.serve(time.monotonic() + 0.0002)
signal.setitimer(signal.ITIMER_REAL, 0)
"""


@pytest.mark.posix
def test_a_signal_at_the_end_of_a_wait_does_not_freeze_the_loop():
    assert subprocess.run([sys.executable, "-c", SIGNALLED], timeout=20).returncode == 0
