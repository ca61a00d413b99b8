"""Several days at once, and days that an accountant has closed. Figures are worked out by hand, in major units."""

from datetime import timedelta

import pytest

from croupier.journal.times import now_ms
from croupier.pit.archive.engines import reading
from croupier.pit.day import report
from croupier.pit.day.answers import DayAnswers
from croupier.pit.day.count_room import CountedDrop
from croupier.pit.reports.queries import QueryError
from tests.pit.day.casino import CALENDAR, DAY, LOSES, WINS
from tests.pit.day.test_report import major, report_command, rows_of

NEXT, THIRD = (str(DAY + timedelta(days)) for days in (1, 2))


def picked(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


@pytest.fixture
def three_days(casino):
    """Each day t-1 takes 100 in cash and wins 10, 20 and then 30. It is 5 short on the second night."""
    table, tray = casino.table(), 1000
    table.do("sign_on")
    for day in range(3):
        tray -= 5 * (day == 2)
        table.at(f"{24 * day + 7}:00", "open_table", tray).do("seat_player", seat=1, player="007")
        table.at(f"{24 * day + 8}:00", "buy_in", 100, seat=1).play(LOSES, 10 * day + 10).do("new_shoe")
        tray += 10 * day - 90
        table.at(f"{24 * day + 13}:00", "close_table", tray)
    casino.table("t-2", "stud").at("39:00", "open_table", 500).at("40:00", "buy_in", 50).at("45:00", "close_table", 448)
    return casino.deliver()


@pytest.mark.parametrize("days_at_once", [100, 2])
def test_the_command_gives_each_sheet_over_a_range(three_days, monkeypatch, days_at_once):
    monkeypatch.setattr(report, "_MOST_DAYS", days_at_once)
    monkeypatch.setattr(report, "_MOST_WORKED_OUT", days_at_once)

    def sheet(name, first=str(DAY)):
        return rows_of(report_command(three_days, "--from", first, "--to", THIRD, "--sheet", name))

    assert picked(sheet("day"), "gaming_day", "table", "win", "while_closed") == [
        *((str(DAY), "t-1", "10.00", "0.00"), (NEXT, "t-1", "20.00", "0.00")),
        *((NEXT, "t-2", "-2.00", "0.00"), (THIRD, "t-1", "30.00", "-5.00")),
    ]
    names = ("from", "to", "table", "opening", "closing", "drop", "win", "hold_percent", "variance", "while_closed")
    assert picked(sheet("period"), *names) == [
        (str(DAY), THIRD, "t-1", "1000.00", "755.00", "300.00", "60.00", "20.0", "0.00", "-5.00"),
        (str(DAY), THIRD, "t-2", "500.00", "448.00", "50.00", "-2.00", "-4.0", "-2.00", "0.00"),
    ]
    assert picked(sheet("period_games"), "game", "table", "win") == [("blackjack", "", "60.00"), ("stud", "", "-2.00")]
    assert picked(sheet("period", "month"), "from", "win") == [("2025-06-01", "60.00"), ("2025-06-01", "-2.00")]
    assert picked(sheet("games", NEXT), "game", "drop") == [
        ("blackjack", "100.00"),
        ("stud", "50.00"),
        ("blackjack", "100.00"),
    ]
    assert sorted(picked(sheet("buy_ins", NEXT), "gaming_day", "table", "player", "amount")) == [
        *((NEXT, "t-1", "'007", "100.00"), (NEXT, "t-2", "", "50.00"), (THIRD, "t-1", "'007", "100.00"))
    ]
    assert (len(sheet("entries")), len(sheet("shifts")), len(sheet("visits"))) == (8, 4, 3)


def test_the_page_gets_a_year_to_date_by_table_game_and_day(three_days):
    answer = three_days.ask("day", day=NEXT, **{"from": "year"})
    assert str(answer["from"]) == "2025-01-01"
    assert picked(answer["lines"], "table", "win") == [("t-1", 3000), ("t-2", -200)]
    assert picked(answer["totals"], "game", "drop", "win") == [
        ("", 25_000, 2800),
        ("blackjack", 20_000, 3000),
        ("stud", 5000, -200),
    ]
    assert picked(answer["days"], "win") == [(1000,), (1800,)]
    assert picked(three_days.ask("day", day=NEXT, shift="2", **{"from": "month"})["lines"], "table") == [("t-2",)]


@pytest.mark.parametrize(
    ("options", "told"),
    [
        (("--from", THIRD, "--to", NEXT), "on or after its first day"),
        (("--from", "1999-01-01", "--to", NEXT), "ten years at most"),
        (("--from", "June"), "such as 2027-01-31"),
        (("--to", NEXT), "with --from"),
        (("--from", NEXT, "--day", NEXT), "for one day"),
    ],
)
def test_a_bad_range_is_refused_with_its_remedy(casino, options, told):
    refused = report_command(casino, *options)
    assert (refused.exit_code, told in " ".join(refused.stderr.replace("│", "").split())) == (2, True)


@pytest.mark.parametrize("sheet", ["day", "shifts", "games", "period", "period_games", "entries", "buy_ins"])
def test_a_shifts_export_holds_that_shift_alone(three_days, sheet):
    rows = three_days.sheet(sheet, day=NEXT, shift="2")
    assert {(row["shift"], row["game"]) for row in rows} == {("2", "stud")}


def close(casino, day=str(DAY), seen=None):
    with reading(casino.place) as db:
        closing = DayAnswers(CALENDAR).closing(db, {"day": day, "seen": seen or casino.ask("day", day=day)["digest"]})
    assert closing.enter(casino.archive, "accountant/Ann")
    casino.archive.commit()
    return closing


def test_a_closed_days_figures_never_change_and_a_correction_is_dated_beside_them(casino):
    table = casino.table().at("07:00", "open_table", 1000).at("08:00", "buy_in", 100).at("08:10", "fill", 50, slip="A")
    table.play(LOSES).at("13:00", "close_table", 1410)
    before = casino.deliver().report().by_shift
    close(casino)
    assert [major(each, "win", "drop", "unexplained") for each in casino.report().by_shift] == [[460, 100, 450]]
    assert [(each.of, each.first, each.notes) for each in casino.report().by_shift] == [
        (before[0].of, before[0].first, set())
    ]

    table.at("60:00", "amend_entry", 500, entry=3)
    drop = CountedDrop(table="t-1", stream=table.stream, first_count=1, last_count=4, amount=9000)
    assert drop.enter(casino.archive, "accountant/Ann")
    casino.table("t-2").at("09:00").play(WINS)
    casino.deliver()
    names = ("table", "win", "corrected_win", "drop", "corrected_drop", "corrected_uncounted_cards", "day_closed_by")
    for rows in (casino.sheet("day"), casino.sheet("period")):
        assert picked(rows, *names) == [
            ("t-1", "460.00", "-460.00", "100.00", "-10.00", "0.00", "accountant/Ann"),
            ("t-2", "", "0.00", "", "0.00", "-10.00", "accountant/Ann"),
        ]
        assert all(row["corrected"] >= row["day_closed"] and row["notes"] == "corrected" for row in rows)
    (headline,) = (each for each in casino.ask("day", **{"from": "month"})["totals"] if not each["game"])
    assert picked([headline, headline["as_corrected"]], "drop", "win", "hold") == [(10_000, 46_000, 4.6), (9000, 0, 0)]
    assert "intact" in casino.verify()


def test_a_count_that_comes_after_the_closing_is_a_correction_and_can_take_its_drop(casino):
    table = casino.table().at("07:00", "open_table", 1000).at("08:00", "buy_in", 100).play(LOSES)
    close(casino.deliver())
    table.at("13:00", "close_table", 905)
    line = casino.deliver().ask("day", shift="1")["lines"][0]
    names = ("drop", "win", "corrected_drop", "corrected_win", "corrected_unexplained", "corrected_uncounted_cards")
    assert picked([line], *names) == [(10_000, 0, 0, 500, -500, -1000)]
    assert (line["last"], line["now"]["last"]["entry"], casino.ask("day")["incomplete"]) == (None, 3, [])


def test_a_day_is_closed_once_after_its_end_and_only_as_it_was_seen(casino):
    table = casino.table().at("07:00", "open_table", 1000)
    seen = casino.deliver().ask("day")["digest"]
    table.at("08:00", "close_table", 900)
    with pytest.raises(QueryError) as changed:
        close(casino.deliver(), seen=seen)
    with pytest.raises(QueryError) as early:
        close(casino, str(CALENDAR.day_at(now_ms())))
    assert not close(casino).enter(casino.archive, "accountant/Bob")
    with pytest.raises(QueryError) as again:
        close(casino)
    told = [each.value.words.en for each in (changed, early, again)]
    assert all(map(str.__contains__, told, ("have changed", "has not ended", "closed already")))
    assert picked(casino.ask("day")["closed"], "signed_by") == [("accountant/Ann",)]
