"""`trouble doctor`: the checks that need nobody at the board, and the verdict that each gives."""

from typing import Literal, NamedTuple

from troubleboard.errors import ExplainedError

Status = Literal["ok", "warn", "fail", "skip"]


class Verdict(NamedTuple):
    """The result of one check. A warning or a failure always has a remedy."""

    status: Status
    detail: str
    remedy: str = ""


def refused(error: ExplainedError, status: Status = "fail") -> Verdict:
    return Verdict(status, error.cause, error.remedy or "mend that")


def needing(check: str) -> Verdict:
    return Verdict("skip", f"it needs the {check} check to pass")
