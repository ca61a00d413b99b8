"""The tray's ledger. Amounts are typed in major units, and come back in minor ones."""

import sqlite3

import pytest
from pydantic import ValidationError

from croupier.journal.records import JournalError
from croupier.table.ledger import MOST_ENTRIES, MOST_SLIPS
from tests.support.sealed import seal


@pytest.fixture
def table(make_table):
    table = make_table(sensors=False)
    table.do("sign_on")
    table.do("open_table", amount=10_000)
    return table


def house_wins(table, amount):
    table.bet(1, amount)
    table.deal("TS 9H 8D KC")
    table.do("stand", "reveal", "next")
    table.do("new_shoe")


def figures(event, *names):
    return tuple(None if event[name] is None else event[name] / 100 for name in names)


def count(table, amount, do="count_table"):
    table.do(do, amount=amount)
    return table.of_type({"count_table": "table_counted", "close_table": "table_closed"}[do])[-1]


def open_alarms(table):
    return [alarm.code for alarm in table.view.alarms]


def test_win_is_the_count_less_the_opening_and_fills_plus_credits_and_drop(table):
    table.do("buy_in", amount=200, seat=1)
    house_wins(table, 50)
    table.do("fill", amount=2000, slip="F-1")
    table.restart()
    table.do("credit", amount=500, slip="C-1")
    closed = count(table, 11_350, "close_table")
    assert figures(closed, "opening", "fills", "credits", "drop") == (10_000, 2000, 500, 200)
    assert figures(closed, "win", "expected", "variance") == (50, 50, 0)
    assert (closed["by"], closed["dealer"], table.alarms) == ("supervisor/test", "test", [])


def test_an_adjustment_is_part_of_what_the_cards_say(table):
    house_wins(table, 50)
    table.do("adjust", round=1, seat=1, amount=20)
    assert figures(count(table, 10_030), "expected", "variance") == (30, 0)


def test_a_revision_is_too(table):
    house_wins(table, 50)
    table.do("revise", change="replace", n=3, card="AD")
    assert figures(count(table, 9925), "expected", "variance") == (-75, 0)


def test_a_voided_round_is_worth_nothing_though_a_line_was_paid(table):
    table.bet(1, 50)
    table.bet(2, 50)
    table.deal("TS 9S 9H 6D 9D KC TD")
    assert table.paid == {1: -50}
    table.do("void")
    assert figures(count(table, 10_000), "expected", "variance") == (0, 0)


def test_a_variance_is_raised_on_its_own_shift_and_not_again(table):
    house_wins(table, 50)
    assert figures(count(table, 10_025), "variance", "shift_variance") == (-25, -25)
    house_wins(table, 10)
    assert figures(count(table, 10_035, "close_table"), "variance", "shift_variance") == (-25, 0)
    assert [(e["code"], e["amount"]) for e in table.of_type("alarm_raised")] == [("tray_differs", -2500)]
    assert "25.00 short" in table.view.alarms[0].text.en


def test_variances_within_the_tolerance_are_raised_once_they_add_up(make_table):
    table = make_table(sensors=False, table={"tray_tolerance": 5})
    table.do("open_table", amount=100)
    count(table, 95)
    assert table.alarms == []
    count(table, 90)
    count(table, 86)
    assert [event["amount"] for event in table.of_type("alarm_raised")] == [-1000]


def test_an_unknown_stake_leaves_only_its_own_shift_unknown(table):
    house_wins(table, None)
    assert figures(count(table, 10_040), "variance", "shift_variance") == (None, None)
    assert table.alarms == []
    house_wins(table, 10)
    assert figures(count(table, 10_045), "variance", "shift_variance") == (None, -5)
    assert table.alarms == ["tray_differs"]


def raised(table):
    return [event["amount"] / 100 for event in table.of_type("alarm_raised")]


def test_an_opening_is_judged_against_the_last_close_whatever_the_tolerance(make_table):
    table = make_table(sensors=False, table={"tray_tolerance": 5})
    table.do("open_table", "close_table", amount=400)
    table.restart()
    table.do("open_table", amount=399)
    assert [each["while_closed"] for each in table.of_type("table_opened")] == [None, -100]
    assert "opened 1.00 short of its last close" in table.view.alarms[0].text.en
    table.restart()
    table.do("amend_entry", entry=3, amount=400)
    assert (raised(table), open_alarms(table)) == ([-1], [])


def test_an_opening_is_judged_against_the_close_as_it_was_amended(table):
    count(table, 1000, "close_table")
    table.do("amend_entry", entry=2, amount=10_000)
    table.do("open_table", amount=10_000)
    assert (table.of_type("table_opened")[-1]["while_closed"], open_alarms(table)) == (0, [])


def test_an_opening_in_another_currency_is_not_set_against_the_close(table):
    count(table, 10_000, "close_table")
    table.restart(sensors=False, table={"currency": "USD"})
    table.do("open_table", amount=7000)
    assert (table.of_type("table_opened")[-1]["while_closed"], table.alarms) == (None, [])


def test_a_push_is_known_whatever_its_stake(table):
    table.bet(1, None)
    table.deal("TS TH TD TC")
    table.do("stand", "reveal", "next")
    assert figures(count(table, 9900), "variance") == (-100,)
    assert raised(table) == [-100]


@pytest.mark.parametrize(("won", "beyond"), [(4, [-1]), (5, []), (500, []), (501, [1]), (-5000, [-5005])])
def test_an_unknown_stake_explains_only_what_the_limits_allow(table, won, beyond):
    house_wins(table, None)
    table.restart()
    counted = count(table, 10_000 + won)
    assert figures(counted, "variance", "least", "most", "shift_unexplained") == (None, 5, 500, sum(beyond))
    assert raised(table) == beyond
    assert all("at least" in alarm.text.en for alarm in table.view.alarms)


def test_the_range_follows_the_odds_a_double_and_the_limits_of_that_round(table):
    table.do("set_limits", min_bet=10, max_bet=100)
    table.bet(1, None)
    table.bet(2, None)
    table.deal("AS 6S 9H KD 5D 9C")
    table.do("double")
    table.deal("2C")
    table.do("set_limits", min_bet=5, max_bet=500)
    table.do("reveal", "next")
    assert figures(count(table, 10_000), "least", "most") == (-150 + 10 + 0, -15 + 100 + 100)


def test_a_stake_that_a_revision_gave_is_known(table):
    house_wins(table, None)
    table.restart()
    table.do("revise", change="replace", seat=1, spot="main", amount=50)
    assert figures(count(table, 10_040), "expected", "variance") == (50, -10)


def test_an_adjustment_of_an_unknown_stake_has_a_range_whether_or_not_its_amount_is_then_entered(table):
    house_wins(table, None)
    table.do("revise", change="replace", n=3, card="AD")
    assert figures(count(table, 10_000 - 75), "least", "most", "shift_unexplained") == (5 - 1250, 500, 0)


def test_an_amendment_judges_again_the_stretch_that_it_belongs_to(table):
    table.do("fill", amount=1000, slip="A")
    for _ in range(4):
        count(table, 11_000)
        house_wins(table, None)
        table.do("adjust", round=1, seat=1, amount=5)
    table.restart()
    table.do("amend_entry", entry=2, amount=5000)
    assert raised(table) == [-4000]
    assert "count of entry 3" in table.view.alarms[0].text.en
    table.restart()
    table.do("amend_entry", entry=2, amount=1000)
    assert (raised(table), open_alarms(table)) == ([-4000], [])


def test_a_variance_is_not_raised_again_when_its_count_is_forgotten(table):
    for _ in range(MOST_ENTRIES + 5):
        count(table, 9000)
    assert raised(table) == [-1000]


def test_a_table_does_not_start_in_another_currency_while_its_ledger_is_open(table):
    with pytest.raises(JournalError, match=r"ledger open in CAD.*close it"):
        table.restart(sensors=False, table={"currency": "JPY"})
    table.restart(sensors=False)
    assert count(table, 10_000, "close_table")["variance"] == 0


def test_a_slip_is_of_the_year_on_the_tables_clock(table):
    table.do("fill", amount=100, slip="1")
    table.time = "2027-01-01T00:00:00.000Z"
    table.do("fill", amount=100, slip="1")
    table.restart()
    table.refuses("fill", amount=100, slip="1")
    assert [each["year"] for each in table.of_type("tray_filled")] == [2026, 2027]


def test_a_round_whose_sealed_file_has_left_is_never_adjusted_in_a_guessed_currency(make_table):
    table = make_table(sensors=False)
    house_wins(table, 10)
    table.restart(sensors=False, table={"currency": "JPY"})
    house_wins(table, 1)
    seal(table).unlink()
    table.restart()
    assert "currency is not known" in table.refuses("adjust", round=1, seat=1, amount=5)
    table.do("adjust", round=1, seat=1, amount=5, currency="CAD")
    table.do("adjust", round=2, seat=1, amount=5)
    assert [(each["currency"], each["decimals"]) for each in table.of_type("round_adjusted")] == [
        ("CAD", 2),
        ("JPY", 0),
    ]


def test_an_adjustment_in_an_earlier_currency_is_paid_from_no_tray_and_hides_nothing(table):
    house_wins(table, 10)
    count(table, 10_010, "close_table")
    table.restart(sensors=False, table={"currency": "USD"})
    table.do("open_table", amount=5000)
    table.do("adjust", round=1, seat=1, amount=20)
    assert figures(count(table, 4000), "variance") == (-1000,)


def test_a_mistyped_closing_count_is_mended_by_a_new_entry_which_answers_the_alarm(table):
    count(table, 1000, "close_table")
    table.restart()
    assert open_alarms(table) == ["tray_differs"]
    table.do("amend_entry", entry=2, amount=10_000)
    (amended,) = table.of_type("entry_amended")
    assert (amended["entry"], amended["amends"], amended["was"], amended["reckoning"]["variance"]) == (3, 2, 100_000, 0)
    assert (open_alarms(table), table.phase) == ([], "closed")


def test_an_amendment_that_makes_a_count_wrong_raises_the_alarm(table):
    table.do("buy_in", amount=100)
    count(table, 9900)
    table.do("amend_entry", entry=2, amount=10)
    assert table.of_type("alarm_raised")[-1]["amount"] == -9000


def test_amending_an_earlier_count_moves_the_variance_between_shifts(table):
    count(table, 9000)
    assert count(table, 10_000)["shift_variance"] == 100_000
    table.do("amend_entry", entry=2, amount=10_000)
    assert table.of_type("entry_amended")[0]["reckoning"]["shift_variance"] == 0


def test_an_entry_since_the_last_count_leaves_that_count_alone(table):
    count(table, 10_000)
    table.do("buy_in", amount=1000)
    table.do("amend_entry", entry=3, amount=100)
    assert table.of_type("entry_amended")[0]["reckoning"] is None
    assert count(table, 9900)["variance"] == 0


def test_a_forgotten_fill_is_entered_late_even_after_the_close(table):
    assert "as usual" in table.refuses("fill", amount=2000, slip="F-1", late=True)
    count(table, 12_000, "close_table")
    table.refuses("fill", amount=2000, slip="F-1")
    table.do("fill", amount=2000, slip="F-1", late=True)
    (filled,) = table.of_type("tray_filled")
    assert (filled["before"], filled["reckoning"]["variance"], open_alarms(table)) == (2, 0, [])
    table.do("amend_entry", entry=3, amount=1500)
    assert table.of_type("entry_amended")[0]["reckoning"]["variance"] == 50_000


def test_a_slip_is_used_once_however_it_is_typed_and_on_whichever_day(table):
    table.do("fill", amount=100, slip="F-007")
    assert "amend it" in table.refuses("fill", amount=100, slip=" f-007 ")
    count(table, 10_100, "close_table")
    table.restart()
    table.do("open_table", amount=10_100)
    table.refuses("fill", amount=100, slip="F-007")
    table.do("fill", amount=100, slip="F-07")


def test_fills_and_credits_are_numbered_apart_and_by_the_year(table):
    for do in ("fill", "credit"):
        table.do(do, amount=100, slip="1", year=2026)
    table.restart()
    table.refuses("credit", amount=100, slip="1", year=2026)
    table.do("credit", amount=100, slip="1", year=2027)
    table.restart()
    table.do("amend_entry", entry=4, amount=0)
    table.refuses("credit", amount=100, slip="1", year=2026)
    table.do("credit", amount=100, slip="1", year=2027)


def test_striking_an_entry_frees_its_slip(table):
    table.do("fill", amount=100, slip="12")
    table.do("amend_entry", entry=2, amount=0)
    table.do("fill", amount=200, slip="12")
    table.refuses("amend_entry", entry=2, amount=100)
    assert count(table, 10_200)["variance"] == 0


@pytest.mark.parametrize("slip", ["", "  ", "F\n1", "F\x001", "9" * 33])
def test_a_slip_is_one_short_line(table, slip):
    with pytest.raises(ValidationError):
        table.send("fill", amount=100, slip=slip)


@pytest.mark.parametrize("amount", [-1, 5_000_001])
@pytest.mark.parametrize("do", ["count_table", "close_table", "buy_in"])
def test_a_negative_or_absurd_amount_is_refused_with_the_range(table, do, amount):
    assert "to 5,000,000.00 CAD" in table.refuses(do, "bad_amount", amount=amount)


def test_chips_by_denomination_add_up_to_the_amount(table):
    chips = [{"value": 10_000, "count": 90}, {"value": 2500, "count": 40}]
    assert "add up to 10,000.00" in table.refuses("count_table", "bad_amount", amount=9999, chips=chips)
    table.do("count_table", amount=10_000, chips=chips)
    assert table.of_type("table_counted")[0]["chips"] == chips


def test_the_tray_is_not_counted_in_a_round_or_while_it_is_paid(table):
    table.bet(1, 10)
    table.deal("TS 9H 8D KC")
    turn = table.view.turn
    table.do("fill", amount=100, slip="1")
    table.do("buy_in", amount=100)
    assert table.view.turn == turn  # so a key that was pressed meanwhile is not stale
    assert "between rounds" in table.refuses("close_table", amount=10_000)
    table.do("stand", "reveal")
    table.refuses("count_table", amount=10_000)


def test_a_closed_table_takes_no_bet_and_a_card_is_unexpected(table):
    table.bet(1, 10)
    count(table, 10_000, "close_table")
    assert table.view.seats[0].stacks == []
    assert not {"bet", "buy_in"} & set(table.view.actions)
    assert "closed" in table.refuses("bet", seat=1, spot="main", amount=10)
    table.deal("4S")
    assert (table.alarms, table.has_published("4S")) == (["unexpected_card"], False)
    table.refuses("correct", change="insert", seat=1, spot="main", amount=10)
    table.do("ruling", remedy="burn")
    assert table.phase == "closed"


@pytest.mark.parametrize("game", ["blackjack", "baccarat"])
def test_neither_chips_on_a_sensor_nor_a_free_hand_opens_a_round_at_a_closed_table(make_table, game):
    table = make_table(game)
    table.do("open_table", "close_table", amount=100)
    table.chips(f"1.{table.view.spec.opening_spots[0]}")
    table.deal("4S")
    assert (table.alarms, table.of_type("round_started")) == (["unexpected_card"], [])


def test_a_new_day_starts_from_nothing(table):
    house_wins(table, 50)
    count(table, 10_050, "close_table")
    table.do("adjust", round=1, seat=1, amount=20)
    table.refuses("buy_in", amount=10)
    table.do("open_table", amount=8000)
    table.refuses("open_table", amount=8000)
    table.refuses("amend_entry", entry=2, amount=1)
    assert figures(count(table, 8000), "win", "expected") == (0, 0)


def test_a_table_that_was_never_opened_has_no_ledger(make_table):
    table = make_table()
    assert table.view.ledger is None
    assert "opens it" in table.refuses("fill", amount=1, slip="1")


@pytest.mark.parametrize("role", ["dealer", "platform"])
def test_only_a_buy_in_is_not_the_supervisors(table, role):
    table.refuses("fill", "forbidden", role=role, amount=1, slip="1")
    table.do("buy_in", role=role, amount=1)
    assert "buy_in" in table.view.actions


def test_a_platform_seats_and_unseats_a_player_and_a_dealer_does_not(table):
    table.refuses("seat_player", "forbidden", role="dealer", seat=1, player="17")
    table.do("seat_player", role="platform", seat=1, player="17")
    table.do("buy_in", role="platform", seat=1, amount=200)
    table.do("unseat_player", role="platform", seat=1)
    assert [table.of_type(kind)[0]["player"] for kind in ("bought_in", "player_unseated")] == ["17", "17"]


def test_the_state_does_not_say_what_the_tray_should_hold(table):
    house_wins(table, 37)
    assert "1003700" not in table.engine.state()
    assert set(table.view.ledger.model_dump()) == {"open", "entries", "denominations"}


def test_the_book_is_bounded_and_its_sums_stay_exact(table):
    for number in range(MOST_SLIPS + 1):
        table.do("fill", amount=2, slip=str(number))
        table.do("buy_in", amount=1)
    table.restart()
    book = table.engine.table.ledger.book
    assert (len(book.entries), len(book.slips)) == (2 * MOST_ENTRIES, MOST_SLIPS)
    assert count(table, 10_000 + MOST_SLIPS + 1)["variance"] == 0


def test_the_book_is_written_only_when_it_has_changed_and_is_checked_at_a_start(table):
    for _ in range(3):
        house_wins(table, 10)
    table.close()
    with sqlite3.connect(table.path) as db:
        assert db.execute("UPDATE records SET round = 9 WHERE kind = 'book'").rowcount == 1
    db.close()
    with pytest.raises(JournalError, match="ledger"):
        table.restart()
