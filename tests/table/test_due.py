"""The state says which chips must move now, and takes the next round's stakes while they do."""

from collections import Counter

import pytest

from tests.faults.shift import Shift


def due(lines):
    return [(line.seat, line.bet, line.net) for line in lines if line.due]


def test_a_line_that_was_paid_early_is_not_due_again_at_settlement(make_table):
    table = make_table(table={"deal_guard_ms": 700})
    table.bet(1, 10)
    table.bet(2, 10)
    table.deal("AS TH 9C KD TD TC")
    table.do("stand")  # it ends the guard as well, so this is the first that the dealer hears of the blackjack
    assert due(table.view.payouts) == [(1, "main", 1500)]
    table.do("reveal")
    assert due(table.view.payouts) == [(2, "main", 1000)]
    table.do("next")
    assert due(table.view.payouts) == []


def test_a_void_says_what_to_take_back_until_the_next_card(table):
    table.bet(1, 10)
    table.deal("AS 9C KD TC")
    table.do("void")
    table.restart()
    assert due(table.view.undo) == [(1, "main", 1500)]
    table.deal("2S")
    assert table.view.undo == []


@pytest.mark.parametrize("seed", range(8))
def test_a_dealer_who_moves_just_what_is_due_ends_with_each_seats_net(tmp_path, seed):
    shift = Shift(tmp_path / "journal", ("blackjack", "stud")[seed % 2], seed, rate=4)
    table, took, moved, chips = shift.table, shift.table.took, set(), Counter()

    def look(committed):
        reply, view = took(committed), table.view
        for sign, lines in ((1, view.payouts), (-1, view.undo)):
            for line in lines:
                if line.due and (line.id, sign) not in moved:
                    moved.add((line.id, sign))
                    chips[view.showing, line.seat] += sign * line.net
        return reply

    table.took = look
    for _ in range(6):
        shift.play_round()
    table.close()
    owed = Counter()
    for settled in table.of_type("round_settled"):
        for line in settled["payouts"]:
            owed[settled["round"], line["seat"]] += line["net"]
    assert moved
    assert {key: net for key, net in chips.items() if net} == {key: net for key, net in owed.items() if net}


@pytest.mark.parametrize("paying_ends_first", [False, True])
def test_the_next_rounds_stakes_can_be_keyed_while_paying(make_table, paying_ends_first):
    table = make_table(sensors=False)
    table.bet(1, 10)
    table.deal("AS 9H KD KC")
    table.do("reveal", *["next"] * paying_ends_first)
    table.do("bet", seat=2, spot="main", amount=20, next_round=True, round=2)
    table.do("bet", seat=3, spot="main", amount=30, next_round=True)
    table.do("clear_bet", seat=3, spot="main", next_round=True)
    table.refuses("bet", "bad_amount", seat=4, spot="main", amount=1, next_round=True)
    if not paying_ends_first:
        assert [stack.amount for seat in table.view.seats for stack in seat.next_stacks] == [2000]
        table.do("next")
    table.deal("AS 9H KD KC")
    assert table.paid == {2: 30}


def test_a_late_bet_that_a_correction_puts_in_loses_its_alarm(table):
    table.bet(1, 10)
    table.deal("TS")
    table.chips("2.main")
    table.do("correct", change="insert", seat=2, spot="main", amount=10)
    assert (table.alarms, table.view.alarms) == (["late_bet"], [])


def test_a_face_down_card_can_be_inserted_at_the_end(table):
    table.bet(1, 10)
    table.deal("TS 9H TD")
    table.do("correct", change="insert", face_down=True)
    assert (table.phase, table.hand()) == ("playing", "9H -")


def test_a_stud_tie_is_called_a_push(stud):
    stud.bet(1, 10)
    stud.deal("AS KS 4D 6H 9D AD KD 4C 6S 9C")
    stud.chips("1.raise")
    stud.do("reveal")
    assert stud.view.prompt.call.fr == "Égalité"
