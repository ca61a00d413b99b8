"""The ways in which a dealer errs. Each changes a cloth's happenings, or gives False if it has no room there.

A mistake also notes the remedy that the manual gives for it: a function that takes the table's number of a card, and
gives a command and its fields.
"""

from dataclasses import replace
from functools import partial

from tests.faults.felt import Step


def _any(cloth, found):
    return cloth.rng.choice(found) if found else None


def _key(cloth, do):
    keys = cloth.find("key") + cloth.find("screen")
    return _any(cloth, [each for each in keys if each.step.do == do and each.heard and not each.why])


def _insert_decision(cloth, key):
    step, card = key.step, cloth.card_after(key.at_ms)
    if step is not cloth.dealt:
        fields = {"change": "insert", "decision": step.do, "seat": step.to}
        cloth.remedies.append((card, lambda n: ("correct", fields | {"n": n(card.step)})))


def missed_key(do, cloth):
    if key := _key(cloth, do):
        key.heard = False
        _insert_decision(cloth, key)
    return bool(key)


def late_key(do, cloth):
    """It is pressed just after the card that should have followed it."""
    key = _key(cloth, do)
    card = key and cloth.card_after(key.at_ms)
    keys = cloth.find("key") + cloth.find("screen")
    if not card or any(key.at_ms < each.at_ms < card.at_ms for each in keys):
        return False
    _insert_decision(cloth, key)
    late_ms = cloth.rng.randint(200, 1000)
    cloth.delay(card.at_ms + 1, late_ms)
    key.at_ms, key.why = card.at_ms + late_ms, "late"
    return True


def key_twice(do, cloth):
    """The second press is too slow for `key_guard_ms`."""
    if key := _key(cloth, do):
        again_ms = cloth.rng.randint(350, 1200)
        cloth.delay(key.at_ms + 1, again_ms)
        cloth.happenings.append(again := replace(key, at_ms=key.at_ms + again_ms, why="again"))
        card, decision = cloth.card_after(key.at_ms), "stand" if key.name == "next" else key.name
        fields = {"change": "strike", "decision": decision}
        cloth.remedies.append((again, lambda n: ("correct", fields | {"n": card and n(card.step)})))
    return bool(key)


def next_too_soon(cloth):
    """Before one of the deal's last three cards, and again when the deal is over."""
    if cloth.house.deal_needs_a_key:
        cloth.add("key", "next", at_ms=cloth.rng.choice(cloth.deal[-3:]).at_ms - 150, step=Step("mistake"), why="early")
    return cloth.house.deal_needs_a_key


def forgotten_burn(cloth):
    cloth.happenings.remove(cloth.burn)
    first, second = cloth.deal[:2]
    cloth.remedies.append((second, lambda n: _insert(first.step, n(second.step))))
    return True


def card_not_read(cloth):
    """It left the shoe, and the shoe said nothing at all."""
    card = cloth.rng.choice(cloth.deal)
    card.heard, following = False, cloth.card_after(card.at_ms)
    cloth.remedies.append((card, lambda n: _insert(card.step, following and n(following.step))))
    return True


def _insert(card, before):
    value = {"card": card.card} if card.up else {"face_down": before is None}
    return "correct", {"change": "insert", "n": before, "about": card} | value


def seat_passed_over(cloth):
    """In the last pass of the deal. The seat gets its card when the dealer comes to it for a decision."""
    seat, deal = cloth.rng.choice(cloth.bets).to, cloth.deal
    card = [each for each in deal if each.step.to == seat][-1]
    if card is deal[-1] or not card.heard:
        return False
    instead, in_order = cloth.card_after(card.at_ms), cloth.house.game == "blackjack"
    turn = min(
        each.at_ms
        for each in cloth.happenings
        if each.at_ms > deal[-1].at_ms and each.kind in ("card", "step")
        if each.step.do == "reveal"
        or each.step.to == seat
        or (in_order and each.step.do != "chips" and each.step.to != "dealer" and (each.step.to or 0) > seat)
    )
    gap_ms, closes_ms = instead.at_ms - card.at_ms, instead.at_ms
    cloth.delay(turn, cloth.pace.decision() + cloth.pace.deal())
    card.at_ms, cloth.passed_over = turn, card
    cloth.delay(closes_ms, -gap_ms)
    cloth.remedies.append(
        (instead, lambda n: ("correct", {"change": "move", "n": n(card.step), "before": n(instead.step)}))
    )
    return True


def _unheard(cloth, spot):
    for each in cloth.happenings:
        each.heard &= each.name != spot and not (
            each.kind == "platform" and spot == "{seat}.{spot}".format(**each.value)
        )


def missed_bet(cloth):
    """The chips lie beside their spot, so that nothing tells the table of them."""
    bets = [bet for bet in cloth.bets if bet.fields["spot"] in ("main", "ante", "player", "banker")]
    if len(bets) < 2:  # With none at all, the first card holds the table.
        return False
    bet = cloth.rng.choice(bets)
    _unheard(cloth, "{seat}.{spot}".format(**bet.fields))
    cloth.remedies.append((cloth.deal[0], lambda n: ("correct", {"change": "insert"} | bet.fields)))
    return True


def missed_bet_and_pause(cloth):
    """The dealer stops for up to four seconds just where the table's count ends."""
    each_seat = 2 if cloth.house.game == "blackjack" else 5
    cloth.delay(cloth.deal[-each_seat].at_ms, cloth.rng.randint(1000, 4000))
    return missed_bet(cloth)


def missed_bet_and_platform(cloth):
    """A platform sends decisions while the last cards are dealt."""
    do = "stand" if cloth.house.game == "blackjack" else "fold"
    each_seat = 2 if do == "stand" else 5
    for card in cloth.deal[-each_seat - 1 : -1]:
        cloth.add("early", do, {"seat": cloth.bets[0].to}, at_ms=card.at_ms + 100)
    return missed_bet(cloth)


def phantom_bet(cloth):
    """Something lies on the spot of a seat that is dealt no cards."""
    seat = _any(cloth, sorted(set(range(1, 8)) - {bet.to for bet in cloth.bets}))
    if seat:
        fields = {"seat": seat, "spot": cloth.bets[0].fields["spot"]}
        cloth.put("{seat}.{spot}".format(**fields), 500, Step("bet"), at_ms=cloth.burn.at_ms, why="phantom")
        cloth.remedies.append((cloth.deal[0], lambda n: ("correct", {"change": "strike"} | fields)))
    return bool(seat)


def missed_chips(cloth):
    """Insurance or a raise lies beside its spot."""
    made = _any(cloth, cloth.find("step", lambda each: each.step.do == "chips"))
    if made:
        fields = {"seat": made.step.to, "spot": made.step.fields["spot"]}
        _unheard(cloth, "{seat}.{spot}".format(**fields))
        cloth.remedies.append((made, lambda n: ("bet", fields)))
    return bool(made)


def missed_fold(cloth):
    """The ante is left lying until the seats are paid."""
    made = _any(cloth, cloth.find("step", lambda each: each.step.do == "fold"))
    for each in cloth.happenings if made else ():
        each.heard &= each is made or each.step is not made.step
    cloth.remedies += [(made, lambda n: ("fold", {"seat": made.step.to}))] * bool(made)
    return bool(made)


def _extra_card(cloth, step, after_ms, gap_ms):
    cloth.delay(after_ms + 1, gap_ms)
    return cloth.add("card", step=step, at_ms=after_ms + gap_ms)


def _discard(cloth):
    """A card that goes to nobody counts as face down only in a game that has others."""
    return Step("card", cloth.draw(), up=all(each.step.up for each in cloth.deal))


def stray_card(cloth):
    """With the bets down and before the deal."""
    stray = _extra_card(cloth, _discard(cloth), cloth.began_ms, 1500)
    cloth.remedies.append((stray, lambda n: ("correct", {"change": "strike", "n": n(stray.step)})))
    return True


def card_read_twice(cloth):
    """In the deal, and too slowly for `reread_ms`."""
    card = cloth.rng.choice(cloth.deal)
    again = _extra_card(cloth, replace(card.step, to=None, in_deal=False), card.at_ms, cloth.pace.deal())
    for landing in cloth.find("sensor", lambda each: each.step is card.step):
        landing.at_ms = again.at_ms
    cloth.remedies.append((again, lambda n: ("correct", {"change": "strike", "n": n(again.step)})))
    return True


def card_too_many(cloth):
    """Straight after the round's last card."""
    if cloth.script.steps[-1].do == "card":
        _extra_card(cloth, _discard(cloth), cloth.find("card")[-1].at_ms, cloth.pace.deal())
    return cloth.script.steps[-1].do == "card"


def resume_by_reflex(cloth):
    """A doubtful deal is resumed with no look at the felt. It does nothing alone, so it is only a second mistake."""
    cloth.resumes_by_reflex = True
    return True


def of_keys(keys):
    ways = {"missed": missed_key, "twice": key_twice, "late": late_key}
    return {f"{name} {how}": partial(mistake, do) for name, do in keys.items() for how, mistake in ways.items()}


OF_THE_COUNT = {
    "Missed bet": missed_bet,
    "Phantom bet": phantom_bet,
    "Forgotten burn": forgotten_burn,
    "Stray card before the deal": stray_card,
    "Card of the deal read twice": card_read_twice,
    "Card of the deal not read at all": card_not_read,
}
_OF_A_HIDDEN_DEAL = of_keys({"Next after the deal": "dealt"}) | {
    "Next too soon": next_too_soon,
    "Missed bet, and a pause": missed_bet_and_pause,
    "Missed bet, and a platform's command": missed_bet_and_platform,
    "Seat passed over": seat_passed_over,
}
_BLACKJACK_KEYS = {"Stand": "stand", "Double": "double", "Split": "split", "Close of insurance": "next"}
MISTAKES = {
    "blackjack": of_keys(_BLACKJACK_KEYS | {"Reveal": "reveal"})
    | _OF_A_HIDDEN_DEAL
    | OF_THE_COUNT
    | {"Card too many at the end": card_too_many, "Insurance beside its spot": missed_chips},
    "stud": of_keys({"Buy": "buy"})
    | {"Reveal missed": partial(missed_key, "reveal"), "Reveal twice": partial(key_twice, "reveal")}
    | {name: mistake for name, mistake in _OF_A_HIDDEN_DEAL.items() if name != "Next after the deal late"}
    | OF_THE_COUNT
    | {"Raise beside its spot": missed_chips, "Fold not collected": missed_fold},
    "baccarat": OF_THE_COUNT | {"Card too many at the end": card_too_many},
}
