"""What every subcommand shares: its config argument, its errors, its log and its signals."""

import logging
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Final

import typer

from croupier.config.reading import ConfigError

ConfigPath = Annotated[Path, typer.Argument(metavar="CONFIG", help="A TOML file.", readable=False, show_default=False)]

FAILED: Final = 1
BAD_INPUT: Final = 2


@contextmanager
def reported(*failures: type[Exception]) -> Iterator[None]:
    """Prints the message of a bad config, or of one of these failures, and exits with no traceback."""
    expected: tuple[type[Exception], ...] = (ConfigError, *failures)
    try:
        yield
    except expected as error:
        typer.echo(str(error), err=True)
        raise typer.Exit(BAD_INPUT if isinstance(error, ConfigError) else FAILED) from None


def start_log(level: int = logging.INFO) -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("croupier").setLevel(level)


def stop_on_signals(stop: Callable[[], object]) -> None:
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: stop())
