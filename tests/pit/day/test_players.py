"""Ratings, and surveillance's view."""

import json
import random

import pytest
from pydantic_core import to_json

from croupier.demo.simulated_table import SimulatedTable
from croupier.pit.archive.engines import reading
from croupier.pit.day.answers import DayAnswers
from croupier.pit.day.surveillance import Watched
from croupier.pit.reports.queries import QueryError
from tests.pit.day.casino import CALENDAR, DAY, LOSES, WINS, ms
from tests.pit.day.test_report import report_command, rows_of
from tests.pit.floors import journal_of, play


def picked(row, *names):
    return [row[name] for name in names]


def watched(answer, by):
    return {row[by]: row for row in answer["watched"] if row[by] is not None}


def test_a_visit_has_its_time_rounds_bets_wins_and_strategy(casino):
    table = casino.table().at("09:00").play(LOSES, 500)
    table.at("10:00", "seat_player", seat=1, player="0042").play(WINS, 100).play("TS TH 6D TC", 200)
    table.do("bet", seat=1, spot="main", amount=300)
    table.deal("6S 7H 5D KC")
    table.do("double")
    table.deal("9S")
    table.do("reveal", "next")
    table.at("10:45", "seat_player", seat=1, player="=7").at("11:00").play("QS QH 9D QC", None)
    table.at("40:00", "adjust", 15, round=2, seat=1)
    first, second = casino.deliver().ask("ratings")["visits"]
    names = ("player", "minutes", "rounds", "unknown_rounds", "average_bet", "win", "followed", "decisions")
    assert picked(first, *names) == ["0042", 45, 3, 0, 20_000, -51_500, 2, 3]
    assert first["theoretical"] == round(60_000 * 0.005117)
    assert "endless shoe" in first["assumed"][0].en
    assert picked(second, *names, "theoretical", "to_ms") == ["=7", 15, 1, 1, None, 0, 1, 1, None, None]
    assert [each["player"] for each in casino.ask("ratings", visit=second["visit"])["visits"]] == ["=7"]
    rows = rows_of(report_command(casino, "--day", DAY.isoformat(), "--sheet", "visits"))
    assert [picked(row, "player", "edge", "win") for row in rows] == [
        ["'0042", "assumed", "-515.00"],
        ["'=7", "absent", "0.00"],
    ]


def test_a_round_is_rated_to_whoever_sat_there_at_its_first_card(casino):
    table = casino.table().at("10:00", "seat_player", seat=1, player="A")
    for amount, (do, player) in ((500, ("seat_player", "B")), (20, ("unseat_player", "B")), (7, ("seat_player", "B"))):
        table.do("bet", seat=1, spot="main", amount=amount)
        table.deal(LOSES)
        table.do(do, seat=1, player=player)
        table.do("stand", "reveal", "next", "new_shoe")
    table.play(LOSES, 10).do("unseat_player", seat=1)
    table.do("seat_player", seat=1, player="B")
    table.play(LOSES, 30)
    rated = [picked(each, "player", "rounds", "win", "decisions") for each in casino.deliver().ask("ratings")["visits"]]
    assert rated == [["A", 1, 50_000, 1], ["B", 1, 2000, 1], ["B", 1, 1000, 1], ["B", 1, 3000, 1]]


def test_a_player_who_sat_down_in_an_earlier_shift_is_shown_and_exported_but_is_in_one_nightly_file(casino):
    table = casino.table().at("05:00", "seat_player", seat=1, player="1").play(LOSES)
    table.at("05:30", "seat_player", seat=2, player="2").at("13:00", "unseat_player", seat=2)
    table.at("15:00", "seat_player", seat=3, player="3")
    shown = casino.deliver().ask("ratings", shift="2")["visits"]
    assert [picked(each, "player", "began_earlier") for each in shown] == [["1", True], ["3", False]]
    assert [picked(row, "gaming_day", "player") for row in casino.sheet("visits", shift="2")] == [
        *(["2025-06-09", "'1"], ["2025-06-10", "'3"])
    ]
    assert [row["player"] for row in rows_of(report_command(casino, "--day", str(DAY), "--sheet", "visits"))] == ["'3"]


def test_the_export_of_visits_follows_a_search_that_names_no_number(casino):
    table = casino.table().at("10:00")
    for seat, player in enumerate(("aB-17", "Cb-18", "Z-17"), 1):
        table.do("seat_player", seat=seat, player=player)
    first = casino.deliver().ask("ratings")["visits"][0]["visit"]
    assert [row["player"] for row in casino.sheet("visits", like=f"{first}-1-4")] == ["aB-17", "Cb-18"]


def test_each_round_has_the_edge_of_its_own_rules(casino):
    table = casino.table(game="baccarat").at("10:00", "seat_player", seat=2, player="1")
    for commission in ("five_percent", "six_pays_half", "five_percent"):
        table.restart(sensors=False, rules={"commission": commission})
        table.do("bet", seat=2, spot="banker", amount=500)
        table.do("bet", seat=2, spot="tie", amount=100)
        table.deal("9S 5H KD KC")
        table.do("next")
    (visit,) = casino.deliver().ask("ratings")["visits"]
    theoretical = round(500 * (2 * 1.0579 + 1.4581) + 300 * 14.3596)
    assert picked(visit, "average_bet", "theoretical", "assumed", "decisions") == [60_000, theoretical, [], 0]


def test_rules_that_this_release_lacks_give_no_theoretical_win(casino):
    table = casino.table().at("10:00", "seat_player", seat=1, player="1").play(WINS)
    table.of_type("round_started")[0]["rules"]["charlie"] = 5
    (visit,) = casino.deliver().ask("ratings")["visits"]
    assert picked(visit, "rounds", "win", "theoretical", "decisions") == [1, -1000, None, 0]


def test_a_dealer_who_plays_basic_strategy_is_never_faulted(casino):
    """The simulated one decides in the real round, and the pit judges from the cards at its end."""
    table = SimulatedTable(casino.folder, 1, random.Random(3))
    with table.journal:
        table.time_ms = ms("10:00")
        table.open()
        play(table, 60)
        table.name, table.simulated, table.events = table.id, True, list(map(json.loads, journal_of(table)))
    casino.tables.append(table)
    seats = watched(casino.deliver().ask("surveillance", table=table.id), "seat").values()
    bets = [line["bet"] for each in table.events if each["type"] == "round_settled" for line in each["payouts"]]
    assert {"split", "double"} <= set(bets)
    assert sum(each["decisions"] for each in seats) > bets.count("main")
    assert sum(each["decisions"] - each["followed"] for each in seats) == 0


def a_counter(casino):
    """Seven low cards come out, and the bet goes up."""
    table = casino.table(rules={"decks": 2}).at("10:00", "seat_player", seat=1, player="0042")
    table.do("bet", seat=1, spot="main", amount=10)
    table.deal("2S 3H 4D 5C 6S")
    table.do("stand", "reveal")
    table.deal("6H 3D")
    table.do("next")
    return table.play(LOSES, 200).play("JS JH 9C JC", 50)


def test_bets_are_set_against_the_count_only_once_the_shoe_has_ended(casino):
    table = a_counter(casino)
    table.do("cut_card")
    table.at("11:00", "open_table", 0).do("close_table", amount=0)
    live = casino.deliver().ask("surveillance", table="t-1")
    assert [each["count"] for each in watched(live, "shoe")[1]["dealt"].rounds] == [None] * 3
    against = ("counted_rounds", "bet_at_high_count", "bet_at_low_count", "correlation")
    assert [picked(row, *against) for row in live["watched"]] == [[0, None, None, None]] * 3

    table.do("open_table", amount=0)
    table.do("new_shoe")
    table.do("seat_player", seat=1, player="0042")
    table.play(WINS, 500)
    visit = casino.deliver().ask("ratings")["visits"][0]["visit"]
    for ended in (casino.ask("surveillance", table="t-1"), casino.ask("surveillance", visit=visit)):
        shoes = {first: row["dealt"] for first, row in watched(ended, "shoe").items()}
        assert [each["count"] for each in shoes[1].rounds] == pytest.approx([0, 7 * 52 / 97, 4 * 52 / 93])
        assert [each["count"] for each in shoes[4].rounds] == [None]
        player = watched(ended, "player")["0042"]
        assert picked(player, *against) == [3, 12_500, 1000, None]


@pytest.mark.parametrize(("bets", "expected"), [(29, None), (30, pytest.approx(0.5))])
def test_a_correlation_needs_thirty_bets(bets, expected):
    pairs = [(-1, 10), (0, 30), (1, 20)] * 10
    assert Watched(against_count=pairs[:bets]).shown()["correlation"] == expected


def test_a_card_that_was_never_shown_is_in_no_count(casino):
    table = casino.table().at("10:00")
    table.do("bet", seat=1, spot="main", amount=10)
    table.deal("9S 8H 7D 5C")
    table.do("void")
    table.play(WINS).do("new_shoe")
    answer = casino.deliver().ask("surveillance", table="t-1")
    assert watched(answer, "shoe")[1]["dealt"].rounds == [{"round": 2, "count": 0, "bets": {"1": 1000}}]
    assert b"5C" not in to_json(answer)


def test_the_count_stops_where_the_archive_lacks_an_event(casino):
    a_counter(casino).do("new_shoe")
    casino.deliver(lambda event: event.get("card") == "TH")
    shoe = watched(casino.ask("surveillance", table="t-1"), "shoe")[1]
    assert [each["count"] for each in shoe["dealt"].rounds] == [0, None, None]


def test_a_shoe_that_began_in_the_shift_before_is_counted_from_its_start(casino):
    a_counter(casino).at("14:30").play("QS QH 9S QC").do("new_shoe")
    shoe = watched(casino.deliver().ask("surveillance", table="t-1", shift="2"), "shoe")[1]
    assert [each["count"] for each in shoe["dealt"].rounds] == pytest.approx([52 / 89])


@pytest.mark.parametrize(
    "query", [{"day": "2025-02-30"}, {"day": "0001-01-01"}, {"shift": "4"}, {"visit": "1-2"}, {"visit": "-" + "9" * 30}]
)
def test_a_bad_question_is_refused(casino, query):
    with pytest.raises(QueryError):
        casino.ask("ratings", **query)


def test_too_many_rounds_are_rated_without_strategy_and_not_studied(casino):
    a_counter(casino)
    answers, query = DayAnswers(CALENDAR, most_rounds_read=2), {"day": DAY.isoformat(), "table": "t-1"}
    with reading(casino.deliver().place) as db:
        rated = answers.ratings(db, query)
        assert [rated["judged"], *picked(rated["visits"][0], "rounds", "decisions")] == [False, 3, 0]
        with pytest.raises(QueryError):
            answers.surveillance(db, query)


def test_surveillance_takes_in_an_adjustment(casino):
    casino.table().at("10:00").play(LOSES, 50).at("11:00", "adjust", 15, round=1, seat=1)
    assert watched(casino.deliver().ask("surveillance", table="t-1"), "seat")[1]["win"] == 3500


def test_surveillance_has_the_play_on_both_sides_of_a_restore(casino):
    table = casino.table().at("06:00").play(LOSES, 5).at("07:00").back_up()
    table.at("08:00").play(LOSES, 50).at("08:30", "adjust", 3, round=2, seat=1)
    table.at("15:00").restore().at("15:10").do("new_shoe")
    table.do("seat_player", seat=1, player="later")
    table.play(WINS, 20).play(LOSES, 7).at("16:00", "adjust", 1, round=2, seat=1).do("new_shoe")
    casino.deliver()
    for shift, due in (("0", [4, 3800]), ("1", [2, 5200]), ("2", [2, -1400])):
        assert picked(watched(casino.ask("surveillance", table="t-1", shift=shift), "seat")[1], "rounds", "win") == due
    visit = casino.ask("ratings")["visits"][0]["visit"]
    (shoe,) = watched(casino.ask("surveillance", visit=visit), "shoe").values()
    assert [each["count"] for each in shoe["dealt"].rounds] == pytest.approx([0, -3 * 52 / 308])
