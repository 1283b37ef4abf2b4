"""The `trouble` command. Each subcommand is a module here, imported only when it is used."""

import errno
import io
import pkgutil
import sys
from importlib import import_module

import click

from troubleboard.errors import may_hold_a_password


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = (module.name for module in pkgutil.iter_modules(__path__))
        return sorted(name.replace("_", "-") for name in modules if name[0] != "_")

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        name = cmd_name.replace("-", "_")
        command: click.Command = getattr(import_module(f"{__name__}.{name}"), name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        has_password = any(map(may_hold_a_password, ctx.args))
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            # click quotes a stray word, and takes one for any argument that it lacks.
            is_about_an_option = isinstance(getattr(error, "param", None), click.Option)
            if has_password and not is_about_an_option:
                raise click.UsageError(
                    "cannot read the options, which are not shown in case one is a password; "
                    "put quotes round each --set 'KEY=VALUE'",
                    error.ctx,
                ) from None
            raise
        except OSError as error:
            if error.errno == errno.ENOSPC and error.filename is None:
                raise click.ClickException("cannot write the output: its disk is full") from None
            raise


def _show_version(context: click.Context, option: click.Parameter, is_wanted: bool) -> None:
    if is_wanted:
        from troubleboard.build import this_build

        build = this_build()
        click.echo(f"{context.info_name}, version {build.partition('+')[0]}\nbuild {build}")
        context.exit()


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version and the build, and exit.",
)
def main() -> None:
    """Run a smart board of Trouble, or simulate one. Start with: trouble sim"""
    # Windows writes to a file or a pipe in a code page, which may lack a letter of a name.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
