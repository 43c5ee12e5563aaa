"""The `corruption-bot` command."""

import asyncio
import errno
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Annotated

import typer

from bot.advice import load_settings, missing_extra
from bot.logs import redact, start_logging
from bot.rules import SYSTEMS
from bot.runner import run_bot, until_signal
from bot.settings import Settings
from bot.store.problem import Problem

# Typer's own tracebacks can show local variables, the token among them.
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@contextmanager
def _explained(secrets: list[str]) -> Iterator[None]:
    try:
        yield
    except Problem as problem:
        typer.echo(redact(str(problem), secrets), err=True)
        raise typer.Exit(1) from None


@contextmanager
def _configured() -> Iterator[Settings]:
    with _explained([]):
        settings = load_settings()
    start_logging(settings.log_level, settings.secrets)
    with _explained(settings.secrets):
        yield settings


@app.callback(invoke_without_command=True)
def main(
    context: typer.Context,
    show_version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """With no command, run the bot, as set up by the environment or .env."""
    if show_version:
        typer.echo(f"corruption-bot {version('corruption-bot')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        with _configured() as settings:
            asyncio.run(run_bot(settings))


@app.command()
def demo(
    system: Annotated[str, typer.Option(metavar="KEY", help=", ".join(SYSTEMS))] = next(
        iter(SYSTEMS)
    ),
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="By default, any free port.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
) -> None:
    """Play in a browser, on a simulated Discord. It needs no token and keeps nothing."""
    if system.lower() not in SYSTEMS:
        raise typer.BadParameter(f"choose one of {', '.join(SYSTEMS)}", param_hint="--system")
    start_logging("WARNING", [])
    with _explained([]):
        try:
            from bot.demo import run_demo

            asyncio.run(until_signal(run_demo(system.lower(), port, browser, typer.echo)))
        except ModuleNotFoundError:
            raise Problem(missing_extra("The demo", "demo")) from None
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
            raise Problem(f"Port {port} is taken. Choose another, or leave --port out.") from None
