"""`croupier simulate`."""

import os
import secrets
import signal
import time
from typing import TYPE_CHECKING, Annotated

import typer

from croupier.cli.shell import ConfigPath, reported
from croupier.config.reading import load
from croupier.config.table import TableConfig
from croupier.games.game import AnyGame

if TYPE_CHECKING:
    from croupier.simulator.tally import Tally


def simulate(
    config_path: ConfigPath,
    rounds: Annotated[int, typer.Option(min=1, max=10**12, help="How many to play.")] = 100_000,
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same figures.")] = None,
    seats: Annotated[int | None, typer.Option(min=1, help="Seats in play. By default, all of the table's.")] = None,
    workers: Annotated[int | None, typer.Option(min=1, max=256, help="Processes. By default, one a core.")] = None,
) -> None:
    """Play sound strategy through the real table code, and report each bet's house edge."""
    from rich.console import Console
    from rich.progress import Progress

    from croupier.daemon.wiring import setup_of
    from croupier.simulator import batches

    with reported():
        config = load(config_path, TableConfig)
    if seats and seats > config.table.seats:
        raise typer.BadParameter(f"this table has {config.table.seats} seats. Ask for no more.", param_hint="--seats")
    seats, seed = seats or config.table.seats, secrets.randbelow(10**6) if seed is None else seed
    # SIGTERM then acts as Ctrl-C does, which stops the workers too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    console, began_s = Console(stderr=True), time.monotonic()
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Playing", total=rounds)
        tally = batches.simulate(
            setup_of(config, simulated=True),
            rounds=rounds,
            seats=seats,
            seed=seed,
            workers=workers or os.cpu_count() or 1,
            progress=lambda done: bar.update(task, completed=done),
        )
    game = config.game()
    title = f"{game.spec.title.en}, table {config.table.id}"
    typer.echo(f"{title}: {rounds:,} rounds, {seats} seat{'s' * (seats > 1)}, seed {seed}")
    typer.echo("\n".join(_report(tally, game)))
    typer.echo(f"Played {rounds / (time.monotonic() - began_s):,.0f} rounds a second.", err=True)


def _report(tally: "Tally", game: AnyGame) -> list[str]:
    lines = [game.strategy, "", "House edge, on the first stake, with its 95% confidence interval"]
    for bet in (bet for bet in game.spec.spot if bet in tally.bets):
        edge, margin = tally.bets[bet].edge * 100, tally.bets[bet].margin
        interval = "too few rounds for an interval"
        if margin is not None:
            interval = f"± {margin * 100:.3f}%  ({edge - margin * 100:.3f}% to {edge + margin * 100:.3f}%)"
        lines.append(f"  {bet:<16}{edge:8.3f}% {interval}")
    lines += [f"  {bet:<16}unknown, since only the dealer knows what wins it" for bet in game.spec.keyed_spots]
    lines += ["", "Players' final hands"]
    hands = tally.hands.total()
    lines += [f"  {kind:<16}{count / hands:9.4%} {count:>14,}" for kind, count in tally.hands.most_common()]
    return [
        *lines,
        "",
        f"Dealer's keys per round: {tally.keys / tally.rounds:.2f}, not counting stakes",
        f"With every stake that no reader counts, on a keypad: {(tally.keys + tally.stake_keys) / tally.rounds:.2f}",
    ]
