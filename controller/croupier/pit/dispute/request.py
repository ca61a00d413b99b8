"""The pit's page asking for a round's file."""

from croupier.pit.archive.engines.database import Database
from croupier.pit.dispute import from_archive, page
from croupier.pit.reports import queries


def dispute_file(db: Database, query: queries.Query, zone: str) -> bytes:
    journal, number = queries.chosen_round(db, query)
    if (evidence := from_archive.gather(db, journal, number)) is None:
        raise queries.QueryError(queries.NO_ROUND)
    setting = {"language": queries.language_of(query), "timezone": zone}
    return page.draw(evidence.model_copy(update=setting))
