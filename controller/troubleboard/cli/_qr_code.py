"""A QR code for a terminal."""

import io
import sys

import click
import segno


def drawn(link: str) -> str:
    """In fixed colours, since a light theme would make a negative that some cameras refuse."""
    code, drawing = segno.make_qr(link, error="L"), io.StringIO()
    if not (sys.stdout.encoding or "").lower().startswith("utf"):
        cells = (
            click.style("##", fg="bright_white", bg="bright_white"),
            click.style("  ", bg="black"),
        )
        return "\n".join("".join(cells[dark] for dark in row) for row in code.matrix_iter())
    code.terminal(drawing, compact=True)
    lines = drawing.getvalue().splitlines()
    return "\n".join(click.style(line, fg="bright_white", bg="black") for line in lines)
