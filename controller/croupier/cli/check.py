"""`croupier check`."""

from typing import Annotated

import typer

from croupier.cli.shell import ConfigPath, reported
from croupier.config.devices import inventory_as_config
from croupier.config.reading import load
from croupier.config.table import TableConfig
from croupier.games.placards import limit_lines
from croupier.words import Language, _


def check(
    config_path: ConfigPath,
    language: Annotated[Language | None, typer.Option(case_sensitive=False, help="By default, the table's.")] = None,
) -> None:
    """Validate a table's config, and print the rules in force."""
    with reported():
        config = load(config_path, TableConfig)
        config.shoe.code_table()
        config.mqtt.access()
        with inventory_as_config():
            chips = file.read().counts() if (file := config.inventory_file()) else {}
    typer.echo("\n".join(_placard(config, language or config.table.language, chips)))


def _placard(config: TableConfig, language: Language, chips: dict[int, int]) -> list[str]:
    from croupier.config.slips import likely_slips

    game = config.game()
    placard, review = game.placard(), game.review()
    title = f"{game.spec.title.in_(language)}, table {config.table.id}"
    lines = [
        title,
        "=" * len(title),
        *(rule.in_(language) for rule in limit_lines(game.limits, game.spec) + placard.rules),
    ]
    for table in placard.pay_tables:
        lines += ["", table.title.in_(language)]
        lines += [f"  {row.name.in_(language):<18}{row.odds:>8}" for row in table.rows]
    if chips:
        lines += ["", _("Chips in the inventory").in_(language)]
        lines += [f"  {game.limits.say(value).in_(language):>12} × {count}" for value, count in chips.items()]
    warnings = [_("Warning:") + warning for warning in review.warnings + likely_slips(config)]
    if review.notes or warnings:
        lines += ["", *(note.in_(language) for note in review.notes + warnings)]
    return lines
