"""The read-through of the cards, and evidence of a bad shuffle."""

import random
from itertools import permutations

import pytest

from croupier.cards import DECK
from croupier.table.shuffle import factory_runs, is_suspect


def shuffled(seed, decks=1):
    return random.Random(seed).sample(DECK * decks, 52 * decks)


@pytest.mark.parametrize("ranks", ["A23456789TJQK", "KQJT98765432A", "23456789TJQKA", "AKQJT98765432"])
def test_factory_order_is_seen_in_any_order_of_suits_and_cut_anywhere(ranks):
    for suits in permutations("SHDC"):
        pack = [rank + suit for suit in suits for rank in ranks]
        assert all(is_suspect("".join((pack * 2)[cut : cut + 8]), "") for cut in range(52))


def test_so_is_a_pack_that_rises_to_its_middle_and_then_falls():
    assert is_suspect("TDJDQDKDKCQCJCTC", "")


def test_twelve_cards_kept_from_the_last_shuffle_are_evidence_and_eleven_are_not():
    before = shuffled(1)
    assert is_suspect("".join(shuffled(2)[:5] + before[20:32]), "".join(before))
    assert not is_suspect("".join(before[20:31] + before[:11]), "".join(before))


def test_a_fair_shoe_is_suspected_less_than_once_in_ten_thousand():
    # A union bound over every position of an eight-deck shoe. No card is likelier than 8 in 409 after seven others.
    factory = 416 * len(factory_runs()) * (8 / 409) ** 8
    kept = 416 * 416 * (8 / 405) ** 12
    assert factory + kept < 1e-7
    assert not any(is_suspect("".join(shuffled(seed, 6)), "".join(shuffled(seed + 1, 6))) for seed in range(200))


def test_the_alarm_comes_when_the_round_ends_and_once_for_a_shuffle(table):
    table.chips("1.main", "2.main", "3.main")
    table.deal("2S 3S 4S 5S 6S 7S 8S 9S")
    table.do("stand", "stand", "stand", "reveal")
    assert table.alarms == []
    table.deal("TS")
    assert (table.alarms, table.phase) == (["shuffle_suspect"], "paying")
    table.do("next")
    table.deal("JS QS KS")
    table.do("void")
    assert table.alarms == ["shuffle_suspect"]


def test_a_read_through_names_what_is_missing_or_surplus(make_table):
    table = make_table(rules={"decks": 1})
    cards = [card for card in shuffled(3) if card not in ("AS", "5H", "7D")] + ["KD", "?"]
    table.do("check_deck")
    table.deal(" ".join(cards))
    table.do("key_card", card="7D")
    table.restart()
    table.refuses("new_shoe")
    assert (table.phase, table.view.deck_check.read, table.view.deck_check.missing) == ("checking", 51, [])
    table.do("end_check")
    (event,) = table.of_type("deck_checked")
    assert (event["missing"], event["surplus"], event["no_reads"]) == (["AS", "5H"], ["KD"], 1)
    assert (table.alarms, table.phase) == (["deck_faulty"], "shuffling")
    assert "Missing: AS, 5H. Surplus: KD." in table.view.alarms[0].text.en


def test_a_deck_dealt_as_it_was_read_through_is_suspect(stud):
    cards = shuffled(4)
    stud.do("check_deck")
    stud.deal(" ".join(cards))
    stud.do("end_check")
    assert (stud.alarms, stud.phase) == ([], "betting")
    stud.chips("1.ante", "2.ante")
    stud.deal(" ".join(cards[10:25]))
    stud.refuses("check_deck")
    stud.lift("1.ante", "2.ante")
    stud.do("reveal")
    assert stud.alarms == ["shuffle_suspect"]
