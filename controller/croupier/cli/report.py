"""`croupier report`."""

import io
from typing import Annotated, Literal

import typer

from croupier.cli.shell import ConfigPath, reported
from croupier.config.pit import PitConfig
from croupier.config.reading import load
from croupier.words import Language

SheetName = Literal["day", "shifts", "games", "period", "period_games", "entries", "buy_ins", "visits"]


def report(
    config_path: ConfigPath,
    day: Annotated[str, typer.Option(metavar="YYYY-MM-DD", help="By default, the last gaming day to end.")] = "",
    first: Annotated[
        str, typer.Option("--from", metavar="YYYY-MM-DD", help="The first of several days, or `month` or `year`.")
    ] = "",
    last: Annotated[
        str, typer.Option("--to", metavar="YYYY-MM-DD", help="The last of them. By default, the last to end.")
    ] = "",
    sheet: Annotated[SheetName, typer.Option(case_sensitive=False)] = "day",
    language: Annotated[Language, typer.Option(help="With `fr`, cells are separated by semicolons.")] = "en",
) -> None:
    """Print the report of one gaming day or several as CSV, from a pit's config. The pit may be running."""
    from croupier.journal.records import JournalError
    from croupier.journal.times import now_ms
    from croupier.pit.archive.reads import trays
    from croupier.pit.archive.up_to_date import reading_whole
    from croupier.pit.day.answers import DayAnswers
    from croupier.pit.day.asked_days import Asked
    from croupier.pit.day.calendar import DAY, Calendar
    from croupier.pit.reports.gaps import gaps_last_known
    from croupier.pit.reports.queries import QueryError

    if day and (first or last):
        raise typer.BadParameter("It is for one day. Leave it out, or leave out --from and --to.", param_hint="--day")
    if last and not first:
        raise typer.BadParameter("It ends a period. Give that period's first day with --from.", param_hint="--to")
    with reported(JournalError):
        pit = load(config_path, PitConfig).pit
        calendar = Calendar(pit)
        answers = DayAnswers(calendar, most_rounds_read=1_000_000)
        # With `begun`, a visit is in one day's sheet only, so that nightly files add up.
        query = {
            "from": first,
            "day": day or last or str(calendar.day_at(now_ms()) - DAY),
            "lang": language,
            "begun": "",
        }
        try:
            asked = Asked.read(query, calendar)
        except QueryError as error:
            raise typer.BadParameter(error.words.en, param_hint="--from or --to" if first else "--day") from None
        file = io.BytesIO()  # It is printed only when whole, so a failure leaves no half of a report.
        with reading_whole(pit.place(), now_ms()) as db:
            gaps, heard_ms = asked.gaps_among(gaps_last_known(db)), trays.last_heard_ms(db)
            uncounted = answers.write_sheet(db, sheet, query, file, gaps)
    typer.echo(file.getvalue(), nl=False)
    during = asked.during
    if now_ms() < during.to_ms:
        typer.echo(f"This gaming day does not end until {calendar.local(during.to_ms)}.", err=True)
    elif heard_ms < during.to_ms:
        typer.echo(f"The archive has had nothing since {calendar.local(heard_ms)}. Check that the pit runs.", err=True)
    for gap in gaps:
        typer.echo(f"Play at {gap.table} may be missing: it is {gap.why}. Report again once that is mended.", err=True)
    for table in sorted(uncounted):
        typer.echo(f"The win leaves out some play at {table}: a count or an entry is lacking. See its notes.", err=True)
