"""read_settings.py FILE SECTION.KEY...: prints each value in lower case, or an empty line.

The installer needs these before troubleboard and its own reader are installed, so this uses only
the standard library. It forgives what that reader does: encodings, capitals and curly quotes.
"""

import json
import sys
import tomllib
from pathlib import Path
from typing import Any, Final

_MARKS: Final = dict.fromkeys(map(ord, "\ufeff\x1a"))
_TYPOGRAPHY: Final = str.maketrans("\u201c\u201d\u201e\u2018\u2019\u00a0", '"""\'\' ')


def read(path: Path) -> dict[str, Any]:
    data = path.read_bytes()
    try:
        text = path.read_text(json.detect_encoding(data))
    except UnicodeDecodeError:
        text = path.read_text("cp1252", errors="replace")
    text = text.translate(_MARKS)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return tomllib.loads(text.translate(_TYPOGRAPHY))


def main(file: str, *keys: str) -> None:
    try:
        sections = read(Path(file))
    except (OSError, tomllib.TOMLDecodeError) as error:
        sys.exit(f"install.sh: cannot read {file} ({error}); mend it, and run this again")
    values = {
        f"{section}.{key}".lower().replace("-", "_"): value
        for section, table in sections.items()
        if isinstance(table, dict)
        for key, value in table.items()
    }
    for key in keys:
        print(*str(values.get(key, "")).lower().split())


if __name__ == "__main__":
    main(*sys.argv[1:])
