"""The pipes from the faked modules, inside the firmware's interpreter, to a FakePico."""

import os

_requests, _answers = (int(fd) for fd in os.getenv("PICO_PIPES").split())
_requests = open(_requests, "wb", 0)  # noqa: PTH123, SIM115 - MicroPython has no pathlib
_answers = open(_answers, "rb", 0)  # noqa: PTH123, SIM115
_unsent = []


def tell(request):
    """It goes with the next request that is sent."""
    _unsent.append(request + "\n")


def send_part(text):
    _unsent.append(text)
    _requests.write("".join(_unsent).encode())
    _unsent.clear()


def send(request):
    send_part(request + "\n")


def ask(request, size):
    send(request)
    answer = _answers.read(size)
    if not answer:
        raise SystemExit
    return answer
