"""Look-ups and reports, against figures worked out by hand."""

import csv
import io
import json

import pytest

from croupier.pit.archive.engines import reading
from croupier.pit.archive.projections.hours import HOUR_MS
from croupier.pit.archive.reads.reports import Payments, Takings
from croupier.pit.reports import queries
from tests.pit.floors import NOON_MS, deal, win, win_and_pay

DAY = {"from_": NOON_MS, "to": NOON_MS + 24 * HOUR_MS}
NOON = NOON_MS // HOUR_MS


@pytest.fixture
def table(floor):
    """Dealer 1 deals two rounds at noon. An hour later "=Relève" deals one, overdraws, and has the next voided."""
    table = floor.table()
    win(table, 1000)
    table.time_ms += 60_000
    win(table, None)
    table.time_ms = NOON_MS + HOUR_MS
    table.answer("dealer", "=Relève", b'{"id": "1", "do": "sign_on"}')
    win(table, 2500, "TS TH 8D TC")
    deal(table, "5S")
    table.send("ruling", "supervisor", remedy="burn", reason="Overdraw")
    table.send("bet", seat=1, spot="main")
    deal(table, "4S 4H 4D 4C")
    for do in ("stand", "back", "reveal"):
        table.send(do)
    table.send("void", "supervisor", reason="Drink spilt")
    table.send("adjust", "supervisor", round=1, seat=1, amount=250, reason="Short paid")
    table.unsent.reverse()  # the order of arrival must not matter
    floor.deliver(table)
    return table


def sheet(floor, name):
    file = io.BytesIO()
    with reading(floor.place) as db:
        queries.write_sheet(db, name, {"from": str(DAY["from_"]), "to": str(DAY["to"])}, file)
    return list(csv.DictReader(io.StringIO(file.getvalue().decode("utf-8-sig"))))


def test_the_result_counts_known_stakes_and_puts_an_adjustment_with_its_round(floor, table):
    assert floor.read(queries.report, **DAY)["hours"] == [
        Takings(NOON, "CAD", 2, True, rounds=2, stakes=2, known=1, staked=1000, house=-1000, adjusted=-250),
        Takings(NOON + 1, "CAD", 2, True, rounds=1, stakes=1, known=1, staked=2500, house=2500),
    ]


def test_mistakes_go_to_whoever_dealt_and_an_adjustment_to_who_dealt_its_round(floor, table):
    dealers = floor.read(queries.report, **DAY)["dealers"]
    assert {each.dealer: (each.rounds, {k: n for k, n in each.counts.items() if n}) for each in dealers} == {
        "Dealer 1": (2, {"round_adjusted": 1}),
        "=Relève": (2, {"unexpected_card": 1, "ruling_made": 1, "back": 1, "action_refused": 1, "round_voided": 1}),
    }


def test_currencies_and_simulated_play_are_never_added_together(floor, table):
    settled = next(each for each in map(json.loads, floor.archived(table)) if each["type"] == "round_settled")
    floor.hear("yen", "event", settled | {"table": "yen", "currency": "JPY", "decimals": 0})
    floor.hear("live", "event", settled | {"table": "live"})
    floor.run(1)
    hours = floor.read(queries.report, from_=NOON_MS, to=NOON_MS + HOUR_MS)["hours"]
    assert [(each.currency, each.simulated, each.rounds) for each in hours] == [
        ("CAD", False, 1),
        ("CAD", True, 2),
        ("JPY", False, 1),
    ]
    assert [row["result"] for row in sheet(floor, "tables")] == ["12.50", "-10.00", "-1000"]


def test_the_dealers_sheet_keeps_each_released_column_in_its_place(floor, table):
    assert list(sheet(floor, "dealers")[0])[:19] == [
        *("dealer", "simulated", "rounds", "unexpected_card", "unreadable_card", "surplus_card", "read_differed"),
        *("action_refused", "back", "move_card", "key_card", "discard", "bet", "play_resumed", "ruling_made"),
        *("round_corrected", "round_voided", "round_adjusted", "other"),
    ]


def test_sheets_keep_names_as_text_and_amounts_as_numbers(floor, table):
    assert [row["dealer"] for row in sheet(floor, "dealers")] == ["'=Relève", "Dealer 1"]
    assert [row["result"] for row in sheet(floor, "hours")] == ["-12.50", "25.00"]
    assert [(row["result"], row["stakes_known"], row["house"]) for row in sheet(floor, "rounds")] == [
        ("settled", "1", "-10.00"),
        ("settled", "0", "0.00"),
        ("settled", "1", "25.00"),
        ("voided", "", ""),
    ]


def test_mispays_and_unchecked_payments_are_totalled_by_dealer_and_table(floor):
    first, second = floor.table(1), floor.table(2)
    for readings in ([2000], [2500], [2700], [1500], []):
        win_and_pay(first, *readings)
    win_and_pay(second)
    for table in (first, second):
        floor.deliver(table)
    report = floor.read(queries.report, **DAY)
    assert report["payments"] == [
        Payments("Dealer 1", "bj-01", "CAD", 2, True, mispaid=3, over=1200, short=500, unchecked=1),
        Payments("Dealer 2", "bj-02", "CAD", 2, True, mispaid=0, over=0, short=0, unchecked=1),
    ]
    assert report["dealers"][0].counts["wrong_pay"] == 3
    assert [(row["over"], row["short"]) for row in sheet(floor, "payments")] == [("12.00", "5.00"), ("0.00", "0.00")]
    told = [each.en for each in floor.read(queries.one_round, table="bj-01", round=2)["told"]]
    assert "ALARM 1: Wrong payment on seat 1: 25.00 was seen for 20.00" in told


@pytest.mark.parametrize(("after_ms", "number"), [(-1, 1), (59_999, 1), (60_000, 2), (HOUR_MS - 1, 2), (10**9, 4)])
def test_a_time_finds_the_round_that_was_in_play(floor, table, after_ms, number):
    answer = floor.read(queries.rounds, table=table.id, at=NOON_MS + after_ms)
    assert answer["rounds"][answer["found"]]["round"] == number


def test_a_round_says_when_some_of_it_is_missing(floor):
    table = floor.table()
    win(table)
    floor.answer = lambda reply: None
    floor.deliver(table, lose=lambda seq: seq in (7, 8))
    assert floor.read(queries.one_round, table=table.id, round=1)["missing"] == 2


@pytest.mark.parametrize(
    ("query", "given", "said"),
    [
        (queries.rounds, {"table": "' OR 1=1 --"}, "no such table"),
        (queries.rounds, {"table": "bj-01", "round": 0}, "no such round"),
        (queries.rounds, {"table": "bj-01", "at": "9" * 30}, "whole number"),
        (queries.one_round, {"table": "bj-01", "round": "²"}, "whole number"),
        (queries.report, {"from_": 5 * HOUR_MS, "to": HOUR_MS}, "ends after it starts"),
        (queries.report, {"from_": 0, "to": NOON_MS}, "a year at most"),
    ],
)
def test_a_bad_query_says_why(floor, table, query, given, said):
    with pytest.raises(queries.QueryError) as refused:
        floor.read(query, **given)
    assert said in refused.value.words.en
