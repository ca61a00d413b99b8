"""The read-through of the cards, and evidence of a bad shuffle."""

import random
from itertools import permutations

import pytest

from croupier.cards import DECK
from croupier.table.shoe import unshuffled_discards
from croupier.table.shoe.shuffle import factory_runs, is_suspect
from croupier.table.shoe.unshuffled_discards import RackSearch, racked
from tests.table.racks import BLACKJACK_LENGTHS, TwoSets, false_alarms, is_caught, is_caught_at_once, setup_for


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
    kept = 2 * 416 * 416 * (8 / 405) ** 12
    assert factory + kept < 1e-7
    assert factory + kept + 2 / unshuffled_discards.ODDS < 1e-4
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


@pytest.mark.parametrize(
    ("game", "rules"),
    [("blackjack", {"decks": 1}), ("blackjack", {"decks": 8}), ("blackjack", {"shuffle": "each_round"}), ("stud", {})],
)
def test_a_rack_that_went_back_unshuffled_is_caught_within_forty_of_its_cards(game, rules):
    setup = setup_for(game, **rules)
    assert sum(is_caught(setup, seats=1 + seed % 7, seed=seed) for seed in range(21)) >= 20


@pytest.mark.parametrize(("game", "rules"), [("blackjack", {"decks": 6}), ("stud", {})])
def test_so_is_the_rack_of_either_of_two_sets_that_take_turns(game, rules):
    setup = setup_for(game, **rules)
    assert sum(is_caught(setup, 1 + seed % 7, seed, TwoSets) for seed in range(14)) >= 13


def test_an_order_that_comes_back_after_the_other_sets_turn_is_suspect_across_a_restart(make_table):
    table = make_table("baccarat", rules={"burn": 0})
    first, other = "9S 2H KD 5C  4D 8C 3S QH  TH 7D 9D JC", "8H 3C JS 2D  KC 9C 6H TS  4S 2C 5H AD"
    for cards, alarms in ((first, []), (other, []), (first, ["shuffle_suspect"])):
        for round_ in cards.split("  "):
            table.deal(round_)
            table.do("next")
        assert table.alarms == alarms
        table.do("new_shoe", "new_shoe")
        table.restart()


def test_one_missed_shuffle_at_stud_is_caught_in_the_next_round_from_two_seats_up():
    assert all(is_caught_at_once(setup_for("stud"), seats, seed=seats) for seats in range(2, 8))


@pytest.mark.parametrize("deal", [(1, 52, BLACKJACK_LENGTHS), (6, 100, BLACKJACK_LENGTHS), (1, 12, (2, 3))])
def test_fair_shuffles_reach_any_odds_no_more_often_than_the_bound_says(monkeypatch, deal):
    assert false_alarms(500, *deal) == 0
    monkeypatch.setattr(unshuffled_discards, "ODDS", 5)  # low enough for a short run to reach
    assert 0 < false_alarms(1000, *deal) < 1000 / 5


def test_a_burn_between_two_hands_does_not_part_their_evidence():
    hands = racked([["2S", "9H", "KD"], ["5C", "5D", "JH"]])
    assert RackSearch(hands, decks=6).finds("KD2S9H" + "7C" + "JH5D5C")
    assert not RackSearch(hands, decks=6).finds("KD2S9H" + "7C" + "JH5D4C")


def test_a_corrected_card_is_weighed_as_it_now_stands():
    search = RackSearch(racked([["2S", "9H", "KD"], ["5C", "5D", "JH"]]), decks=6)
    assert not search.finds("KD2S8H")
    assert search.finds("KD2S9HJH5D5C")


def test_a_rack_is_written_as_the_journals_hold_it():
    assert racked([["2S", "AS"], ["7D"], ["2H", "2D", "AC"]]) == "am nAZ "


def fold_a_round(stud, cards):
    stud.chips("1.ante")
    stud.deal(cards)
    stud.lift("1.ante")
    stud.do("reveal")


def test_ten_cards_must_come_back_twice_across_restarts_and_the_alarm_waits_for_the_rounds_end(stud):
    for cards in ("2S 9H KD 5C JH 3D 8C QS 6H TD", "9H 2S JH KD 5C 8C 3D TD QS 6H"):
        fold_a_round(stud, cards)
        stud.do("next")
        stud.restart()
    stud.chips("1.ante")
    stud.deal("QS TD 3D 6H 8C JH 5C KD 9H 2S")
    stud.lift("1.ante")
    assert stud.alarms == []
    stud.do("reveal")
    assert stud.alarms == ["shuffle_suspect"]


def test_evidence_gathers_over_rounds_and_restarts(make_table):
    table = make_table(rules={"burn": 0})

    def play(cards):
        table.restart()
        table.chips("1.main")
        table.deal(cards)
        table.do("stand", "reveal", "next")

    for cards in ("TS 9H KD 8C", "JH QC 9D 9S", "KS TC 7H QD"):
        play(cards)
    table.do("new_shoe")
    play("KD TS 9H 8C")
    play("9S QC JH 9D")
    assert table.alarms == []
    play("TH JD 9C KC")
    assert table.alarms == ["shuffle_suspect"]


def test_a_stud_hand_is_known_without_the_card_that_its_player_gave_up(stud):
    stud.chips("1.ante")
    stud.deal("2S 9H KD 5C JH 3D 3C QS 6H TD")
    stud.chips("1.raise")
    stud.do("buy", seat=1)
    stud.deal("9C")
    stud.do("reveal")
    stud.do("discard", seat=1, card="KD")
    stud.lift("1.ante", "1.raise")
    stud.do("next")
    stud.chips("1.ante", "2.ante")
    stud.deal("9C JH 5C 9H 2S 4D 7S AH 8D QC 2H 6C TS KH 4S")
    stud.do("void")
    assert stud.alarms == ["shuffle_suspect"]
