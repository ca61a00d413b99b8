"""The pilot's report: how often each table asked, held or was corrected, for how long, and whose doing it was."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Final, Literal

from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.projections.trays import really_happened
from croupier.pit.archive.reads.past_alarms import end_of_alarm
from croupier.pit.archive.reads.reports import Period, takings

# Whatever else holds play is a card or a key out of turn, and so the dealer's.
OF_DEVICES: Final = ("unreadable_card", "interrupted", "round_inconsistent", "shoe_disagrees")

_Cause = Literal["dealer", "device", "needless"]

_OF_A_KIND: Final = f"""(SELECT * FROM stoppages INDEXED BY stoppages_by_time
    WHERE kind = '{{kind}}' AND at_ms >= :from_ms AND at_ms < :to_ms AND record <= :record
    AND {really_happened("stoppages")}) AS began
    JOIN streams ON streams.id = began.stream AND table_id = coalesce(:table, table_id)"""
_IN_ITS_ROUND: Final = """stoppages INDEXED BY stoppages_by_round
    WHERE stream = began.stream AND round = began.round AND record <= :record"""
_ROUND_ENDED: Final = "(SELECT ended_ms FROM rounds WHERE stream = began.stream AND round = began.round)"
_HOLDS: Final = f"""SELECT table_id, simulated, code, at_ms,
        (SELECT at_ms FROM stoppages WHERE record = {end_of_alarm("began")})
    FROM {_OF_A_KIND.format(kind="raised")} WHERE holds = 1"""
_QUESTIONS: Final = f"""SELECT table_id, simulated, answer.changed, began.at_ms, coalesce(answer.at_ms, {_ROUND_ENDED})
    FROM {_OF_A_KIND.format(kind="asked")} LEFT JOIN stoppages AS answer ON answer.record = (
        SELECT record FROM {_IN_ITS_ROUND} AND kind = 'answered' AND seq > began.seq AND at_ms >= began.at_ms
        ORDER BY at_ms, seq LIMIT 1)"""
_CORRECTED: Final = f"""SELECT table_id, simulated, max((SELECT count(*) FROM {_IN_ITS_ROUND}
        AND kind = 'raised' AND code IN {OF_DEVICES} AND seq < began.seq))
    FROM {_OF_A_KIND.format(kind="corrected")} GROUP BY table_id, simulated, began.stream, began.round"""


@dataclass(slots=True)
class Stoppages:
    """How often one table stopped, and for how long.

    A question is `needless` if its answer was that the record was right.
    """

    table: str
    simulated: bool
    rounds: int = 0  # Only settled rounds are counted.
    asked: int = 0
    asked_needless: int = 0
    held_dealer: int = 0
    held_device: int = 0
    corrected_dealer: int = 0  # This counts rounds, however many steps each took.
    corrected_device: int = 0
    dealer_ms: int = 0  # Play stood still for this long. Time is counted once, under what stopped play first.
    device_ms: int = 0
    needless_ms: int = 0
    unended: int = 0  # The archive lacks the end of this many holds and questions, so their time is left out.


def stoppages(db: Database, period: Period) -> list[Stoppages]:
    found: dict[tuple[str, int], Stoppages] = {}
    spans: defaultdict[tuple[str, int], list[tuple[int, int | None, _Cause]]] = defaultdict(list)

    def of(table: str, simulated: int) -> Stoppages:
        return found.setdefault((table, simulated), Stoppages(table, bool(simulated)))

    for played in takings(db, period, "table"):
        of(str(played.key), played.simulated).rounds += played.rounds
    for table, simulated, code, began_ms, ended_ms in db.scan(_HOLDS, period.values()):
        of(table, simulated).held_device += code in OF_DEVICES
        of(table, simulated).held_dealer += code not in OF_DEVICES
        spans[table, simulated].append((began_ms, ended_ms, "device" if code in OF_DEVICES else "dealer"))
    for table, simulated, changed, began_ms, ended_ms in db.scan(_QUESTIONS, period.values()):
        of(table, simulated).asked += 1
        of(table, simulated).asked_needless += changed == 0
        spans[table, simulated].append((began_ms, ended_ms, "needless" if changed == 0 else "dealer"))
    for table, simulated, devices_faults in db.scan(_CORRECTED, period.values()):
        of(table, simulated).corrected_device += devices_faults > 0
        of(table, simulated).corrected_dealer += devices_faults == 0
    for key, each in spans.items():
        _add_time(found[key], each)
    return [found[key] for key in sorted(found)]


def _add_time(to: Stoppages, spans: list[tuple[int, int | None, _Cause]]) -> None:
    stood: dict[_Cause, int] = {"dealer": 0, "device": 0, "needless": 0}
    counted_to_ms = 0
    for began_ms, ended_ms, cause in sorted(spans, key=lambda span: span[0]):
        if ended_ms is None:
            to.unended += 1
        else:
            stood[cause] += max(0, ended_ms - max(began_ms, counted_to_ms))
            counted_to_ms = max(counted_to_ms, ended_ms)
    to.dealer_ms, to.device_ms, to.needless_ms = stood.values()
