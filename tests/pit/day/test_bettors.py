"""Bets behind and for the dealer, and a house's keyed bets, in the pit's books. Amounts are worked out by hand."""

import csv
import io
import json
import re

import pytest

from croupier.config.gaming_day import GamingDayKeys
from croupier.pit.archive.engines import reading
from croupier.pit.archive.projections.entries import settlement
from croupier.pit.archive.projections.players import stakes_of
from croupier.pit.archive.reads import lookup
from croupier.pit.day.table_days_view import publish
from croupier.pit.dispute import from_archive, page
from croupier.pit.reports import queries
from tests.pit.day.casino import KEYS, WINS, Casino, ms
from tests.pit.day.test_report import major
from tests.pit.floors import Floor, win

RULES = {"behind": 2, "dealer_bets": True, "keyed_bets": {"twenty": {"any": 4, "royal": "jackpot"}}}
PERIOD = {"from": str(ms("06:00")), "to": str(ms("30:00"))}


def bet(table, **amounts):
    for spot, amount in amounts.items():
        table.do("bet", seat=1, spot=spot, amount=amount)


def an_evening(casino):
    """In round 1 the seat doubles and wins 20, the bettor behind follows and wins 50, and the tip wins 2.

    In round 2 the seat wins 10, and a jackpot of 5,000 is keyed after settlement. So the tray has paid 82.
    """
    table = casino.table(rules=RULES).at("07:00", "open_table", 1000)
    table.do("sign_on")
    table.do("seat_player", seat=1, player="front")
    table.do("seat_player", seat=1, player="back", bettor="behind")
    bet(table, main=10, behind=25, tip=2)
    table.deal("6S 9H 5D TC")
    table.do("double")
    table.do("follow", seat=1, spot="behind")
    table.deal("9D")
    table.do("reveal", "next")
    bet(table.at("08:00"), twenty=5)
    table.play(WINS)
    table.at("08:01").do("win", role="supervisor", seat=1, spot="twenty", row="royal", amount=5000)
    return table


def test_tips_leave_the_tray_and_a_jackpot_does_not(casino):
    an_evening(casino).at("13:00", "close_table", 918)
    report = casino.deliver().report()
    assert major(report.by_table[0], "win", "cards", "variance", "tips", "jackpots") == [-82, -82, 0, 2, 5000]
    assert [(each.amount, each.round) for each in report.signed if each.kind == "jackpot"] == [(5000_00, 2)]
    assert list(casino.sheet("day")[0].items())[-2:] == [("tips", "2.00"), ("jackpots", "5000.00")]
    assert "intact" in casino.verify()


def test_a_late_win_is_an_adjustment_but_no_remedy(casino):
    an_evening(casino)
    file = io.BytesIO()
    with reading(casino.deliver().place) as db:
        report = queries.report(db, PERIOD)
        queries.write_sheet(db, "tips", PERIOD, file)
    (takings,), (dealer,) = report["tables"], report["dealers"]
    assert (takings.house, takings.adjusted, dealer.counts["round_adjusted"], dealer.counts["other"]) == (
        -7700,
        -500,
        0,
        0,
    )
    (row,) = csv.DictReader(io.StringIO(file.getvalue().decode("utf-8-sig")))
    assert (row["dealer"], row["tips"], row["jackpots"]) == (dealer.dealer, "2.00", "5000.00")


def test_each_bettor_has_their_own_rating_and_only_the_seats_player_is_judged(casino):
    an_evening(casino).at("09:00", "adjust", 3, round=1, seat=1, bettor="behind")
    names = ("player", "bettor", "rounds", "average_bet", "win", "jackpots", "decisions")
    visits = casino.deliver().ask("ratings")["visits"]
    assert [[each[name] for name in names] for each in visits] == [
        ["front", "seat", 2, 1250, -3000, 5000_00, 2],
        ["back", "behind", 1, 2500, -5300, 0, 0],
    ]
    assert all(each["theoretical"] > 0 for each in visits)
    seats = [each for each in casino.ask("surveillance", table="t-1")["watched"] if each["seat"]]
    assert {each["bettor"]: each["win"] for each in seats} == {"seat": -3000, "behind": -5300}


def test_a_revision_changes_the_tips_by_what_they_won_and_not_by_their_stake(casino):
    table = casino.table(rules=RULES).at("07:00")
    bet(table, tip=4)
    table.play(WINS)
    assert major(casino.deliver().report().by_table[0], "tips") == [4]
    table.at("07:05").do("revise", change="replace", n=3, card="8D")
    assert major(casino.deliver().report().by_table[0], "tips", "uncounted_cards") == [0, 14]
    table.at("07:10", "adjust", 1, round=1, seat=1, bettor="dealer")
    assert major(casino.deliver().report().by_table[0], "tips") == [1]


def test_the_replay_and_the_dispute_file_keep_the_bettors_apart(casino):
    an_evening(casino)
    with reading(casino.deliver().place) as db:
        (hand,) = [each for each in queries.one_round(db, {"table": "t-1", "round": "1"})["layouts"] if each][-1][
            "hands"
        ]
        files = [page.draw(from_archive.gather(db, lookup.journals(db)[0], number)).decode() for number in (1, 2)]
    assert {each["bet"]: each["bettor"] for each in hand["stakes"]}.items() >= {
        *(("main", "seat"), ("behind", "behind"), ("behind_double", "behind"), ("tip", "dealer"))
    }
    totals = files[0].partition('class="seats"')[2].partition("</table>")[0]
    assert re.findall(r"<td>([^<]*)</td></tr>", totals) == ["+20.00", "+50.00", "+2.00"]
    assert "Jackpot, paid by the cage: 5000.00" in files[1]


@pytest.mark.needs("initdb")
def test_the_views_name_the_bettor_and_have_the_tips(tmp_path, database, postgres):
    with Casino(tmp_path, database) as casino:
        an_evening(casino)
        publish(casino.deliver().place, GamingDayKeys.model_validate(KEYS), ms("40:00"))
    lines = (
        "SELECT bettor, player, sum(net) FROM croupier_reports.payout_lines WHERE round = 1 GROUP BY 1, 2 ORDER BY 1"
    )
    assert postgres.admin(lines) == [("behind", "back", 50), ("dealer", None, 2), ("seat", "front", 20)]
    assert postgres.admin("SELECT tips, jackpots FROM croupier_reports.table_days ORDER BY day")[:1] == [(2, 5000)]


def test_an_antes_bonus_is_paid_but_is_no_stake():
    lines = [{"bet": bet, "stake": 1000, "net": 1000} for bet in ("ante", "play", "ante_bonus")]
    assert settlement({"payouts": lines, "currency": "CAD", "decimals": 2}) == (-3000, "CAD", 2, 2, 2, 2000)
    assert stakes_of(lines) == {"ante": 1000, "play": 1000}


@pytest.mark.needs("initdb")
def test_the_view_of_lines_has_an_antes_stake_once(tmp_path, database, postgres):
    with Floor(tmp_path, database) as floor:
        win(table := floor.table())
        events = list(map(json.loads, table.unsent))
        settled = next(each for each in events if each["type"] == "round_settled")
        settled["payouts"] = [settled["payouts"][0] | {"bet": bet} for bet in ("ante", "play", "ante_bonus")]
        for event in events:
            floor.hear(table, "event", event)
        floor.run(1)
    assert postgres.admin("SELECT sum(stake), sum(net) FROM croupier_reports.payout_lines") == [(20, 30)]
    assert postgres.admin("SELECT staked FROM croupier_reports.rounds") == [(20,)]
