"""The result of one of the doctor's checks."""

import re
from typing import Final, Literal, NamedTuple

Status = Literal["ok", "warn", "fail", "skip"]

_BEFORE_REMEDY: Final = re.compile(r"(?:: |; |\. )(?![^()]*\))")


class Verdict(NamedTuple):
    """A warning or a failure always has a remedy."""

    status: Status
    detail: str
    remedy: str = ""


def refused(message: object, status: Status = "fail") -> Verdict:
    """From an error's one line, which has the cause and then the remedy."""
    cause, *remedy = _BEFORE_REMEDY.split(str(message), maxsplit=1)
    return Verdict(status, cause, remedy[0] if remedy else "see docs/troubleshooting.md")


def needing(check: str) -> Verdict:
    return Verdict("skip", f"it needs the {check} check to pass")
