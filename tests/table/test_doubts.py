"""When the record and the felt may have parted, the table holds and shows nothing that rests on the doubt."""

import pytest

from croupier.daemon.deferring import MAX_DEFERRED, Deferring
from croupier.table import inputs
from tests.support.virtual import COMMAND, TIME, play


@pytest.fixture
def guarded(make_table):
    def make(game="blackjack", seats=1, **rules):
        table = make_table(game, table={"deal_guard_ms": 700}, rules=rules)
        for seat in range(1, seats + 1):
            table.bet(seat, 10)
        return table

    return make


def deal(table, cards, pace_ms=500):
    """A number among the cards is a further pause, in milliseconds."""
    for word in cards.split():
        table.wait(int(word) if word.isdigit() else pace_ms)
        if not word.isdigit():
            table.deal(word)


@pytest.mark.parametrize(
    ("seats", "burn", "cards"),
    [
        pytest.param(1, 1, "TS 6C 4D KC 2000 5S", id="a forgotten burn"),
        pytest.param(2, 0, "TS 6C 4D KC 2000 2S 2000 3S", id="a phantom bet"),
        pytest.param(2, 0, "TS 6C 4D KC 2000 2S 3S", id="a phantom bet, and a quick second hit"),
        pytest.param(3, 0, "TS 9S 8S 6C 4D 3D KC 2000 5S", id="a seat passed over"),
    ],
)
def test_a_hit_that_completes_a_wrong_count_shows_nothing(guarded, seats, burn, cards):
    table = guarded(seats=seats, burn=burn)
    deal(table, cards)
    table.wait(60_000)
    for key in ("next", "stand", "reveal"):
        table.press(key)
    assert (table.view.hold.code, table.paid, table.view.suggestions) == ("deal_doubtful", {}, [])
    assert not any(table.has_published(card) for card in cards.split() if not card.isdigit())


@pytest.mark.parametrize("cards", ["1500 TS 1500 9S 1500 6C 1500 TD 1500 9D 1500 KC", "TS 9S 4000 6C TD 9D KC"])
def test_a_slow_dealer_and_an_early_pause_hold_nothing(guarded, cards):
    table = guarded(seats=2)
    deal(table, cards)
    table.do("next")
    assert (table.phase, table.alarms) == ("playing", [])


@pytest.mark.parametrize(
    ("cards", "pace_ms"),
    [
        pytest.param("7H 9000 TS 6C 4D 500 KC", 400, id="a stray first card"),
        pytest.param("TS 9S 6C TD 9D KC", 900, id="a missed bet"),
    ],
)
def test_the_guard_outlasts_the_dealers_own_pace(guarded, cards, pace_ms):
    table = guarded()
    deal(table, cards, pace_ms)
    assert table.phase == "held"
    assert not table.has_published("KC")


def test_resume_shows_a_deal_that_was_only_slow_and_asks_for_what_followed(guarded):
    table = guarded()
    deal(table, "TS 9H 2D 2000 KC 2000 7S")
    table.do("resume")
    assert (table.hand(1), table.has_published("7S")) == ("TS 2D -", False)
    table.do("key_card", n=5, card="7S")
    assert (table.hand(1), table.of_type("play_resumed")[0]["code"]) == ("TS 2D 7S", "deal_doubtful")


def test_the_time_taken_over_a_no_read_is_no_pause(guarded):
    table = guarded()
    deal(table, "TS 9H ? 3000 2D 3000")
    table.do("resume")
    deal(table, "3000 KC 1200")
    table.do("next")
    assert (table.phase, table.alarms) == ("playing", ["unreadable_card"])


def test_a_stud_deal_is_doubted_alike(guarded):
    table = guarded("stud")
    deal(table, "3H AD 3D KD 8S 4C 8C 6S 2H 5000 9C")
    assert table.view.hold.code == "deal_doubtful"


@pytest.mark.parametrize(("cards", "before"), [("TS 9S 6C TD KC 2000 9D", 5), ("TS 6C TD 9S KC 2000 9D", None)])
def test_one_correction_leaves_a_card_where_it_was_dealt_late(guarded, cards, before):
    """Seat 2 was passed over for its second card; or the dealer for the up card, which came after seat 1's second."""
    table = guarded(seats=2)
    deal(table, cards)
    if before:
        table.do("correct", change="move", n=6, before=before)
        table.do("key_card", n=6, card="9D")
    else:
        table.do("correct", change="move", n=4, before=3)
    table.do("next")
    hands = (table.hand(1), table.hand(2), table.hand())
    assert hands == (("TS TD", "9S 9D", "6C -") if before else ("TS TD", "6C KC", "9S -"))


@pytest.mark.parametrize("how", ["wired", "press"])
def test_a_card_after_a_refused_key_is_set_aside_until_resume(table, how):
    table.bet(1, 10)
    table.deal("TS 9C 8D TC")
    if how == "wired":
        table.press("reveal")
    else:
        assert table.send("press", key="reveal").code == "not_allowed"
    table.deal("2D")
    assert (table.view.hold.code, table.has_published("2D")) == ("out_of_step", False)
    table.restart()
    table.do("resume", "resume")
    assert table.hand(1) == "TS 8D 2D"


def test_a_refused_command_or_a_key_that_is_then_put_right_holds_nothing(table):
    table.bet(1, 10)
    table.bet(2, 10)
    table.deal("TS 2S 9C 2D 3S TC")
    table.refuses("reveal")
    table.deal("4D")
    table.press("split")
    table.press("next")
    table.deal("5D")
    assert (table.alarms, table.hand(2)) == ([], "2S 3S 5D")


def test_a_key_refused_during_another_hold_is_not_lost_in_silence(table):
    table.bet(1, 10)
    table.bet(2, 10)
    table.deal("TS 2S 9C 2D 3S TC ?")
    table.press("next")
    table.deal("KD")
    table.do("key_card", card="4D")
    assert (table.view.hold.code, table.paid) == ("out_of_step", {})
    table.do("mend", suggestion=1)
    assert (table.hand(1), table.hand(2)) == ("TS 2D 4D", "2S 3S KD")


def test_a_stall_holds_a_live_round_once_and_does_not_let_its_guard_run_out(guarded):
    table = guarded()
    table.feed(inputs.Stalled())
    table.deal("TS 9H 2D KC")
    table.now_ms += 5000
    table.feed(inputs.Stalled())
    table.feed(inputs.Stalled())
    assert (table.alarms, table.has_published("TS")) == (["interrupted"], False)


class Platform:
    def __init__(self, table):
        self.table, self.replies = table, []
        self.deferring = Deferring(table.engine, self._apply, lambda _sent, reply: self.replies.append(reply.code))

    def _apply(self, happened, at_ms):
        return self.table.took(self.table.engine.apply(happened, at_ms, TIME))

    def feed(self, happened):
        return self.deferring.apply(happened, self.table.now_ms)

    def send(self, role="platform", **fields):
        command = COMMAND.validate_python({"id": str(fields), "turn": self.table.view.turn} | fields)
        return self.feed(inputs.Commanded(role, "test", command))


def test_a_platforms_command_never_ends_the_guard(guarded):
    platform = Platform(table := guarded())
    table.deal("TS 9H 2C 9D")
    assert platform.send(do="stand") is None
    platform.feed(inputs.CardRead("3H"))
    assert (platform.replies, table.alarms, table.has_published("TS")) == (["stale"], ["unexpected_card"], False)


def test_a_platforms_command_acts_as_soon_as_the_deal_is_shown(make_table):
    platform = Platform(table := make_table(table={"deal_guard_ms": 700}, sensors=False))
    table.bet(1, 10)
    table.deal("TS AH 2C KD")
    platform.send(do="bet", seat=1, spot="insurance", amount=500)
    assert platform.send("dealer", do="next").ok
    table.do("next", "stand", "reveal")
    assert (platform.replies, table.nets) == ([None], {1: 0})


def test_a_platforms_command_acts_before_the_key_that_ends_the_deal(guarded):
    platform = Platform(table := guarded())
    table.deal("TS 9H TD KD")
    platform.send(do="stand")
    assert platform.send("dealer", do="reveal", turn=None).ok
    assert (platform.replies, table.nets) == ([None], {1: 10})


def test_deferred_commands_are_bounded(guarded):
    platform = Platform(table := guarded())
    table.deal("TS 9H 2C 9D")
    replies = [platform.send(do="double", amount=500 + extra) for extra in range(MAX_DEFERRED + 1)]
    assert [reply.code for reply in replies if reply] == ["not_allowed"]
    assert table.view.prompt.code == "wait"


STUD_DEAL = "3H 3D 8S 8C 2H AD KD 4C 6S 9C"


@pytest.mark.parametrize(("key", "net"), [({"do": "fold"}, -10), ({"do": "bet", "spot": "raise"}, 50)])
def test_old_chips_on_raise_and_a_collected_ante_need_a_key(stud, key, net):
    stud.chips("1.raise")
    stud.bet(1, 10)
    stud.deal(STUD_DEAL)
    stud.lift("1.ante")
    stud.refuses("reveal")
    stud.do(key.pop("do"), seat=1, **key)
    stud.do("reveal")
    assert stud.nets == {1: net}


@pytest.mark.parametrize("spot", ["ante", "bonus"])
def test_a_bet_that_is_lifted_before_a_raise_is_reported_even_if_it_comes_back(stud, spot):
    stud.bet(1, 10)
    stud.bet(1, 5, "bonus")
    stud.deal(STUD_DEAL)
    stud.lift(f"1.{spot}")
    stud.chips(f"1.{spot}")
    assert stud.alarms == []
    stud.chips("1.raise")
    assert [(alarm["code"], alarm["spot"]) for alarm in stud.of_type("alarm_raised")] == [("bet_removed", spot)]


@pytest.mark.parametrize("unseen", [False, True])
def test_an_amount_leaves_with_its_chips(table, caplog, unseen):
    table.bet(1, 500)
    if unseen:
        table.on.clear()
        table.restart()
    table.lift("1.main")
    table.chips("1.main")
    table.deal("AS 9H KD KC")
    table.restart()
    assert (table.paid, caplog.records) == ({1: None}, [])


def test_an_insurance_amount_leaves_with_its_chips_too(table):
    table.bet(1, 100)
    table.deal("TS AH 9D KC")
    table.bet(1, 5, "insurance")
    table.lift("1.insurance")
    table.chips("1.insurance")
    table.do("next", "stand", "reveal")
    assert table.nets == {1: 0}


def test_an_amount_may_name_its_round(table):
    table.refuses("bet", "stale", seat=1, spot="main", amount=10, round=2)
    table.do("bet", seat=1, spot="main", amount=10, round=1)


def test_a_dealer_who_overrules_a_platforms_amount_intervenes(table):
    table.do("bet", role="platform", seat=1, spot="main", amount=50)
    table.do("bet", seat=1, spot="main", amount=10)
    table.do("bet", role="platform", seat=2, spot="main", amount=50)
    table.do("clear_bet", seat=2, spot="main")
    table.do("bet", seat=1, spot="main", amount=20)
    assert [(each["seat"], each["amount"]) for each in table.of_type("dealer_intervened")] == [(1, 1000), (2, 0)]


@pytest.mark.parametrize(("amount", "net", "advice"), [(600, 500, "Give back 100.00"), (2, 2, "as it lies")])
def test_a_stake_outside_the_limits_plays_as_the_maximum_or_as_it_lies(table, amount, net, advice):
    table.chips("1.main")
    table.deal("TS 9H TD KC")
    where = {"seat": 1, "spot": "main", "amount": amount}
    table.refuses("bet", "bad_amount", **where)
    table.refuses("correct", "bad_amount", change="replace", **where)
    table.do("correct", change="replace", outside_limits=True, **where)
    table.do("stand", "reveal")
    assert (table.nets, table.alarms) == ({1: net}, ["outside_limits"])
    assert advice in table.view.alarms[0].text.en


def test_a_chattering_sensor_reads_unknown_and_raises_one_alarm(table):
    for _ in range(2):
        table.feed(inputs.Chattering("3.main"))
        assert table.view.spots["3.main"] == "unknown"
        table.feed(inputs.SpotChanged("3.main", False))
    assert (table.alarms, table.phase) == (["sensor_suspect"], "betting")


@pytest.mark.parametrize(
    ("game", "script"),
    [("blackjack", "TS 6H 9D 5C 20000 next 20000 reveal"), ("baccarat", "2S KH KD 7C")],
)
@pytest.mark.parametrize(("pause_ms", "phase"), [(14_999, "paying"), (15_000, "held")])
def test_a_card_that_comes_long_after_it_was_due_may_be_the_next_rounds(make_table, game, script, pause_ms, phase):
    table = make_table(game, sensors=False)
    table.bet(1, 10)
    play(table, f"{script} {pause_ms} 6S")
    assert (table.phase, table.has_published("6S")) == (phase, phase == "paying")
    if phase == "held":
        table.do("resume")
    assert table.nets == {1: 10}


def test_a_close_of_insurance_that_was_refused_as_too_soon_counts_when_a_card_follows(guarded):
    table = play(guarded(), "9C AD 7S 7C 800 next 1000 next")
    assert table.phase == "insurance"
    play(table, "1700 4S 2000 next 1000 reveal")
    assert (table.hand(1), table.nets, table.alarms) == ("9C 7S 4S", {1: 10}, [])
