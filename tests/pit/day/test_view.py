"""The view `table_days`, which must say what the day's report says."""

from datetime import timedelta

import pytest

from croupier.config.gaming_day import GamingDayKeys
from croupier.pit.archive.engines.day_figures import AMOUNTS
from croupier.pit.day.closing import DayClosing
from croupier.pit.day.count_room import CountedDrop
from croupier.pit.day.table_days_view import publish
from tests.pit.day.casino import DAY, KEYS, LOSES, WINS, Casino, ms
from tests.pit.day.test_month_end import close


@pytest.fixture
def casino(tmp_path, database):
    with Casino(tmp_path, database) as made:
        yield made


@pytest.fixture
def viewed(casino, postgres):
    def read(columns, now="400:00", **keys):
        publish(casino.deliver().place, GamingDayKeys.model_validate(KEYS | keys), ms(now))
        return postgres.admin(f"SELECT {columns} FROM croupier_reports.table_days ORDER BY day, table_id")

    return read


def test_it_has_the_reports_figures_and_follows_what_is_entered_weeks_later(casino, viewed):
    table = casino.table("t-1").at("05:50", "open_table", 1000).at("07:00", "buy_in", 200).play(LOSES, 50)
    table.at("08:00", "fill", 5000, slip="A").at("29:00", "close_table", 1325)
    casino.table("t-3").at("200:00", "open_table", 1325).play(WINS)
    casino.table("t-2").at("12:00").play(WINS)
    later = DAY + timedelta(8)  # play that is not yet counted stays in its own day
    assert viewed("day, table_id, drop, win, cards, variance, uncounted_cards, notes")[:3] == [
        (DAY, "t-1", 200, -4475, 50, -4525, 0, ""),
        (DAY, "t-2", None, None, None, None, -10, "no_ledger"),
        (later, "t-3", 0, None, None, None, -10, "not_counted"),
    ]
    table.at("400:00").do("amend_entry", entry=3, amount=500)
    assert viewed("fills, variance, notes")[0] == (500, -25, "amended")
    drop = CountedDrop(table="t-1", stream=table.stream, first_count=1, last_count=4, amount=22500)
    assert drop.enter(casino.archive, "supervisor/cage")
    assert viewed("drop, drop_from, variance")[0] == (225, "count_room", 0)
    reported = casino.report(now="400:00").by_table[0]
    assert viewed(", ".join(AMOUNTS))[0] == tuple(getattr(reported, name) / 100 for name in AMOUNTS)


def test_it_follows_a_replaced_computer_and_a_closed_day(casino, viewed):
    table = casino.table().at("06:00", "open_table", 1000).at("07:00", "buy_in", 200).play(LOSES, 50)
    assert viewed("drop, uncounted_drop, win, hold_percent")[0] == (200, 200, None, None)
    table.at("20:00").replace().at("20:10", "open_table", 850).at("21:00", "close_table", 850)
    assert viewed("drop, uncounted_drop, win, hold_percent, day_closed_by") == [(200, 0, 50, 25, None)]
    close(casino)
    table.at("400:00", "amend_entry", 840, entry=2)
    assert viewed("win, corrected_win, day_closed_by, corrected >= day_closed") == [(50, -10, "accountant/Ann", True)]


def test_a_game_that_was_changed_while_open_keeps_its_own_stretch(casino, viewed):
    table = casino.table().at("06:00", "open_table", 1000).play(LOSES, 50).at("09:00").replace("stud")
    table.at("09:10", "open_table", 1050).at("12:00", "close_table", 1040)
    assert sorted(viewed("game, win, variance")) == [("blackjack", 50, 0), ("stud", -10, -10)]


def test_months_and_years_to_date_add_up_the_days(casino, viewed, postgres):
    one, other = casino.table("t-1"), casino.table("t-2").at("07:00", "open_table", 0).at("08:00", "close_table", 4)
    for days, opening in ((0, 1000), (20, 910), (21, 815)):
        one.at(f"{24 * days + 7}:00", "open_table", opening).do("buy_in", amount=10)
        one.do("amend_entry", entry=one.events[-1]["entry"], amount=100)
        one.play(LOSES).at(f"{24 * days + 9}:00", "close_table", opening - 90).do("new_shoe")
    viewed("day", now="600:00")
    columns = "win, month_win, year_win, month_drop, month_hold_percent, year_unexplained, year_while_closed"
    of_table = f"SELECT {columns} FROM croupier_reports.tables_to_date WHERE table_id = 't-1' ORDER BY day"
    assert postgres.admin(of_table) == [
        (10, 10, 10, 100, 10, 0, 0),
        (10, 20, 20, 200, 10, 0, 0),
        (10, 10, 30, 100, 10, 0, -5),
    ]
    of_game = "SELECT game, month_win, year_unexplained FROM croupier_reports.games_to_date ORDER BY day"
    assert postgres.admin(of_game) == [(other.game, 14, 4), (other.game, 24, 4), (other.game, 10, 4)]
    assert postgres.admin("SELECT table_id, amount FROM croupier_reports.buy_ins") == [("t-1", 100)] * 3


def test_a_month_to_date_shows_that_a_closed_days_drop_has_gone_to_a_later_count(casino, viewed, postgres):
    table = casino.table().at("26:00", "open_table", 1000).at("27:00", "buy_in", 200)
    DayClosing(DAY, casino.deliver().report(now="31:00").by_shift, ()).enter(casino.archive, "accountant/a")
    table.at("45:00", "close_table", 800)
    viewed("day")
    query = "SELECT month_drop, month_corrected_drop FROM croupier_reports.tables_to_date ORDER BY day DESC LIMIT 1"
    assert postgres.admin(query) == [(400, -200)]


def test_another_calendar_recuts_every_day(casino, viewed):
    casino.table().at("07:00", "open_table", 1000).play(LOSES).at("09:00", "close_table", 1010)
    assert viewed("day, win") == [(DAY, 10)]
    assert viewed("day, win", day_starts="10:00") == [(DAY - timedelta(1), 10)]
