"""What is typed goes where it was meant, or nowhere, and the page says which. The table plays meanwhile."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.needs("chromium")

ONE_ROUND = "TS 9H KD 8C next reveal"


@pytest.fixture
def keyed(make_table):
    return make_table(sensors=False, table={"pay_seconds": 10})


def stakes(table):
    return {(seat.seat, stack.bet): stack.amount for seat in table.view.seats for stack in seat.stacks}


def test_the_next_stakes_are_keyed_while_paying_and_across_its_end(keyed, open_stage):
    dealer = open_stage(keyed)
    dealer.keys("1 5↵")
    dealer.play(ONE_ROUND)
    dealer.keys("1 10↵ 2 25↵")
    expect(dealer(".coming")).to_have_text(["→ 10", "→ 25"])
    expect(dealer(".receipt")).to_have_text("✓ Seat 2, Bet, next round: 25")
    dealer.keys("3")
    dealer.wait(10_000)
    dealer.keys("25↵")
    assert (keyed.phase, stakes(keyed)) == ("betting", {(1, "main"): 1000, (2, "main"): 2500, (3, "main"): 2500})
    assert not keyed.view.shoe.cut_card


@pytest.mark.parametrize("meanwhile", ["TS", "TS ?"])
def test_a_stake_that_comes_too_late_is_named_and_its_other_figures_do_nothing(keyed, open_stage, meanwhile):
    dealer = open_stage(keyed)
    dealer.keys("2↵ 3 1")
    dealer.play(meanwhile)
    expect(dealer(".lasting")).to_contain_text("Seat 3, Bet: 1 was not recorded.")
    assert dealer.heard()
    dealer.wait(60_000)
    dealer.keys("2 + 5↵")
    assert (len(dealer.sent), stakes(keyed)) == (1, {(2, "main"): None})


def test_a_stake_whose_chips_were_sensed_is_finished_during_the_deal(table, open_stage):
    table.chips("3.main")
    dealer = open_stage(table)
    dealer.keys("3 2")
    dealer.play("TS 9H")
    dealer.keys("5↵")
    assert stakes(table) == {(3, "main"): 2500}


def test_a_lost_link_spoils_the_whole_sequence(keyed, open_stage):
    dealer = open_stage(keyed)
    for before, during, after in (("3 1", "2", "5↵"), ("", "3", "25↵")):
        dealer.keys(before)
        dealer.sync({"type": "link", "lost": "broker"}).keys(during)
        dealer.sync({"type": "link", "lost": None}).keys(after)
    dealer.keys("4 10↵")
    assert stakes(keyed) == {(4, "main"): 1000}


def test_an_amount_that_is_none_ends_its_sequence(keyed, open_stage):
    dealer = open_stage(keyed)
    dealer.keys("1 0↵ 2 1↵ 3 25↵")
    assert stakes(keyed) == {(3, "main"): 2500}
    expect(dealer(".lasting")).to_contain_text(["Seat 1, Bet: 0 was not", "Seat 2, Bet: 1 was not"])


def test_figures_double_only_after_the_key_for_it(keyed, open_stage):
    dealer = open_stage(keyed)
    dealer.keys("1 10↵")
    dealer.play("6S 9H 5D 8C")
    dealer.keys("1 5↵")
    expect(dealer(".lasting")).to_have_text("Seat 1, Bet: 5 was not recorded. Bet takes no amount now.")
    dealer.tap("[data-seat='1']")
    expect(dealer(".chip")).to_have_count(0)
    dealer.keys("- 1 * 5↵")
    assert stakes(keyed) == {(1, "main"): 1000, (1, "double"): 500}


def test_under_an_ace_figures_are_the_missing_stake_and_half_the_bet_is_half(keyed, open_stage):
    dealer = open_stage(keyed)
    dealer.keys("1↵")
    dealer.play("TS AH 9D KC")
    dealer.tap("[data-seat='1']")
    expect(dealer("[aria-pressed=true]")).to_have_text("Bet")
    dealer.keys("- 1 20↵ 1 5↵")
    assert stakes(keyed) == {(1, "main"): 2000}
    dealer.keys("1 + 4↵")
    assert stakes(keyed)[1, "insurance"] == 400
    dealer.keys("1↵")
    assert stakes(keyed)[1, "insurance"] == 1000


def test_a_stake_keyed_again_replaces_the_first_and_makes_no_side_bet(make_table, open_stage):
    stud = make_table("stud", sensors=False)
    open_stage(stud).keys("1 5↵ 1 25↵ 2 10↵ 2↵")
    assert stakes(stud) == {(1, "ante"): 2500, (2, "ante"): None}


def test_figures_for_a_seat_that_is_deciding_are_its_missing_stake(stud, open_stage):
    stud.chips("1.ante")
    stud.deal("3H 3D 8S 8C 2H AD KD 4C 6S 9C")
    open_stage(stud).keys("1↵ 1 25↵")
    assert stakes(stud) == {(1, "ante"): 2500}


def test_insurance_with_no_chips_is_shown_and_its_loss_is_told(table, open_stage):
    table.bet(1, 10)
    table.deal("TS AH 9D 7C")
    dealer = open_stage(table)
    dealer.keys("1↵")
    expect(dealer("[data-seat='1'] .bare")).to_have_text("Insurance: keyed, no chips")
    expect(dealer("#toast")).to_have_text("Seat 1, Insurance: Half the bet is keyed, but no chips are sensed yet.")
    dealer.play("next")
    expect(dealer(".lasting")).to_have_text("Seat 1, Insurance: keyed, but no chips were sensed. It is not in play.")


@pytest.mark.parametrize(("key", "do"), [("2", "cut_card"), ("3", "new_shoe")])
def test_no_stray_sequence_changes_the_shoe(keyed, open_stage, key, do):
    dealer = open_stage(keyed)
    dealer.keys(f"0{key}5↵ 0↵ 0{key}↵ 0{key}.5↵")
    assert dealer.sent == []
    dealer.keys(f"0{key}*")
    assert [each["do"] for each in dealer.sent] == [do]


@pytest.mark.parametrize("keys", ["9 25↵", "8 25↵", ". 1↵", "*"])
def test_a_dead_key_is_seen_and_heard(make_table, open_stage, keys):
    dealer = open_stage(make_table("stud", sensors=False))
    dealer.keys(keys)
    expect(dealer(".passing")).to_contain_text("does nothing now")
    assert (dealer.heard(), dealer.sent) == (True, [])


def test_a_hold_leaves_a_form_as_it_was_typed_and_the_keypad_closes_it(keyed, open_stage):
    dealer = open_stage(keyed)
    dealer.keys("1↵ 07")
    dealer.page.keyboard.type("ann-1")
    dealer.play("?")
    expect(dealer("#toast")).to_contain_text("The shoe could not read a card.")
    expect(dealer("[name=name]")).to_have_value("ann-1")
    dealer.keys("-")
    expect(dealer("#sheet")).to_be_hidden()


def test_a_tap_on_its_way_to_a_chip_presses_nothing_beneath(keyed, open_stage):
    keyed.bet(1, 10)
    dealer = open_stage(keyed)
    dealer.tap("[data-seat='2']")
    dealer.wait(1000)
    dealer.play("TS 9H KD 8C")
    box = dealer("[data-do=next]").bounding_box()
    dealer.page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
    assert dealer.sync().sent == []


def test_the_keypad_alone_signs_on_with_num_lock_off_and_mends_a_name(keyed, open_stage):
    dealer = open_stage(keyed)
    dealer.keys("07 12↵ 34")
    expect(dealer("[name=name]")).to_have_value("12")
    dealer.keys("+ 56 + 78")
    expect(dealer("[name=password]")).to_have_value("78")
    dealer.keys("↵")
    assert keyed.view.dealer == "56"


COVERED_BY_A_NOTICE = """() => {
  const notices = document.querySelector("#toast").getBoundingClientRect();
  return [...document.querySelectorAll("#page *, #sheet *")]
    .filter((part) => part.checkVisibility() && part.getBoundingClientRect().top < notices.bottom - 1)
    .map((part) => part.tagName);
}"""


def test_a_notice_covers_nothing_and_goes_with_its_cause(table, open_stage):
    table.bet(1, 10)
    table.deal("TS AH 9D 7C")
    dealer = open_stage(table)
    dealer.keys("1↵ 1")
    expect(dealer(".passing")).to_contain_text("no chips are sensed yet")
    assert dealer.page.evaluate(COVERED_BY_A_NOTICE) + dealer.overflows() == []
    dealer.keys("-")
    dealer.play("1000 +1.insurance")
    dealer.wait(1000)
    expect(dealer("#toast")).to_be_empty()


def test_the_notice_of_a_lost_stake_goes_when_that_stake_is_keyed(keyed, open_stage):
    dealer = open_stage(keyed)
    dealer.keys("1 0↵ 2 0↵ 1 25↵")
    expect(dealer(".lasting")).to_contain_text(["Seat 2"])
    expect(dealer(".lasting")).to_have_count(1)


def test_a_dropped_amount_is_seen_and_heard_until_it_is_keyed_again(keyed, open_stage):
    dealer = open_stage(keyed)
    dealer.sync(*({"type": "amount_dropped", "seat": seat, "spot": "main", "amount": 10_000} for seat in (1, 2)))
    expect(dealer(".dropped span")).to_have_text(["Seat 1, Bet: 100", "Seat 2, Bet: 100"])
    assert dealer.heard()
    dealer.keys("1 50↵")
    expect(dealer(".dropped span")).to_have_text(["Seat 2, Bet: 100"])
    dealer.keys("2 50↵")
    expect(dealer(".dropped")).to_have_count(0)
