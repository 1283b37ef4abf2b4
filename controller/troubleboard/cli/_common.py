"""What several commands share: errors, options and logging."""

import logging
import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Final

import click
import platformdirs

from troubleboard.config.file import (
    FILE_NAME,
    INSTALLER_FILE_NAME,
    may_exist,
    with_file,
    with_owners_words,
    within_the_fuse,
)
from troubleboard.config.keys import as_words, full_key, with_words
from troubleboard.config.settings import Config, SettingError
from troubleboard.config.wiring import with_board_named
from troubleboard.errors import InputError, quoted
from troubleboard.game.events import is_own_player
from troubleboard.rules import HouseRules, parse_rules
from troubleboard.rules.notation import parse_colour

SERVICE_CONFIG_DIR: Final = Path("/etc/troubleboard")
SERVICE_STATE_DIR: Final = Path("/var/lib/troubleboard")

Command = Callable[..., None]


class BadInputError(click.ClickException):
    exit_code = 2


@contextmanager
def explained(*errors: type[Exception]) -> Iterator[None]:
    """Turn errors whose messages are meant for people into one line and an exit status."""
    try:
        yield
    except InputError as error:
        raise BadInputError(str(error)) from None
    except errors as error:
        raise click.ClickException(str(error)) from None


def default_state_dir(simulator: bool = False) -> Path:
    if simulator:
        return platformdirs.user_state_path("troubleboard", appauthor=False) / "sim"
    if SERVICE_STATE_DIR.is_dir():
        return SERVICE_STATE_DIR
    return platformdirs.user_state_path("troubleboard", appauthor=False)


def pair_command(folder: Path) -> str:
    """What to type, for `pair` to reach the board that has this state folder."""
    usual = {default_state_dir(simulator=False): [], default_state_dir(simulator=True): ["--sim"]}
    where = usual.get(folder.absolute(), ["--state-dir", str(folder.absolute())])
    return shlex.join(["trouble", "pair", *where])


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (count != 1)}"


def log_to_stderr(level: int = logging.INFO) -> None:
    logging.basicConfig(stream=sys.stderr, format="%(message)s", level=logging.WARNING)
    logging.getLogger("troubleboard").setLevel(level)


def default_config_file() -> Path | None:
    """The file that the commands for a real board read when they are given no `--config`."""
    users = platformdirs.user_config_path("troubleboard", appauthor=False)
    places = (
        SERVICE_CONFIG_DIR / FILE_NAME,
        SERVICE_CONFIG_DIR / INSTALLER_FILE_NAME,
        users / FILE_NAME,
    )
    return next(filter(may_exist, places), None)


def configured(
    settings: Sequence[str], rules: HouseRules | None, file: Path | None = None, **options: Any
) -> Config:
    """All that `layered` gives, in one."""
    return with_words(*layered(settings, rules, file, **options))


def layered(
    settings: Sequence[str],
    rules: HouseRules | None,
    config_file: Path | None = None,
    *,
    computers: Sequence[str] = (),
    base: Config | None = None,
    **web: object,
) -> tuple[Config, dict[str, str]]:
    """`base`, under the file if one is named, under the options. Raises InputError.

    The options that bear on play are kept apart, since they also outrank what the store remembers.
    """
    words = {f"web.{key}": str(value) for key, value in web.items() if value is not None}
    words |= {f"rules.{k}": word for k, word in rules.as_words().items()} if rules else {}
    for computer in computers:
        colour, level = _pair(computer, "--computer needs COLOUR=LEVEL, such as blue=strong")
        words[f"computers.{parse_colour(colour)}"] = level
    words |= dict(_pair(setting, "--set needs KEY=VALUE") for setting in settings)
    # The name goes first, since the file's other keys apply on top of it.
    wiring_name = words.pop("wiring.name", words.pop("name", ""))
    config = with_board_named(base or Config(), wiring_name)
    if config_file is not None:
        config = with_file(config, config_file, is_wiring_named=bool(wiring_name))
    in_the_file = as_words(config.for_the_table)
    config = within_the_fuse(with_owners_words(config, words))
    config.board.check()
    if config_file and any(map(is_own_player, config.seating.computers.values())):
        sys.path.append(str(config_file.absolute().parent))
    keys, in_all = in_the_file.keys() & set(map(full_key, words)), as_words(config)
    typed = {key: in_all[key] for key in sorted(keys)}
    return with_words(config, {key: in_the_file[key] for key in keys}), typed


def _pair(text: str, needs: str) -> tuple[str, str]:
    key, equals, word = text.partition("=")
    if not equals:
        raise SettingError(f"{needs}, not {quoted(text)}")
    return key.strip().lower(), word.strip()


def _read_rules(context: click.Context, option: click.Parameter, text: str | None) -> object:
    with explained():
        return None if text is None else parse_rules(text)


rules_option = click.option(
    "--rules",
    metavar="RULES",
    callback=_read_rules,
    help="House rules: `classic`, `quick`, or options such as 'tries=3 enter_on=1,6'.",
)
state_dir_option = click.option(
    "--state-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder that keeps the games.",
)
set_option = click.option(
    "--set", "settings", metavar="KEY=VALUE", multiple=True, help="Change one setting."
)
config_option = click.option(
    "--config",
    "config_file",
    metavar="FILE",
    type=click.Path(readable=False, path_type=Path),
    help="The configuration file.",
)
computer_option = click.option(
    "--computer",
    "computers",
    metavar="COLOUR=LEVEL",
    multiple=True,
    help="Let the computer play a colour: easy, normal, strong or your own module:function.",
)


def web_options(command: Command) -> Command:
    host = click.option("--host", help="The page's address.  [default: 127.0.0.1]")
    port = click.option(
        "--port", type=click.IntRange(0, 65535), help="0 takes any free one.  [default: 8765]"
    )
    return host(port(command))
