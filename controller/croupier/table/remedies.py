"""The answers to holds and alarms, corrections apart."""

from itertools import takewhile
from typing import Final

from croupier.games.terms import Refusal, not_allowed, not_now
from croupier.messages import events
from croupier.messages.commands import Acknowledge, Adjust, KeyCard, Ruling, Void
from croupier.money import MAX_AMOUNT
from croupier.table import dealing, paying, prompts
from croupier.table.play import Drawn, Play
from croupier.table.situation import Hold, Plan, Sender, Situation
from croupier.words import Words

RESULT_STANDS: Final = not_allowed(
    "This round is settled, and its result stands. Use an adjustment.",
    "Ce coup est réglé et son résultat est acquis. Faites un ajustement.",
)
NO_ROUND: Final = not_allowed(
    "No round is in play. For a past round, use an adjustment.",
    "Aucun coup n’est en cours. Pour un coup passé, faites un ajustement.",
)
_VALUE_NEEDED: Final = not_allowed(
    "This card lies face up. Key its value.", "Cette carte est face visible. Saisissez sa valeur."
)
_NOT_ASKED: Final = not_allowed(
    "The table is not asking for that card. The supervisor can correct it.",
    "La table ne demande pas cette carte. Le superviseur peut la corriger.",
)
_TOO_MANY_TO_RESUME: Final = not_allowed(
    "More than one card has been drawn since the no-read. Key the card that was not read.",
    "Plusieurs cartes ont été tirées depuis la carte non lue. Saisissez celle-ci.",
)
_NO_SUCH_RULING: Final = not_allowed(
    "That ruling does not answer what is holding the table. Choose one that is offered.",
    "Cette décision ne répond pas à l’arrêt en cours. Choisissez parmi celles proposées.",
)
_ONLY_IN_A_ROUND: Final = not_allowed(
    "A card is used next only within a round. Burn it.", "Une carte ne se réutilise que pendant un coup. Brûlez-la."
)
_NOT_ENDED: Final = not_allowed(
    "Only a round that has ended is adjusted, for a seat of this table. Check both numbers.",
    "On n’ajuste qu’un coup terminé, pour une place de cette table. Vérifiez les deux numéros.",
)
_BAD_ADJUSTMENT: Final = Refusal(
    "bad_amount",
    Words(
        "An adjustment is not zero, and not beyond what a table handles. Check the amount.",
        "Un ajustement n’est ni nul ni démesuré. Vérifiez le montant.",
    ),
)
_NOT_TO_ACKNOWLEDGE: Final = not_allowed(
    "No such alarm waits to be acknowledged. A hold needs its remedy, and a lost device clears by itself.",
    "Aucune alarme de ce numéro n’est à acquitter. Un arrêt demande son remède ; un appareil perdu revient seul.",
)


def plan_key_card(s: Situation, command: KeyCard, sender: Sender) -> Plan:
    unread = next((card for card in s.aside if card.unread and command.n in (None, card.n)), None)
    if unread:
        return _plan_key_unread(s, unread, command, sender)
    if command.n is not None:
        return _plan_key_asked(s, command, sender)
    if s.checking:
        return _VALUE_NEEDED if command.card is None else lambda: _key_missed(s, command, sender)
    if s.live and s.holding("interrupted") and 0 < sum(card.before_gap for card in s.aside) < dealing.MAX_ASIDE:
        return lambda: _key_missed(s, command, sender)
    only_interrupted = all(hold.code == "interrupted" for hold in s.holds) and not (s.play and s.play.asked())
    if not only_interrupted or (s.holds and not s.live) or dealing.due(s) is None:
        return not_now(prompts.prompt(s))
    if command.card is None and _due_face_up(s):
        return _VALUE_NEEDED
    return lambda: _key_missed(s, command, sender)


def _due_face_up(s: Situation) -> bool:
    place = dealing.due(s)
    return place is not None and place.face_up


def _key_missed(s: Situation, command: KeyCard, sender: Sender) -> None:
    card = Drawn(command.card)
    if s.holds and s.live:
        # It left the shoe during the interruption: after the cards set aside before that, and ahead of those since.
        s.live.number(card)
        if earlier := sum(other.before_gap for other in s.aside):
            card.before_gap = True
            s.aside.insert(earlier, card)
        else:
            dealing.play_card(s, s.live, card)
        dealing.count(s, card)
    else:
        dealing.take_card(s, card)
    s.emit(events.DealerIntervened(do="key_card", n=card.n, by=sender.by, dealer=s.dealer))


def _plan_key_unread(s: Situation, card: Drawn, command: KeyCard, sender: Sender) -> Plan:
    def key() -> None:
        card.value, card.unread = command.card, False
        s.emit(events.DealerIntervened(do="key_card", n=card.n, by=sender.by, dealer=s.dealer))
        s.clear_holds("unreadable_card", sender.by, card)
        dealing.play_aside(s, up_to=card)
        dealing.count(s, card)

    return _VALUE_NEEDED if command.card is None and card is s.aside[0] and _due_face_up(s) else key


def _plan_key_asked(s: Situation, command: KeyCard, sender: Sender) -> Plan:
    play, value = s.live, command.card
    card = next((card for card in play.asked() if card.n == command.n), None) if play else None
    if play is None or card is None:
        return _NOT_ASKED
    if value is None:
        return _VALUE_NEEDED

    def key() -> None:
        was = card.value
        play.key(card, value)
        s.emit(events.DealerIntervened(do="key_card", n=card.n, by=sender.by, dealer=s.dealer))
        dealing.count(s, card, was)

    return key


def plan_resume(s: Situation, sender: Sender) -> Plan:
    # An interruption is answered first, so that "the felt agrees" is never taken for "no card left the shoe".
    if s.holding("interrupted"):
        return lambda: _resume(s, s.holding("interrupted"), sender)
    from_first = s.aside[next((i for i, card in enumerate(s.aside) if card.unread), len(s.aside)) :]
    tries = list(takewhile(lambda card: card.unread, from_first))
    if not tries:
        return not_now(prompts.prompt(s))
    if len(from_first) > len(tries) + 1:
        return _TOO_MANY_TO_RESUME

    def rescanned() -> None:
        for card in reversed(tries):
            s.aside.remove(card)
            if s.play:
                s.play.give_back_number(card)
        _resume(s, [hold for hold in s.holds if hold.card in tries], sender)

    return rescanned


def _resume(s: Situation, holds: list[Hold], sender: Sender) -> None:
    s.emit(events.PlayResumed(code=holds[0].code, by=sender.by, dealer=s.dealer))
    for hold in holds:
        s.clear(hold, sender.by)


def plan_ruling(s: Situation, command: Ruling, sender: Sender) -> Plan:
    if command.remedy == "play_on":
        holds = s.holding("surplus_card") + [hold for hold in s.holds if hold.cause == "replay" and s.live]
    else:
        holds = s.holding("unexpected_card")
    if not holds:
        return _NO_SUCH_RULING
    if command.remedy == "use_next" and not s.live:
        return _ONLY_IN_A_ROUND

    def rule() -> None:
        s.emit(events.RulingMade(remedy=command.remedy, reason=command.reason, by=sender.by, dealer=s.dealer))
        for hold in holds:
            s.clear(hold, sender.by)
        if s.play:
            s.play.fence()
        if command.remedy != "play_on":
            _dispose_of_aside(s, command, sender)

    return rule


def _dispose_of_aside(s: Situation, command: Ruling, sender: Sender) -> None:
    cards = [card for card in s.aside if not card.ruled]
    if command.remedy == "burn":
        s.clear_holds("unreadable_card", sender.by)
        dealing.burn(s, [card for card in s.aside if card in cards or card.unread])
    for card in cards:
        card.ruled = True
    if s.play and s.play.guarding:
        s.play.release()  # the supervisor has seen that the deal is as the table counted it


def plan_void(s: Situation, command: Void, sender: Sender) -> Plan:
    if s.play and s.play.settled:
        return RESULT_STANDS
    if not s.play and not s.holds:
        return NO_ROUND

    def void() -> None:
        play = s.play
        if play:
            _reverse_all(s, play)
        dealing.burn(s, s.aside)
        for hold in list(s.holds):
            s.clear(hold, sender.by)
        s.emit(events.RoundVoided(reason=command.reason, by=sender.by, dealer=s.dealer))
        if play:
            paying.report_after_round(s, play)
        paying.close_round(s)

    return void


def _reverse_all(s: Situation, play: Play) -> None:
    for line in play.paid.values():
        s.emit(events.PayoutReversed(id=line.id))
    play.paid, play.voided = {}, True


def plan_adjust(s: Situation, command: Adjust, sender: Sender) -> Plan:
    last_ended = s.memory.round if s.stage == "paying" else s.memory.round - 1
    if command.round > last_ended or command.seat > s.setup.seats:
        return _NOT_ENDED
    if not 0 < abs(command.amount) <= MAX_AMOUNT:
        return _BAD_ADJUSTMENT

    def adjust() -> None:
        event = events.RoundAdjusted(
            seat=command.seat,
            amount=command.amount,
            reason=command.reason,
            currency=s.setup.limits.currency,
            decimals=s.setup.limits.decimals,
            by=sender.by,
            dealer=s.dealer,
        )
        s.emit(event, round_=command.round)

    return adjust


def plan_acknowledge(s: Situation, command: Acknowledge, sender: Sender) -> Plan:
    for alarm in s.memory.alarms:
        if alarm.id == command.alarm and alarm.code != "device_lost":
            return lambda: s.clear(alarm, sender.by, command.reason)
    return _NOT_TO_ACKNOWLEDGE
