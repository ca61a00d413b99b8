"""What the table tells the dealer outside the game's own play, and what each hold and alarm means."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Final

from croupier.games.spec import BETTING
from croupier.games.terms import Prompt
from croupier.messages.state import AlarmView, HoldView
from croupier.table.alarms import Alarm, Alarms
from croupier.table.felt.dealing import Dealing
from croupier.table.felt.suggestions import Suggestions
from croupier.table.money.accounts import Accounts
from croupier.table.round.record import LoggedCard, RoundLog
from croupier.table.round.rounds import Rounds
from croupier.table.setup import INVENTORY, SHOE
from croupier.table.shoe.count import ShoeCount
from croupier.words import Words, _, ngettext

_BETTING: Final = Prompt("bet", _("Deal when the bets are down."), _("Place your bets"))
_PUT_RIGHT: Final = Prompt("put_right", _("Move the chips that are shown before you deal."))
_SHUFFLING: Final = Prompt("shuffle", _("Shuffle, then press New shoe."), _("Shuffling"))
_CLOSED: Final = Prompt("closed", _("The table is closed. A supervisor opens it."), _("Table closed"))
_CHECKING: Final = Prompt(
    "check",
    _("Pass every card through the shoe, and again any that it does not read. Then end the check."),
    _("Checking the cards"),
)
_GUARDING: Final = Prompt("wait", _("The deal is complete."))
_MAKING_SURE: Final = Prompt("wait", _("One moment."))
_DEALT: Final = Prompt("dealt", _("If every hand has its cards, press Next to show them."))
_PLACE_THE_CARD: Final = Prompt("wait", _("Lay your card face down in its place. If it is there, press Resume."))
_BY_THE_SHOE: Final = Prompt("deal", _("Deal as the shoe says. The cards appear when it gives their values."))
_WHO_FOLLOWED: Final = _("Seat {seat}, {stake}: did any other bet follow? Key each that did, then press Resume.")
_LAST_ROUND: Final = _("Then shuffle.")

_CHECK_THE_FELT: Final = _(
    "Check the felt against the display. Key any missing card, then press Resume. "
    "If a key was missed before that card, resume first."
)
_CALL_FOR_A_RULING: Final = _("Leave the card face down and call the supervisor.")
_OR_KEY_IT: Final = _("If it is out of the shoe already, key it. The supervisor can also revise again.")
_OR_REVISE: Final = _("The supervisor can also revise again.")
_CALL: Final = _("Call the supervisor.")
_REPLAY_DIFFERS: Final = _("After the restart, the last round did not work out as it was recorded.")

# By code and cause, in the order in which holds are answered: what happened, and what to do.
_HOLDS: Final[dict[tuple[str, str], tuple[Words, Words]]] = {
    ("interrupted", "restart"): (_("The table restarted."), _CHECK_THE_FELT),
    ("interrupted", "shoe"): (_("The link to the shoe was lost."), _CHECK_THE_FELT),
    ("interrupted", "stall"): (_("The table stood still for a moment, and may have missed a key."), _CHECK_THE_FELT),
    ("interrupted", "fault"): (
        _("The table hit a fault of its own, and recovered."),
        _CHECK_THE_FELT + _("If it recurs, have the round voided."),
    ),
    ("interrupted", "replay_ended"): (
        _REPLAY_DIFFERS,
        _("Its recorded result stands. Tell the supervisor, then press Resume."),
    ),
    ("round_inconsistent", "replay"): (
        _REPLAY_DIFFERS,
        _("Call the supervisor, who checks the felt and rules to play on, corrects or voids."),
    ),
    ("round_inconsistent", "revision"): (
        _("As revised, the settled round is not complete."),
        _("The supervisor revises it again, or rules to play on with the result as it was."),
    ),
    ("round_inconsistent", ""): (
        _("After the correction, the rest of the round does not fit."),
        _("The supervisor corrects again, or voids the round."),
    ),
    ("unexpected_card", ""): (_("A card was drawn when none was due."), _CALL_FOR_A_RULING),
    ("unexpected_card", "no_bet"): (_("A card was drawn when none was due."), _CALL_FOR_A_RULING),
    ("unexpected_card", "asking"): (
        _("A further card was drawn, and the table is not sure of this round."),
        _("Choose the picture that matches the felt. If none does, call the supervisor."),
    ),
    ("unexpected_card", "guard"): (
        _("A card followed the deal at once. The table may have missed a bet."),
        _CALL_FOR_A_RULING,
    ),
    ("unreadable_card", ""): (
        _("The shoe could not read a card."),
        _("Key the card, with no value if it goes face down. Or scan it again and press Resume."),
    ),
    ("shoe_disagrees", "begun_again"): (
        _("The shoe has given up this round, or begun it again."),
        _("Call the supervisor, who voids the round. If it is played out, key card {index} of the hand “{hand}”."),
    ),
    ("shoe_disagrees", "card"): (
        _("The shoe has gone past a card that the table never heard of."),
        _("Key card {index} of the hand “{hand}”. If it has no such card, call the supervisor."),
    ),
    ("shoe_disagrees", "value"): (
        _("The shoe has ended the round, and one card’s value never came."),
        _("Key card {index} of the hand “{hand}”."),
    ),
    ("surplus_card", "shuffled"): (
        _("Cards keep coming out too often. Was New shoe forgotten?"),
        _("Call the supervisor, who can start the count afresh."),
    ),
    ("surplus_card", ""): (
        _("One card has come out more often than the shoe can hold it."),
        _("Call the supervisor, who corrects, voids, or rules to play on."),
    ),
    ("deal_doubtful", ""): (
        _("The deal may have gone wrong, so no card is shown."),
        _("If every hand was dealt in turn and has as many cards as shown, press Resume. If not, call the supervisor."),
    ),
    ("deal_doubtful", "further"): (
        _("A card followed the deal, and Next had not been pressed."),
        _("If each hand had as many cards as shown, press Resume and key that card. If not, call the supervisor."),
    ),
    ("deal_doubtful", "short"): (
        _("Next was pressed, but the table expects more cards in the deal."),
        _("If the key was a mistake, press Resume and deal on. If the deal is over, call the supervisor."),
    ),
    ("out_of_step", "overdue"): (
        _("A card was still due, and this one came long after. Is it the next round’s?"),
        _("If it belongs to this round, press Resume. If not, call the supervisor."),
    ),
    ("out_of_step", "hole"): (
        _("A card was drawn while your own was out of its place."),
        _("If you have turned your card, press Reveal. If not, put it back and press Resume."),
    ),
    ("out_of_step", "landing"): (
        _("The sensors do not show where the last card went."),
        _("Choose the picture that matches the felt, or press Resume to give it to the hand in turn."),
    ),
    ("out_of_step", ""): (
        _("A key was refused, and then a card was drawn."),
        _("Choose the picture that matches the felt. If the key was a mistake, press Resume."),
    ),
}
_ORDER: Final = list(_HOLDS)

_ALARMS: Final = {
    "late_bet": _("Seat {seat}: late chips ({spot}). They are not in play."),
    "bet_removed": _("Seat {seat}: chips removed ({spot}). The bet stays in play."),
    "device_lost": _("No answer from {device}. Key its bets, and call a technician."),
    "shuffle_suspect": _("The cards seem not to be shuffled. Call the supervisor before dealing on."),
    "sensor_suspect": _("The sensor {sensor} is not believed. Key what it should see, and call a technician."),
    "outside_limits": _("Seat {seat}: a stake outside the limits ({spot}). {detail}"),
    "unknown_chip": _("Seat {seat}: a chip that the house does not know ({spot}). Call the supervisor."),
    "bet_changed": _("Seat {seat}: the stack has changed from {expected} to {seen} ({spot}). {detail}"),
    "stake_differs": _("Seat {seat}: {expected} was keyed, and {seen} was read ({spot}). It plays as keyed."),
    "wrong_pay": _("Seat {seat}: {seen} lay there, for {expected} ({spot}). {detail}"),
    "shoe_disagrees": _("The shoe burns, places a card or calls the round otherwise than the table.") + _CALL,
    "large_payout": _("Seat {seat} wins {detail} ({spot}). Call the supervisor."),
    "tray_unchecked": _(
        "This count cannot be checked, since the table was restored from a backup and may have forgotten some play. "
        "The next count is checked against this one."
    ),
    "tray_differs": _("The tray’s count differs from what the cards say. {detail} Check the count and the slips."),
    "deck_faulty": _("The cards are not complete. {detail}"),
}
_LOST: Final = {
    SHOE: _("No link to the shoe. Key the cards, and call a technician."),
    INVENTORY: _("The new chip inventory is refused, so chips keep their old values. Call a technician."),
}


@dataclass
class Prompts:
    rounds: Rounds
    shoe: ShoeCount
    alarms: Alarms
    dealing: Dealing
    suggestions: Suggestions
    accounts: Accounts

    def prompt(self) -> Prompt:
        if hold := self.hold():
            return Prompt("held", hold.remedy)
        if current := self.rounds.current:
            if current.log.guarding:
                return _PLACE_THE_CARD if self.dealing.watches_the_deal else _DEALT if current.is_quiet else _GUARDING
            if current.asking and current.follows_in_doubt and not current.doubted:
                seat, _spot, what, _number = current.follows_in_doubt[0]
                label = current.log.game.spec.bet_labels[what]
                return Prompt("asking", _WHO_FOLLOWED.fill(seat=seat, stake=label), seat=seat)
            if current.asking:
                return Prompt("asking", self.suggestions.question(), seat=next(iter(current.doubted), None))
            if self.dealing.awaits_values and not current.settled:
                return _BY_THE_SHOE
            if current.log.round.finished and not current.settled:
                return _MAKING_SURE
            own = self.rounds.game.prompt(current.log.round)
            return own._replace(text=own.text + _LAST_ROUND) if current.settled and self.shoe.is_finished else own
        last = self.rounds.history.last() if self.accounts.parts else None
        if last and (last.voided or last.adjustments) and self.accounts.has_orders and self.rounds.stage != "closed":
            return _PUT_RIGHT
        if self.rounds.stage == "burning" and self.shoe.next_burn(self.rounds.game.shoe).face_up:
            return Prompt("burn", _("Draw the first card, face up. It says how many to burn."))
        if self.rounds.stage == BETTING and self.shoe.cut:
            return _BETTING._replace(call=_("Last round of the shoe"))
        if self.rounds.stage == "burning":
            return Prompt(
                "burn", ngettext("Burn {count} card, face down.", "Burn {count} cards, face down.", self.shoe.burn_left)
            )
        return {"checking": _CHECKING, "closed": _CLOSED, "shuffling": _SHUFFLING}.get(self.rounds.stage, _BETTING)

    def hold(self) -> HoldView | None:
        if self.alarms.holds:
            hold = min(self.alarms.holds, key=lambda hold: _ORDER.index((hold.code, hold.cause)))
            cause, remedy = _HOLDS[hold.code, hold.cause]
            if self.rounds.is_being_completed and (log := self.rounds.log):
                remedy = self.rounds.game.prompt(log.round).text + (_OR_KEY_IT if log.due() else _OR_REVISE)
            if hold.code == "shoe_disagrees" and (log := self.rounds.log):
                remedy = _naming_the_place(remedy, hold.card, log)
            # Which of the face-down cards is the surplus one would say something of the others.
            n = hold.card.n if hold.card and hold.code in ("unreadable_card", "shoe_disagrees") else None
            return HoldView(code=hold.code, alarm=hold.id, cause=cause, remedy=remedy, n=n)
        asked = self.rounds.log.asked if self.rounds.log else []
        return _ask_for(asked[0]) if asked else None

    def alarms_in_words(self, round_: int, to_acknowledge: Container[int]) -> list[AlarmView]:
        holds = [
            AlarmView(
                alarm=h.id,
                code=h.code,
                round=round_,
                seat=None,
                holds=True,
                can_acknowledge=False,
                text=_HOLDS[h.code, h.cause][0],
            )
            for h in self.alarms.holds
        ]
        return holds + [
            AlarmView(
                alarm=a.id,
                code=a.code,
                round=a.round,
                seat=a.seat,
                holds=False,
                can_acknowledge=a.id in to_acknowledge,
                text=self._text(a),
            )
            for a in self.alarms.open
        ]

    def _text(self, alarm: Alarm) -> Words:
        if alarm.device in _LOST:
            return _LOST[alarm.device]
        sensor = f"{alarm.seat}.{alarm.spot}" if alarm.seat else alarm.spot
        spot = self.rounds.game.spec.bet_labels.get(alarm.spot or "", alarm.spot)
        expected, seen = (self.rounds.setup.limits.say(amount or 0) for amount in alarm.amounts or (0, 0))
        detail = self._to_put_right(alarm) if alarm.code == "wrong_pay" else alarm.detail
        if alarm.code == "bet_changed" and detail is None:
            detail = _("The stake stays.")
        return _ALARMS[alarm.code].fill(
            expected=expected,
            seen=seen,
            sensor=sensor,
            seat=alarm.seat,
            spot=spot,
            device=alarm.device,
            detail=detail,
        )

    def _to_put_right(self, alarm: Alarm) -> Words:
        expected, seen = alarm.amounts or (0, 0)
        off = (seen or 0) - (expected or 0)
        text = _("That is {amount} too much.") if off > 0 else _("That is {amount} too little.")
        text = text.fill(amount=self.rounds.setup.limits.say(abs(off)))
        revision = self.suggestions.revision_for(alarm.round, alarm.seat or 0, off)
        return text + revision if revision else text


def _naming_the_place(remedy: Words, card: LoggedCard | None, log: RoundLog) -> Words:
    """Names the place of the card whose value is lacking, or else of the one that is due, as no value may show."""
    to = due.to if (due := log.due()) else None
    index: int | None = 1 + sum(each.place.to == to for each in log.cards)
    if card and card.told_round:
        to, index = card.shoe_said, card.shoe_index
    return remedy.fill(index=index, hand=next((hand.label for hand in log.game.spec.hands if hand.name == to), ""))


def _ask_for(card: LoggedCard) -> HoldView:
    whose = _("your own hand") if card.place.seat is None else _("seat {seat}", seat=card.place.seat)
    if card.value is None:
        cause = _("A card of {whose} was not read.", whose=whose)
    else:
        cause = _("A card of {whose} might have been face down, so the table has not shown it.", whose=whose)
    remedy = _("Key card no. {n} as it lies on the felt.", n=card.n)
    return HoldView(code="card_asked", alarm=None, cause=cause, remedy=remedy, n=card.n)
