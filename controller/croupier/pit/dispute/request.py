"""The pit's page asking for a round's file."""

from contextlib import suppress

from croupier.pit.archive.engines.database import Database
from croupier.pit.dispute import from_archive, page
from croupier.pit.dispute.evidence import known_zone
from croupier.pit.reports import queries


def dispute_file(db: Database, query: queries.Query, zone: str | None) -> bytes:
    """`zone` is the casino's. With none, times are in the browser's."""
    journal, number = queries.chosen_round(db, query)
    if (evidence := from_archive.gather(db, journal, number)) is None:
        raise queries.QueryError(queries.NO_ROUND)
    setting = {"language": "fr" if query.get("lang") == "fr" else "en"}
    with suppress(ValueError):  # a browser may know a zone that this machine does not, and the page names its zone
        setting["timezone"] = known_zone(zone or query.get("timezone", ""))
    return page.draw(evidence.model_copy(update=setting))
