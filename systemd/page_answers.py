"""page_answers.py STATE_FOLDER: succeeds if the board that uses the folder serves its page.

The version that is on trial cannot vouch for itself, so this uses only the standard library.
"""

import json
import sys
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Final

_PATIENCE_SECONDS: Final = 20


def answers(folder: Path) -> bool:
    try:
        address = json.loads((folder / "page.json").read_bytes())
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address["host"], address["host"])
        for path in "/", "/board.json", "/api/access":
            connection = HTTPConnection(host, address["port"], _PATIENCE_SECONDS)
            connection.request("GET", path)
            if connection.getresponse().status != 200:
                return False
    except (OSError, ValueError, KeyError, HTTPException):
        return False
    return True


if __name__ == "__main__":
    sys.exit(not answers(Path(sys.argv[1])))
