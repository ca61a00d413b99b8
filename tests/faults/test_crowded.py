"""Bets behind, tips, keyed bets and French surrender, against a second model and under every kind of fault."""

import random
from collections import Counter
from functools import partial

import pytest

from tests.faults import monkey, test_secrecy
from tests.faults.crowded import HOUSES, PAYS, CrowdedShift, run_crowded_shift
from tests.faults.crowded_orders import OTHERS, obey_a_crowds_orders
from tests.faults.test_twins import Recorded, cases

RULES = {"behind": 2, "dealer_bets": True, "surrender": "not_against_ace", "keyed_bets": PAYS}
MISTAKES = ("early follow", "late follow", "doubled follow", "doubled win", "missed split", "missed bet", "crash")


@pytest.mark.parametrize("game", HOUSES)
def test_with_mistakes_every_line_and_the_tray_are_as_the_felt_says(tmp_path, caplog, game):
    seeds, seen = (range(12), MISTAKES) if game == "crowded blackjack" else (range(3), ())
    counts = sum((run_crowded_shift(tmp_path / str(seed), game, seed, rounds=10, rate=2) for seed in seeds), Counter())
    assert not caplog.records, "the table raised, or a replay differed"
    assert counts["voided"] < 0.05 * counts["rounds"]
    assert all(counts[each] for each in (*seen, "late win", "restart before a late win")), counts


@pytest.mark.parametrize("game", ["crowded blackjack", "keyed stud"])
def test_no_such_bet_says_anything_of_a_face_down_card(tmp_path, caplog, monkeypatch, game):
    monkeypatch.setattr(test_secrecy, "Shift", CrowdedShift)
    test_secrecy.check_twins(tmp_path, caplog, game, range(10), 1, lambda step, script: True, to_last_reveal=True)


@pytest.mark.parametrize("readers", ["none", "some", "all"])
def test_a_dealer_who_obeys_the_screen_brings_every_bettor_to_their_final_net(tmp_path, caplog, readers):
    counts = sum((obey_a_crowds_orders(tmp_path / str(seed), readers, seed) for seed in range(6)), Counter())
    assert not caplog.records, "the table raised, or a replay differed"
    assert min(counts[done] for done in ("orders", "revise", "restart", "follow", "win")) > 2, counts


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(141, id="a double before a payment is taken back"),
        pytest.param(168, id="a void after some busts were collected, and one was not"),
    ],
)
def test_so_does_one_who_meets_a_rare_case(tmp_path, seed):
    assert obey_a_crowds_orders(tmp_path / "table", "all", seed)["rounds"] == 3


def random_command(table, view, rng):
    """Checks too that a seat offers `follow` and `win` just where they succeed."""
    seat = rng.choice(view.seats[:1] * 3 + view.seats[1:2])
    spot, row = rng.choice(seat.can_follow or OTHERS), rng.choice(["any", "suited"])
    is_waiting = view.prompt.code in ("wait", "dealt") or view.landing  # A key may then end the wait, and go on to act.
    match rng.choice(["follow", "follow", "win", "clear_win", "edit", "bet", "bet"]):
        case "follow":
            assert table.send("follow", seat=seat.seat, spot=spot).ok == (spot in seat.can_follow) or is_waiting
        case "win":
            is_offered = "twenty" in seat.can_win and seat.wins.get("twenty") != row
            assert table.send("win", seat=seat.seat, spot="twenty", row=row).ok == is_offered or is_waiting
        case "clear_win":
            table.send("clear_win", seat=seat.seat, spot="twenty")
        case "edit":
            for each in rng.sample(seat.matches, min(1, len(seat.matches))):
                named = {"seat": seat.seat, "spot": each.bet, "hand": each.hand}
                table.send(rng.choice(["correct", "revise"]), change="strike" if each.made else "insert", **named)
        case _:
            for name in ("main", spot, "twenty"):
                table.send("bet", seat=seat.seat, spot=name, amount=10)


def walk(tmp_path, seed):
    rng = random.Random(seed)
    rules = RULES | {"peek": rng.choice(["none", "ace_and_ten"])}
    table = partial(Recorded, tmp_path / str(seed), rng)(
        "blackjack", sensors=False, rules=rules, table={"deal_guard_ms": 700}
    )
    while len(table.deck) > 1 and len(table.tape) < 200:
        view = table.view
        roll = rng.random() * (8 if view.prompt.code == "deal" else 1)
        if view.phase == "betting" and not view.seats[0].stacks:
            for spot in ("main", *OTHERS, "twenty"):
                table.send("bet", seat=1, spot=spot, amount=10)
        elif "double" in view.actions and roll < 0.7:
            table.do("double")
        elif roll < (0.9 if "follow" in view.actions and rng.random() < 0.7 else 0.3):
            random_command(table, view, rng)
        elif roll < 0.7:
            do, fields = monkey.random_command(table, view, rng)
            table.send(do, **fields)
        else:
            monkey.random_happening(table, view, rng)
    table.close()
    return table


def test_random_walks_offer_what_succeeds_and_say_the_same_whatever_cards_are_withheld(tmp_path, caplog):
    seen = Counter()
    for seed in range(10):
        table = walk(tmp_path, seed)
        seen.update([*cases(table.tape, seed), *(event["type"] for event in table.events)])
    assert not caplog.records, "the table raised"
    assert min(seen[each] for each in ("end", "bet_followed", "win_keyed")) > 2, seen
