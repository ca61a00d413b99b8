"""A table's line of counts, across closes, computers and restores. Figures are worked out by hand, in major units."""

import io

import pytest

from croupier.pit.archive.engines import reading
from croupier.pit.archive.reads import reports
from croupier.pit.day.count_room import CountedDrop
from croupier.pit.reports import queries
from tests.pit.day.casino import DAY, LOSES, WINS, Casino, ms
from tests.pit.day.test_bettors import RULES, bet
from tests.pit.day.test_report import MONEY, column, major, notes, report_command, rows_of


def test_chips_that_go_missing_overnight_are_on_the_day_that_finds_them(casino):
    table = casino.table().at("10:00", "open_table", 40_000).at("20:00", "close_table", 40_000)
    table.at("130:00", "open_table", 30_000)
    (waiting,) = casino.deliver().report(5, now="131:00").by_table
    assert (major(waiting, "while_closed"), waiting.notes) == ([-10_000], {"reopened", "not_counted"})
    table.at("133:00", "close_table", 30_000)
    days = [casino.deliver().report(later, now="200:00").by_table for later in range(7)]
    assert [column(day, "while_closed") for day in days] == [[0], [], [], [], [], [-10_000], []]


def test_an_opening_in_a_new_journal_is_set_against_the_old_ones_close(casino):
    table = casino.table().at("07:00", "open_table", 1000).at("12:00", "close_table", 1000)
    table.at("31:00").replace("stud").at("31:10", "open_table", 900).at("36:00", "close_table", 900)
    (line,) = casino.deliver().report(1).by_table
    assert (line.of.game, *major(line, "while_closed", "variance")) == ("stud", -100, 0)


def replaced(casino, stolen=0):
    table = casino.table().at("06:00", "open_table", 1000).at("07:00", "buy_in", 200).play(LOSES, 50)
    table.at("08:00", "fill", 500, slip="A").at("09:00").replace().at("09:05").play(WINS, 20)
    return table.at("09:10", "open_table", 1330 - stolen).play(LOSES).at("13:00", "close_table", 1340 - stolen)


@pytest.mark.parametrize("stolen", [0, 75])
def test_a_new_computers_opening_count_ends_the_stretch_that_the_old_one_left(casino, stolen):
    replaced(casino, stolen)
    report = casino.deliver().report()
    (line,) = report.by_table
    assert major(line, *MONEY) == [1000, 1340 - stolen, 500, 0, 200, 40 - stolen, 40, -stolen]
    assert (line.notes, line.uncounted_rounds, report.incomplete) == ({"bridged"}, 0, {})
    assert "intact" in casino.verify()


def test_the_count_rooms_drop_may_span_two_journals(casino):
    replaced(casino)
    (line,) = casino.deliver().report().by_shift
    counts = {"first_count": line.first.entry, "last_count": line.last.entry, "last_stream": line.last.stream}
    assert CountedDrop(table="t-1", stream=line.first.stream, amount=19_000, **counts).enter(casino.archive, "a/b")
    (line,) = casino.deliver().report().by_shift
    assert (line.drop_from, *major(line, "drop", "variance")) == ("count_room", 190, -10)


def test_no_variance_is_made_of_a_round_that_the_archive_lacks_of_the_old_computer(casino):
    replaced(casino)
    report = casino.deliver(lambda event: event["type"] == "round_settled" and "5000" in str(event["payouts"])).report()
    (line,) = report.by_table
    assert major(line, "fills", "drop", "win", "known_variance") == [500, 200, 10, 0]
    assert (line.notes, report.incomplete) == ({"missing"}, {DAY: {"t-1"}})


@pytest.mark.parametrize("then", ["nothing", "a new computer", "another currency"])
def test_a_stretch_that_nothing_ends_shows_its_entries_and_makes_the_report_incomplete(casino, then):
    table = casino.table().at("06:00", "open_table", 1000).at("07:00", "buy_in", 200).play(LOSES, 50)
    table.at("08:00", "fill", 500, slip="A").at("15:00", "credit", 100, slip="B").at("15:10", "buy_in", 30)
    if then != "nothing":
        table.at("16:00").replace(table={"currency": "EUR" if then == "another currency" else "CAD"})
    if then == "another currency":
        table.at("16:10", "open_table", 7).at("17:00", "close_table", 7)
    result = report_command(casino.deliver(), "--day", DAY.isoformat())
    row = rows_of(result)[0]
    names = ("fills", "credits", "drop", "uncounted_drop", "uncounted_cards", "win", "hold_percent")
    assert [row[name] for name in names] == ["500.00", "100.00", "230.00", "230.00", "50.00", "", ""]
    assert (row["notes"], row["incomplete_tables"], "some play at t-1" in result.stderr) == ("not_counted", "t-1", True)
    assert column(casino.report().by_shift, "drop")[:2] == [200, 30]
    assert bool(casino.report(2).incomplete) == (then != "another currency")


def restored(casino):
    """The table forgets a round, a buy-in and a fill, and then uses their numbers again."""
    table = casino.table().at("06:00", "open_table", 1000).at("06:30").play(LOSES, 5).at("07:00").back_up()
    table.at("08:00", "buy_in", 200).play(LOSES, 50).at("09:00", "fill", 500, slip="A")
    return table.at("10:00").restore().at("11:00", "fill", 300, slip="B").at("11:10", "buy_in", 40).play(WINS, 20)


@pytest.mark.parametrize("rounds_since", [0, 4], ids=["as variants", "past the old end"])
def test_a_restored_journals_entries_are_added_to_those_that_it_forgot(casino, rounds_since):
    table = restored(casino)
    for _ in range(rounds_since):
        table.play("TS TH TD TC").do("new_shoe")
    table.at("12:00", "amend_entry", 30, entry=3).at("14:00", "count_table", 1605)
    table.at("15:00", "buy_in", 10).play(LOSES).at("22:00", "close_table", 1600)
    report = casino.deliver().report()
    assert [major(each, *MONEY) for each in report.by_shift] == [
        [1000, 1605, 800, 0, 230, 35, 35, 0],
        [1605, 1600, 0, 0, 10, 5, 10, -5],
    ]
    assert notes(report.by_shift) == {1: "amended bridged", 2: ""}
    assert [each.slip for each in report.signed if each.slip] == ["A", "B"]
    bought = rows_of(report_command(casino, "--day", DAY.isoformat(), "--sheet", "buy_ins"))
    assert [(row["entry"], row["amount"], row["was"]) for row in bought] == [
        *(("2", "200.00", ""), ("3", "30.00", "40.00"), ("6", "10.00", ""))
    ]
    assert "intact" in casino.verify()


def test_a_forgotten_slip_that_is_entered_again_counts_once(casino):
    restored(casino).at("14:00", "close_table", 1595).at("14:10", "fill", 500, slip="a", late=True)
    report = casino.deliver().report()
    assert (major(report.by_table[0], "fills", "variance"), report.repeated_slips) == ([800, 0], [])


def test_counts_that_share_a_number_after_a_restore_each_take_their_own_drop(casino):
    table = casino.table().at("06:00", "open_table", 1000).at("07:00").back_up().at("14:00", "count_table", 990)
    table.at("15:00").restore().at("22:00", "count_table", 970).at("29:59", "close_table", 970)
    for line, amount in zip(casino.deliver().report().by_shift, (1000, 2000), strict=False):
        counts = {"first_count": line.first.entry, "first_record": line.first.record}
        counts |= {"last_count": line.last.entry, "last_record": line.last.record}
        assert CountedDrop(table="t-1", stream=table.stream, amount=amount, **counts).enter(casino.archive, "a/b")
    lines = casino.deliver().report().by_shift
    assert (column(lines, "drop"), column(lines, "variance")) == ([10, 20, 0], [0, 0, 0])


def test_an_entry_that_came_again_altered_is_not_money(casino):
    table = casino.table().at("06:00", "open_table", 1000).at("07:00", "fill", 500, slip="A").at("08:00", "buy_in", 20)
    table.at("13:00", "close_table", 1480)
    casino.deliver()
    for event in table.events:
        event |= {"amount": 1, "game": "stud"}
    (line,) = casino.deliver().report().by_table
    assert (line.of.game, *major(line, "fills", "drop", "variance"), line.notes) == ("blackjack", 500, 20, 0, set())


def test_one_count_after_three_days_is_on_the_last_and_each_day_says_so(casino):
    table = casino.table().at("06:00", "open_table", 1000).play(LOSES).at("40:00").play(LOSES)
    table.at("78:00", "close_table", 1020)
    days = [casino.deliver().report(later, now="200:00").by_table for later in range(4)]
    assert [[(each.win, each.notes) for each in day] for day in days] == [
        *([(0, {"other_day"})], [(0, {"other_day"})], [(2000, {"several_days"})], [])
    ]


def test_unknown_stakes_hide_no_more_than_the_limits_allow(casino):
    table = casino.table().at("06:00", "open_table", 10_000).play(LOSES, None).at("14:00", "count_table", 10_100)
    table.play(WINS, None).at("22:00", "count_table", 5100).play("TS TH TD TC", None).at("29:59", "close_table", 5000)
    lines = casino.deliver().report().by_shift
    assert (column(lines, "variance"), column(lines, "unexplained")) == ([None, None, -100], [0, -4500, -100])


def test_a_stake_that_is_given_after_the_count_mends_the_shift_in_which_it_was_played(casino):
    table = casino.table().at("06:00", "open_table", 1000).play(LOSES, None).at("14:00", "count_table", 1040)
    assert table.alarms == []
    table.at("14:05", "revise", 50, change="replace", seat=1, spot="main").play(WINS).at("22:00", "close_table", 1030)
    lines = casino.deliver().report().by_shift
    assert (column(lines, "cards"), column(lines, "variance")) == ([50, -10], [-10, 0])
    assert [event["amount"] for event in table.of_type("alarm_raised")] == [-1000]


def test_an_adjustment_in_an_earlier_currency_stays_in_that_currency(casino):
    table = casino.table().at("06:00", "open_table", 1000).play(LOSES).at("07:00", "close_table", 1010)
    table.restart(sensors=False, table={"currency": "EUR"})
    table.at("31:00", "open_table", 500).at("32:00", "adjust", 7, round=1, seat=1).at("33:00", "close_table", 500)
    lines = casino.deliver().report(1).by_table
    assert [(each.of.currency, *major(each, "uncounted_cards", "while_closed", "variance")) for each in lines] == [
        *(("CAD", -7, 0, None), ("EUR", 0, 0, 0))
    ]


@pytest.mark.parametrize("mended", ["amended", "struck and entered anew"])
def test_a_forgotten_slip_that_had_been_mended_counts_once_when_it_is_entered_again(casino, mended):
    table = casino.table().at("06:00", "open_table", 1000).at("07:00").back_up()
    if mended == "amended":
        table.at("08:00", "fill", 50, slip="A").at("08:05", "amend_entry", 500, entry=2)
    else:
        table.at("08:00", "fill", 500, slip="A").at("08:05", "amend_entry", 0, entry=2)
        table.at("08:10", "fill", 500, slip="A")
    table.at("10:00").restore().at("10:10", "fill", 500, slip="A").at("13:00", "close_table", 1500)
    assert major(casino.deliver().report().by_table[0], "fills", "variance") == [500, 0]


def test_next_years_slip_is_not_taken_for_one_that_a_restore_forgot(casino):
    table = casino.table().at("06:00", "open_table", 1000).at("07:00").back_up().at("08:00", "fill", 500, slip="7")
    table.at("10:00").restore().at("13:00", "close_table", 1500)
    table.at("8767:00", "open_table", 1500).at("8768:00", "fill", 500, slip="7").at("8770:00", "close_table", 2000)
    assert major(casino.deliver().report(365, now="9000:00").by_table[0], "fills", "variance") == [500, 0]


@pytest.mark.parametrize("stolen", [0, 500])
def test_a_computer_that_comes_back_opens_against_the_close_of_the_spare(casino, stolen):
    own = casino.table().at("07:00", "open_table", 1000).at("12:00", "close_table", 1000)
    casino.deliver()
    spare = casino.table("spare").at("31:00", "open_table", 990).at("32:00", "fill", 510, slip="A")
    spare.at("36:00", "close_table", 1500).name = own.name
    casino.deliver().tables.reverse()
    own.at("55:00", "open_table", 1500 - stolen).at("60:00", "close_table", 1500 - stolen)
    days = [casino.deliver().report(later).by_table for later in range(3)]
    assert [column(day, "while_closed") for day in days] == [[0], [-10], [-stolen]]


def test_a_wrong_payment_is_reported_though_a_restore_used_its_number_again(casino):
    table = casino.table().at("06:00", "open_table", 1000).at("07:00").back_up().at("08:00").play(LOSES)
    table.at("10:00").restore().at("11:00").do("new_shoe")
    wrong = {"type": "alarm_raised", "code": "wrong_pay", "seat": 1, "expected": 1000, "seen": 1500}
    table.events[-1] |= wrong
    table.at("13:00", "close_table", 1010)
    assert casino.deliver().archive.has_variant(casino.archive.stream("t-1"), table.of_type("alarm_raised")[-1]["seq"])
    (line,) = casino.report().by_table
    assert (line.wrong_pays, line.mispaid) == (1, -500)


def test_ratings_have_the_play_on_both_sides_of_a_restore(casino):
    table = casino.table().at("06:00", "seat_player", seat=1, player="kept").play(LOSES, 5).at("07:00").back_up()
    table.at("08:00", "seat_player", seat=1, player="forgotten").play(LOSES, 50).play("TS TH 6D TC", 60)
    table.at("08:30", "adjust", 3, round=2, seat=1)
    table.at("10:00").restore().at("10:30").play(LOSES, 7)
    table.at("11:00", "seat_player", seat=1, player="new").play(WINS, 20).play(WINS, 30)
    table.at("12:00", "adjust", 1, round=1, seat=1).at("12:01", "adjust", 2, round=3, seat=1)
    visits = casino.deliver().ask("ratings")["visits"]
    assert [[each[name] for name in ("player", "minutes", "rounds", "win", "followed")] for each in visits] == [
        *(["kept", 120, 1, 400, 1], ["forgotten", 120, 2, 10_700, 1], ["kept", 60, 1, 700, 1], ["new", 0, 2, -5200, 2])
    ]
    assert [casino.ask("ratings", visit=each["visit"])["player"] for each in visits] == [
        each["player"] for each in visits
    ]
    assert "intact" in casino.verify()


def stood_in_for(casino, spare_closes):
    """The table's computer fails with its ledger open. The house wins 50 on it, 20 on the spare, and then 5."""
    own = casino.table().at("06:00", "open_table", 1000).at("07:00").play(LOSES, 50).at("07:30", "buy_in", 100)
    casino.deliver()
    spare = casino.table("spare").at("14:00", "open_table", 950).at("15:00").play(LOSES, 20)
    spare.at("16:00", "fill", 500, slip="A").name = own.name
    if spare_closes:
        spare.at("22:00", "close_table", 1470)
    casino.deliver().tables.reverse()
    own.at("22:10").restart(sensors=False)
    return own.at("22:20").play(LOSES, 5).at("22:30", "buy_in", 30)


@pytest.mark.parametrize("spare_closes", [True, False])
@pytest.mark.parametrize("stolen", [0, 75])
def test_a_computer_that_comes_back_open_goes_on_from_its_spare_and_no_win_counts_twice(casino, spare_closes, stolen):
    own = stood_in_for(casino, spare_closes).at("26:00", "count_table", 1445 - stolen)
    own.at("27:00").play(WINS, 10).at("29:59", "close_table", 1435 - stolen)
    report = casino.deliver().report()
    assert [major(each, *MONEY) for each in report.by_table] == [
        [1000, 1435 - stolen, 500, 0, 130, 65 - stolen, 65, -stolen]
    ]
    assert (report.by_table[0].uncounted_rounds, report.incomplete) == (0, {})
    assert major(report.by_shift[0], "closing", "win", "variance") == [950, 50, 0]


@pytest.mark.parametrize("spare_closes", [True, False])
def test_play_at_a_computer_that_came_back_open_shows_once_until_it_is_counted(casino, spare_closes):
    stood_in_for(casino, spare_closes)
    report = casino.deliver().report()
    due = [70, 5] if spare_closes else [50, 25]
    assert major(report.by_table[0], "win", "uncounted_cards", "fills", "drop") == [*due, 500, 130]
    assert report.incomplete == {DAY: {"t-1"}}


def test_a_new_computer_whose_clock_is_behind_is_not_taken_for_a_spare(casino):
    table = casino.table().at("06:00", "open_table", 1000).at("08:50").play(LOSES, 50).at("08:55", "buy_in", 20)
    table.at("08:30").replace().at("08:35", "open_table", 1030).at("13:00", "close_table", 1030)
    (line,) = casino.deliver().report().by_table
    assert (*major(line, "win", "variance"), line.uncounted_rounds) == (50, 0, 0)


def test_reports_and_past_alarms_have_the_play_on_both_sides_of_a_restore(casino):
    table = casino.table().at("06:00").play(LOSES, 5).at("07:00").back_up()
    table.at("08:00").play(LOSES, 50).play(LOSES, 60).deal("2C 3C")
    table.at("10:00").restore().at("11:00").play(WINS, 20).at("11:05", "adjust", 2, round=2, seat=1).deal("2C")
    period = {"from": str(ms("06:00")), "to": str(ms("12:30"))}
    with reading(casino.deliver().place) as db:
        (takings,) = queries.report(db, period)["tables"]
        rounds = list(reports.rounds(db, queries.period_of(db, period)))
        alarms = queries.alarms(db, period)["alarms"]
    assert (takings.rounds, takings.house, takings.adjusted) == (4, 9500, -200)
    assert (sorted(each.house for each in rounds), sum(each.adjusted for each in rounds)) == (
        [-2000, 500, 5000, 6000],
        -200,
    )
    assert len(alarms) == len(table.of_type("alarm_raised")) > 1


@pytest.mark.parametrize("opened", [True, False])
def test_play_that_no_count_takes_in_is_added_up_on_both_sides_of_a_restore(casino, opened):
    table = casino.table().at("06:00").play(LOSES, 6).at("06:10", "open_table" if opened else None, 1000)
    table.at("06:30").play(LOSES, 5).at("07:00").back_up().at("08:00").play(LOSES, 50)
    table.at("10:00").restore().at("11:00").play(WINS, 20).play(WINS, 7)
    (line,) = casino.deliver().report().by_table
    assert (line.uncounted_rounds, *major(line, "uncounted_cards")) == (5, 34)


def test_an_adjustment_that_is_a_returning_computers_first_act_counts_after_its_spare(casino):
    own = casino.table().at("06:00", "open_table", 1000).at("07:00").play(LOSES, 50)
    casino.deliver()
    casino.table("spare").at("14:00", "open_table", 1050).at("22:00", "count_table", 1050).name = own.name
    casino.deliver().tables.reverse()
    own.at("22:10").restart(sensors=False)
    own.at("22:15", "adjust", 30, round=1, seat=1).at("22:20").play(LOSES, 5).at("29:59", "close_table", 1025)
    shifts = casino.deliver().report().by_shift
    assert [major(each, "win", "variance") for each in shifts] == [[50, 0], [0, 0], [-25, 0]]


def adjusted_after_a_restore(casino):
    """Round 2 is played on both sides of the restore, and round 3 only after it, all under a `seq` that was taken."""
    table = casino.table().at("06:00").play(LOSES, 5).at("07:00").back_up()
    table.at("08:00").play(LOSES, 50).at("08:05", "adjust", 1, round=2, seat=1)
    for _ in range(60):
        table.do("buy_in" if table.of_type("table_opened") else "open_table", amount=100)
    table.at("10:00").restore().at("11:00").play(WINS, 20).at("11:05", "adjust", 2, round=2, seat=1)
    table.at("12:00").play(WINS, 30).at("12:05", "adjust", 4, round=3, seat=1)
    return casino.deliver()


def test_an_adjustment_goes_with_the_round_that_had_its_number_when_it_was_made(casino):
    period = {"from": str(ms("07:00")), "to": str(ms("13:00"))}
    with reading(adjusted_after_a_restore(casino).place) as db:
        hours = queries.report(db, period)["hours"]
        rounds = list(reports.rounds(db, queries.period_of(db, period)))
        queries.write_sheet(db, "rounds", period, io.BytesIO())
    due = [(5000, -100), (-2000, -200), (-3000, -400)]
    assert [(each.house, each.adjusted) for each in hours] == due
    assert [(each.house, each.adjusted) for each in rounds] == due
    assert [each.at_ms for each in rounds] == [ms("08:00"), None, None]


@pytest.mark.needs("initdb")
def test_the_view_of_rounds_has_the_adjustments_on_both_sides_of_a_restore(tmp_path, database, postgres):
    with Casino(tmp_path, database) as casino:
        adjusted_after_a_restore(casino)
    rows = postgres.admin("SELECT round, house, adjusted FROM croupier_reports.rounds ORDER BY ended")
    assert rows == [(1, 5, 0), (2, 50, -1), (2, -20, -2), (3, -30, -4)]


def restored_under_taken_numbers(casino, **changes):
    """The rounds that it plays next are in the archive only as variants."""
    table = casino.table(**changes).at("06:00", "open_table", 1000).at("07:00").back_up().at("08:00")
    for _ in range(60):
        table.do("buy_in", amount=100)
    return table.at("10:00").restore().at("11:00")


def test_a_round_that_only_a_restored_journal_played_has_its_theoretical_win(casino):
    for table in (restored_under_taken_numbers(casino), casino.table("t-2").at("12:00")):
        table.do("seat_player", seat=1, player="P-1")
        table.play(LOSES, 100)
    assert [each["theoretical"] for each in casino.deliver().ask("ratings")["visits"]] == [51, 51]


def test_a_revised_tip_keeps_its_currency_in_a_round_that_only_a_restored_journal_played(casino):
    table = restored_under_taken_numbers(casino, rules=RULES)
    bet(table, tip=4)
    table.play(WINS).at("11:05").do("revise", change="replace", n=3, card="8D")
    assert [(each.of.currency, each.tips) for each in casino.deliver().report().by_table] == [("CAD", 0)]


def test_an_amendment_after_a_restore_does_not_strike_the_slip_that_once_had_its_number(casino):
    table = casino.table().at("06:00", "open_table", 1000).at("07:00").back_up().at("08:00", "fill", 5, slip="A")
    table.at("10:00").restore().at("11:00", "fill", 9, slip="B").at("11:05", "amend_entry", 0, entry=2)
    casino.table("t-2").at("06:00", "open_table", 1000).at("09:00", "fill", 5, slip="A")
    assert [[use.table for use in uses] for uses in casino.deliver().report().repeated_slips] == [["t-1", "t-2"]]


@pytest.mark.needs("initdb")
def test_the_views_keep_apart_what_had_one_number_on_both_sides_of_a_restore(tmp_path, database, postgres):
    with Casino(tmp_path, database) as casino:
        table = casino.table().at("06:00", "open_table", 1000).at("07:00").back_up()
        table.at("08:00", "buy_in", 100).play(LOSES).at("10:00").restore()
        table.at("11:00", "buy_in", 200).at("11:05", "amend_entry", 20, entry=2).do("bet", seat=1, spot="main")
        table.deal("TS")
        table.do("void")
        casino.deliver()
    assert postgres.admin("SELECT amount FROM croupier_reports.buy_ins ORDER BY time") == [(100,), (20,)]
    rounds = postgres.admin("SELECT round, result FROM croupier_reports.rounds ORDER BY ended")
    assert rounds == [(1, "settled"), (1, "voided")]
