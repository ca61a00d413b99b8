"""`croupier check`."""

from typing import Annotated

import typer

from croupier.cli.shell import ConfigPath, reported
from croupier.config import fingerprints
from croupier.config.archive import Server
from croupier.config.devices import inventory_as_config
from croupier.config.pit import PitConfig
from croupier.config.reading import load, model_for
from croupier.config.table import TableConfig
from croupier.games.placards import limit_lines
from croupier.words import Language, Words, _
from croupier_drivers.inventory.chip_index import ChipIndex
from croupier_drivers.inventory.loading import uid_text


def check(
    config_path: ConfigPath,
    language: Annotated[Language | None, typer.Option(case_sensitive=False, help="By default, the table's.")] = None,
) -> None:
    """Validate the config of a table, a pit or a floor. For a table, print the rules in force."""
    from croupier.config.floor import FloorConfig
    from croupier.floor.configs import Drafter

    with reported():
        match load(config_path, model_for(config_path, TableConfig, PitConfig, FloorConfig)):
            case TableConfig() as table:
                said = _check_table(table, language or table.table.language)
            case PitConfig() as pit:
                said = _check_pit(pit).in_(language or "en")
            case FloorConfig() as floor:
                Drafter(floor, config_path).check()
                said = _("The floor's list is sound. Its certificates were not tried.").in_(language or "en")
    typer.echo(said)


def _check_table(config: TableConfig, language: Language) -> str:
    config.shoe.code_table()
    config.mqtt.access()
    with inventory_as_config():
        chips = file.read() if (file := config.inventory_file()) else ChipIndex()
    settings = fingerprints.of_settings(fingerprints.settings_of(config))
    return "\n".join(
        [*_placard(config, language, chips), "", f"software {fingerprints.software()}", f"settings {settings}"]
    )


def _check_pit(config: PitConfig) -> Words:
    from croupier.config.roster import Roster
    from croupier.journal.records import JournalError
    from croupier.pit.alarms.notifications import read_services
    from croupier.pit.archive.engines import require_psycopg

    config.mqtt.access()
    config.pit.tls()
    if isinstance(place := config.pit.place(), Server):
        with reported(JournalError):
            require_psycopg(place)
    if config.pit.roster:
        Roster.read(config.pit.roster)
    if config.pit.notify_file:
        read_services(config.pit.notify_file)
    return _("The pit's config is sound. Its archive and its broker were not tried.")


def _placard(config: TableConfig, language: Language, chips: ChipIndex) -> list[str]:
    from croupier.config.typos import likely_typos

    game = config.game()
    placard, review = game.whole_placard(), game.review()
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
        lines += [f"  {game.limits.say(value).in_(language):>12} × {count}" for value, count in chips.counts().items()]
    typos = likely_typos(config)
    if backwards := chips.backwards():
        typos.append(
            _(
                "UIDs that are backwards in the inventory: {count}, such as {uid}. Those chips would not be known. "
                "Write each UID from E0 on.",
                count=backwards.chips,
                uid=uid_text(backwards.example),
            )
        )
    warnings = [_("Warning:") + warning for warning in review.warnings + typos]
    if review.notes or warnings:
        lines += ["", *(note.in_(language) for note in review.notes + warnings)]
    return lines
