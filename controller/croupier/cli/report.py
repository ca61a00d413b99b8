"""`croupier report`."""

import io
from typing import Annotated, Literal

import typer

from croupier.cli.shell import ConfigPath, reported
from croupier.config.pit import PitConfig
from croupier.config.reading import load
from croupier.words import Language

SheetName = Literal["day", "shifts", "games", "entries", "visits"]


def report(
    config_path: ConfigPath,
    day: Annotated[str, typer.Option(metavar="YYYY-MM-DD", help="By default, the last gaming day to end.")] = "",
    sheet: Annotated[SheetName, typer.Option(case_sensitive=False)] = "day",
    language: Annotated[Language, typer.Option(help="Of the spreadsheet: `fr` parts a CSV's cells with `;`.")] = "en",
) -> None:
    """Print a gaming day's report as CSV, from a pit's config. The pit may be running."""
    from croupier.journal.records import JournalError
    from croupier.journal.times import now_ms
    from croupier.pit.archive import trays
    from croupier.pit.archive.whole import reading_whole
    from croupier.pit.day.answers import DayAnswers, gaps_in
    from croupier.pit.day.calendar import DAY, Calendar
    from croupier.pit.gaps import gaps_last_known
    from croupier.pit.queries import QueryError

    with reported(JournalError):
        pit = load(config_path, PitConfig).pit
        calendar = Calendar(pit)
        answers = DayAnswers(calendar, most_rounds_read=1_000_000)
        query = {"day": day or (calendar.day_at(now_ms()) - DAY).isoformat(), "lang": language}
        try:
            during = answers.during(query)
        except QueryError as error:
            raise typer.BadParameter(error.words.en, param_hint="--day") from None
        file = io.BytesIO()  # so that a failure leaves no half of a report
        with reading_whole(pit.place(), now_ms()) as db:
            gaps, heard_ms = gaps_in(during, gaps_last_known(db)), trays.last_heard_ms(db)
            answers.write_sheet(db, sheet, query, file, gaps)
    typer.echo(file.getvalue(), nl=False)
    if now_ms() < during.to_ms:
        typer.echo(f"This gaming day does not end until {calendar.local(during.to_ms)}.", err=True)
    elif heard_ms < during.to_ms:
        typer.echo(f"The archive has had nothing since {calendar.local(heard_ms)}. Check that the pit runs.", err=True)
    for gap in gaps:
        typer.echo(f"Play at {gap.table} may be missing: it is {gap.why}. Report again once that is mended.", err=True)
