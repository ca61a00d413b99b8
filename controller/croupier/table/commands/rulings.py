"""A supervisor's ruling: on cards that are set aside, on a dead hand, or on a shoe that has run out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from croupier.games.terms import Move, not_allowed
from croupier.messages import events
from croupier.messages.commands import Ruling
from croupier.table.alarms import Alarms, Hold
from croupier.table.commands.plan import NO_ROUND, Plan
from croupier.table.felt.aside import Aside
from croupier.table.felt.drawing import Drawing
from croupier.table.felt.evidence import Evidence
from croupier.table.outgoing import Outgoing, Sender
from croupier.table.round.open_round import OpenRound
from croupier.table.round.record import LoggedCard, RoundLog, Step
from croupier.table.round.rounds import Rounds
from croupier.table.shoe.count import ShoeCount
from croupier.table.shoe.second_opinion import SecondOpinion
from croupier.words import _

_NO_SUCH_RULING: Final = not_allowed(
    _("That ruling does not answer what is holding the table. Choose one that is offered.")
)
_ONLY_IN_A_ROUND: Final = not_allowed(_("A card is used next only within a round. Burn it."))
_NO_HAND: Final = not_allowed(_("That seat has no hand in this round. Check its number."))
_ONLY_HAND: Final = not_allowed(_("That is the round’s only hand. Void the round."))
_FINISH_THE_DEAL: Final = not_allowed(_("Let the dealer finish the deal, and answer any unread card, first."))


@dataclass
class Rulings:
    rounds: Rounds
    aside: Aside
    drawing: Drawing
    evidence: Evidence
    opinion: SecondOpinion
    shoe: ShoeCount
    alarms: Alarms
    out: Outgoing

    def ruling(self, command: Ruling, sender: Sender) -> Plan:
        live = self.rounds.live
        if command.remedy not in ("dead_hand", "reshuffled"):
            return self._on_a_hold(command, sender)
        if live is None:
            return NO_ROUND
        if command.remedy == "dead_hand":
            return self._dead_hand(live, command, sender)
        return lambda: self._reshuffle(live, command, sender)

    def _announce(self, command: Ruling, answered: Sequence[Hold], sender: Sender) -> None:
        made = events.RulingMade(
            remedy=command.remedy, reason=command.reason, seat=command.seat, **self.out.signed(sender)
        )
        self.out.emit(made)
        self.alarms.clear(answered, sender.by)
        if log := self.rounds.log:
            log.fence()

    def _on_a_hold(self, command: Ruling, sender: Sender) -> Plan:
        live, log, current = self.rounds.live, self.rounds.log, self.rounds.current
        revising = current is not None and current.revision is not None
        if command.remedy == "play_on":
            holds = self.alarms.holding("surplus_card") + [h for h in self.alarms.holds if h.cause == "replay" and live]
            holds = holds or [hold for hold in self.alarms.holds if hold.cause == "revision"]
        elif command.remedy == "next_round":
            is_over = (self.rounds.stage == "paying" and not revising) or self.opinion.may_open_a_round()
            holds = self.alarms.holding("unexpected_card") if is_over else []
        else:
            holds = self.alarms.holding("unexpected_card") + self.alarms.holding("out_of_step")
            holds += [hold for hold in self.alarms.holding("deal_doubtful") if hold.cause == "further"]
        if not holds:
            return _NO_SUCH_RULING

        def rule() -> None:
            self._announce(command, holds, sender)
            if command.remedy == "next_round":
                self.opinion.keep_for_the_next_round()
            if current and (command.remedy == "next_round" or holds[0].cause == "revision"):
                self.rounds.close()
            if command.remedy in ("play_on", "next_round"):
                return
            if command.remedy == "burn" and (strays := self.opinion.strays()):
                if log and any(card in log.cards for card in strays):
                    log.rewrite([step for step in log.steps if step not in strays])
                    self.evidence.make_certain(log.steps)
                self.drawing.burn_by_ruling(strays)
                return
            self.evidence.forget_refused_keys([*(log.cards[-1:] if log else ()), *self.aside.cards])
            if command.remedy == "burn":
                self.alarms.clear(self.alarms.holding("unreadable_card"), sender.by)
                self.drawing.burn_by_ruling(card for card in self.aside.cards if card.unread or not card.ruled)
            for card in self.aside.cards:
                card.ruled = card.queried = True
            if log and log.guarding:
                log.release()  # The supervisor has seen that the deal is as the table counted it.

        return _ONLY_IN_A_ROUND if command.remedy == "use_next" and (not live or live.asking) else rule

    def _reshuffle(self, live: OpenRound, command: Ruling, sender: Sender) -> None:
        """The round is finished from the discards, so only its own cards cannot come again. A shuffle follows it."""
        self.shoe.recount([card.value for card in (*live.log.cards, *self.aside.cards)])
        self.shoe.cut = not self.rounds.game.shoe.each_round
        self._announce(command, self.alarms.holding("surplus_card"), sender)

    def _dead_hand(self, live: OpenRound, command: Ruling, sender: Sender) -> Plan:
        log, seat = live.log, command.seat
        if not any(card.place.seat == seat for card in log.cards):
            return _NO_HAND
        if log.round.seats == [seat]:
            return _ONLY_HAND
        is_short = log.round.dealing and not any(hold.cause == "short" for hold in self.alarms.holds)
        if is_short or log.stuck is not None or any(card.unread or card.awaited for card in self.aside.cards):
            return _FINISH_THE_DEAL

        def rule() -> None:
            answered = ("unexpected_card", "deal_doubtful") if log.withheld else ()
            self._announce(command, [hold for hold in self.alarms.holds if hold.code in answered], sender)
            was_miscounted = log.withheld and (log.round.dealing or bool(self.aside.cards))
            dead = [card for card in log.cards if card.place.seat == seat]
            steps: Sequence[Step] = [
                s for s in log.steps if s not in dead and not (isinstance(s, Move) and s.seat == seat)
            ]
            if was_miscounted:
                steps, dead = self._without_a_miscounted_hand(log, seat or 0)
            log.strike_seat(seat or 0, steps)
            live.dead.append(seat or 0)
            self.drawing.burn(dead)
            live.asking = False
            if log.in_the_open:
                self.evidence.follow_a_correction(log.as_played(), log.deal_size, (), log.game.spec.decision)
            else:
                self.evidence.make_certain(log.steps)

        return rule

    def _without_a_miscounted_hand(self, log: RoundLog, seat: int) -> tuple[list[LoggedCard], list[LoggedCard]]:
        """The seat was dealt too many cards or too few, and the shoe cannot tell in which pass.

        The cards before its first and after its last are sure. Any between lose their values, and are keyed from the
        felt when they are turned.
        """
        drawn, places = [*log.cards, *self.aside.cards], log.deal_order()
        own = [at for at, place in enumerate(places) if place.seat == seat]
        before, after = own[0], len(places) - own[-1] - 1
        last = max(before, len(drawn) - after)
        between, others = drawn[before:last], own[-1] - own[0] + 1 - len(own)
        self.aside.remove(drawn)
        for card in between if others else ():
            self.drawing.strike(card)  # It is counted again when it is keyed.
            card.value = None
        kept = [*drawn[:before], *between[:others], *drawn[last:]]
        for card in kept[before:]:
            log.distrust(card)
        return kept, between[others:]
