"""A supervisor's forms in the pit, at a table that plays while they are filled."""

import pytest
from playwright.sync_api import expect

from tests.pit.floors import deal, win

pytestmark = [pytest.mark.needs("chromium"), pytest.mark.needs("mosquitto")]

SUBMIT, CONFIRM, DONE = ".remedies [type=submit]", "[data-review=confirm]", "#panel .done"


def fill(screen, action, **fields):
    screen(f"[data-remedy={action}]").click()
    for name, value in fields.items():
        control = screen(f".remedies [name={name}]")
        (control.fill if name in ("amount", "round", "reason") else control.select_option)(value)


def record(screen, action, **fields):
    fill(screen, action, reason="Seen on camera", **fields)
    screen(SUBMIT).click()
    if action in ("adjust", "void", "revise"):
        screen(CONFIRM).click()
    expect(screen(DONE)).to_contain_text("Done")


def begin(table, cards, *amounts):
    if table.engine.table.phase == "burning":
        deal(table, "2C")
    for seat, amount in enumerate(amounts, 1):
        assert table.send("bet", seat=seat, spot="main", amount=amount).ok
    deal(table, cards)


def hands(state):
    return [[card["card"] for card in hand["cards"]] for seat in state["seats"] for hand in seat["hands"]]


def test_a_round_is_revised_after_paying_has_ended_and_the_panel_shows_the_difference(stage):
    table = stage.table()
    with stage.playing(table):
        win(table)
    screen = stage.panel(table)
    record(screen, "revise", n="3", card="5D")
    expect(screen(".revised")).to_contain_text("Seat 1 −20")
    assert [(each["round"], each["amount"]) for each in stage.events(table, "round_adjusted")] == [(1, -2000)]
    stage.archived(table)
    stage.go(f"rounds?table={table.id}")
    expect(screen(".cloth .line.lose")).to_contain_text("Bet▼ −10")
    expect(screen(".cloth .totals")).to_have_text("Seat 1 −10House +10")


def test_a_card_is_moved_and_a_stake_put_outside_the_limits(stage):
    table = stage.table()
    with stage.playing(table):
        begin(table, "2S 3S 4S 5S 6S 7S", 1000, 1000)
    screen = stage.panel(table)
    record(screen, "correct", change="move", n="5", before="4")
    assert hands(stage.state(table)) == [["2S", "6S"], ["3S", "5S"]]
    record(screen, "correct", what="bet", seat="2", outside_limits="true", amount="2")
    assert stage.state(table)["seats"][1]["stacks"][0]["amount"] == 200


def test_cards_dealt_during_paying_open_the_next_round_and_adjust_offers_the_round_that_is_held(stage):
    table = stage.table()
    with stage.playing(table):
        win(table)
        begin(table, "TS 9H TD TC", 1000)
        for do in ("stand", "reveal"):
            table.send(do)
        deal(table, "5S")
    screen = stage.panel(table)
    fill(screen, "adjust")
    expect(screen(".remedies [name=round]")).to_have_value("2")
    record(screen, "ruling", remedy="next_round")
    assert stage.events(table, "ruling_made")[0]["remedy"] == "next_round"


def test_a_face_down_card_is_inserted_at_the_end(stage):
    table = stage.table()
    with stage.playing(table):
        begin(table, "TS 9H 5D", 1000)
    record(stage.panel(table), "correct", change="insert", card="null")
    assert [card["card"] for card in stage.state(table)["bank"]["cards"]] == ["9H", None]


def test_a_misdeal_is_mended_from_the_pit(stage):
    table = stage.table()
    with stage.playing(table):
        begin(table, "TS 5H 9H 8D 6C 8C 2D", 1000, 1000)
    screen = stage.panel(table)
    fill(screen, "mend", suggestion="1")
    expect(screen(".note-on-form")).to_contain_text("Seat 2: 5♥\ufe0e (2) 6♣\ufe0e (5) 2♦\ufe0e (7)")
    screen(SUBMIT).click()
    expect(screen(DONE)).to_contain_text("Done")
    assert hands(stage.state(table)) == [["TS", "8D"], ["5H", "6C", "2D"]]


def test_an_adjustment_outlasts_rounds_and_escape_and_is_confirmed_then_stated(stage):
    table = stage.table()
    with stage.playing(table):
        win(table)
    screen = stage.panel(table)
    fill(screen, "adjust", seat="1", reason="Short paid", amount="12")
    with stage.playing(table):
        win(table, cards="2S 9H 3D TC")
        begin(table, "4S", 1000)
    expect(screen("#panel [data-card='4S']")).to_be_visible()
    screen.page.keyboard.press("5")
    screen.page.keyboard.press("Escape")
    screen(".reasons button").first.click()
    screen(SUBMIT).dblclick()
    expect(screen(".review")).to_contain_text("Round 1: the house pays 125 CAD to the player at seat 1.")
    expect(screen(".review .of-table")).to_have_text(table.id)
    expect(screen(".played")).to_have_text("10♠\ufe0e 10♦\ufe0e · Bet +10")
    expect(screen(".doubt")).to_have_count(0)
    screen.page.keyboard.press("Enter")
    assert stage.events(table, "round_adjusted") == []
    screen(CONFIRM).dblclick()
    expect(screen(DONE)).to_contain_text("recorded: Round 1: the house pays 125 CAD")
    screen("[data-remedy=adjust]").dispatch_event("click", {"detail": 2})
    expect(screen(DONE)).to_contain_text("125 CAD")
    [adjusted] = stage.events(table, "round_adjusted")
    assert (adjusted["round"], adjusted["amount"], adjusted["reason"]) == (1, 12500, "Short paid · Dealer’s error")


def test_the_replay_offers_an_adjustment_and_an_unlikely_one_is_questioned(stage):
    table = stage.table()
    with stage.playing(table):
        for _ in range(3):
            win(table)
        table.send("adjust", "supervisor", round=2, seat=4, amount=500, reason="Earlier")
    stage.archived(table)
    screen = stage.go(f"rounds?table={table.id}&round=2")
    screen("#adjust").click()
    expect(screen(".remedies [name=round]")).to_have_value("2")
    fill(screen, "adjust", seat="4", sign="-1", amount="2500000", reason="Overpaid")
    screen(SUBMIT).click()
    expect(screen(".review h3")).to_contain_text("takes 2,500,000 CAD from the player")
    expect(screen(".doubt")).to_contain_text(["did not play", "maximum bet of 500", "adjusted already: +5"])
    expect(screen(CONFIRM)).to_have_text("Record it anyway")
    screen("[data-review=back]").click()
    expect(screen(".remedies [name=amount]")).to_have_value("2500000")


def test_a_form_never_moves_to_another_alarm_or_round(stage):
    table = stage.table()
    with stage.playing(table):
        begin(table, "TS 5H 9H 8D 6C 8C", 1000, 1000)
        for seat in (1, 2):
            fields = {"change": "replace", "seat": seat, "spot": "main", "amount": 100, "outside_limits": True}
            assert table.send("correct", "supervisor", reason="Under", **fields).ok
    first, second = (each["alarm"] for each in stage.state(table)["alarms"])
    screen = stage.panel(table)
    fill(screen, "acknowledge", alarm=str(first), reason="About the first")
    with stage.playing(table):
        table.send("acknowledge", "supervisor", alarm=first)
    expect(screen(".remedies .problem")).to_contain_text("answered already")
    screen(".remedies [name=reason]").press("Enter")
    expect(screen(SUBMIT)).to_be_disabled()
    fill(screen, "void", reason="Drink spilt")
    with stage.playing(table):
        table.send("void", "supervisor", reason="Another’s")
        begin(table, "4S", 1000)
    expect(screen("#panel [data-card='4S']")).to_be_visible()
    expect(screen(".remedies .problem")).to_contain_text("Round 1 has ended")
    expect(screen(SUBMIT)).to_be_disabled()
    stage.go("floor")
    stage.panel(table)
    expect(screen(".remedies [name=reason]")).to_have_value("Drink spilt")
    assert second not in [each["alarm"] for each in stage.events(table, "alarm_cleared")]
