"""What the page can do, for a table on the virtual clock."""

from troubleboard.api.report import write_report
from troubleboard.config.keys import parse_settings
from troubleboard.table.commands import Prefer


def send(table, command):
    return table.stage.daemon.submit(command)


def prefer(table, words):
    send(table, Prefer(parse_settings(words)))


def report_of(table):
    daemon = table.stage.daemon
    return write_report(daemon.recorder.recording(daemon.now), daemon.table.view)
