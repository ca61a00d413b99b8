"""Chips: what the sensors report, and the commands `bet` and `clear_bet`."""

from typing import Final, Literal

from croupier.games.terms import Move, Refusal, Spot, Stake, not_allowed
from croupier.messages import events
from croupier.messages.commands import Bet, ClearBet
from croupier.table.play import Play, Undo
from croupier.table.situation import Plan, Sender, Situation

_NO_SUCH_SPOT: Final = not_allowed(
    "This table has no such spot. Check the seat and the bet.",
    "Cette table n’a pas cette case. Vérifiez la place et la mise.",
)
_STILL_PAYING: Final = not_allowed(
    "This round is settled. Press Next before keying the next bets.",
    "Ce coup est réglé. Appuyez sur Suivant avant de saisir les mises.",
)
_NOT_OPEN: Final = not_allowed(
    "That spot is not open. Give the chips back, or call the supervisor.",
    "Cette case n’est pas ouverte. Rendez les jetons, ou appelez le superviseur.",
)
_AMOUNT_IS_FIXED: Final = not_allowed(
    "Bets are closed, and this one has its amount. Only the supervisor can change it.",
    "Les jeux sont faits et cette mise a son montant. Seul le superviseur peut le changer.",
)
_AMOUNT_NEEDED: Final = not_allowed(
    "That bet is in play already. Give its amount.", "Cette mise est déjà en jeu. Donnez son montant."
)
_NOTHING_KEYED: Final = not_allowed(
    "Nothing was keyed for that spot. If it has chips, lift them.",
    "Rien n’a été saisi pour cette case. S’il y a des jetons, retirez-les.",
)


def sense(s: Situation, name: str, on: bool | None) -> None:
    """A sensor's news. None says that it no longer answers."""
    s.felt.sensors[name] = on
    play, spot = s.live, Spot.parse(name)
    if play is None:
        return
    if on is False and spot in play.ever_covered:
        play.chips.lifted.add(spot)
    else:  # unknown too, so that a dead sensor never folds a hand
        play.chips.lifted.discard(spot)
    if on and spot not in play.covered:
        play.covered.add(spot)
        play.ever_covered.add(spot)
        play.overrides.pop(spot, None)
        if spot in play.round.open_spots():
            overrule_declining(s, play, spot)
        elif spot not in play.bets and _is_closed(s, play, spot):
            _alarm(s, play, "late_bet", spot)
    elif on is False and spot in play.covered:
        play.covered.discard(spot)
        play.overrides.pop(spot, None)
        if spot in play.bets and spot not in play.round.open_spots() and not _may_lift(play, spot):
            _alarm(s, play, "bet_removed", spot)


def _is_closed(s: Situation, play: Play, spot: Spot) -> bool:
    return spot.name in s.game.opening_spots or (play.in_the_open and play.round.closed(spot))


def _may_lift(play: Play, spot: Spot) -> bool:
    return (spot.seat, 1, spot.name) in play.paid or play.round.may_lift(spot)


def _alarm(s: Situation, play: Play, code: Literal["late_bet", "bet_removed"], spot: Spot) -> None:
    """Once for each spot in a round, however its sensor flickers."""
    if (code, spot) not in play.alarmed:
        play.alarmed.add((code, spot))
        s.raise_alarm(code, seat=spot.seat, spot=spot.name)


def follow_open_spots(s: Situation, play: Play) -> None:
    """A spot that the round has opened counts as it stands when it closes, so its bet follows the felt till then."""
    for spot in play.round.open_spots():
        stake = play.overrides[spot] if spot in play.overrides else s.felt.stake(spot)
        if stake is None:
            play.bets.pop(spot, None)
        else:
            play.bets[spot] = stake


def declined_by(s: Situation, step: object) -> Spot | None:
    """The spot that a move such as a fold leaves empty."""
    if isinstance(step, Move) and step.seat and (name := s.game.decision_spots.get(step.do)):
        return Spot(step.seat, name)
    return None


def decline(s: Situation, play: Play, move: Move) -> None:
    if spot := declined_by(s, move):
        s.felt.keyed.pop(str(spot), None)
        play.bets.pop(spot, None)
        play.overrides[spot] = None


def overrule_declining(s: Situation, play: Play, spot: Spot) -> None:
    """A bet takes the place of the move that had declined it, so that losing its sensor cannot bring that move back."""
    kept = [step for step in play.steps if declined_by(s, step) != spot]
    if len(kept) < len(play.steps):
        play.steps = kept
        play.rework()


def remember(s: Situation, play: Play) -> None:
    """Note how things stand before a key, for `back`."""
    play.undo = [*play.undo[-63:], Undo(list(play.steps), dict(s.felt.keyed), dict(play.overrides))]


def exists(s: Situation, spot: Spot) -> Refusal | None:
    return None if spot.seat <= s.setup.seats and spot.name in s.game.spots() else _NO_SUCH_SPOT


def is_open(s: Situation, spot: Spot) -> bool:
    if s.play is None:
        return spot.name in s.game.opening_spots
    return s.play.in_the_open and spot in s.play.round.open_spots()


def check_amount(s: Situation, spot: Spot, amount: int | None) -> Refusal | None:
    if amount is None:
        return None
    refusal = s.game.check_opening(spot.name, amount) if spot.name in s.game.opening_spots else None
    return refusal or (s.play.round.check_amount(spot, amount) if s.play else None)


def plan_bet(s: Situation, command: Bet, sender: Sender) -> Plan:
    spot = Spot(command.seat, command.spot)
    if refusal := exists(s, spot):
        return refusal
    if not is_open(s, spot):
        return _plan_late_amount(s, spot, command.amount, sender)

    def bet() -> None:
        if s.play:
            remember(s, s.play)
        earlier = s.felt.keyed.get(str(spot))
        stake = Stake() if earlier is None or earlier.source == "carried" else earlier
        if command.amount is not None:
            stake = Stake(command.amount, sender.source)
        s.felt.keyed[str(spot)] = stake
        if s.play:
            s.play.overrides.pop(spot, None)
            if spot.name in s.game.decision_spots.values():
                s.play.overrides[spot] = stake
                overrule_declining(s, s.play, spot)
        s.emit(
            events.BetKeyed(
                do="bet", seat=spot.seat, spot=spot.name, amount=stake.amount, by=sender.by, dealer=s.dealer
            )
        )

    return check_amount(s, spot, command.amount) or bet


def _plan_late_amount(s: Situation, spot: Spot, amount: int | None, sender: Sender) -> Plan:
    play = s.play
    if play and play.settled:
        return _STILL_PAYING
    if play is None or spot not in play.bets:
        return _NOT_OPEN
    paid = play.paid.get((spot.seat, 1, spot.name))
    if play.bets[spot].amount is not None or (paid and paid.stake is not None):
        return _AMOUNT_IS_FIXED
    if amount is None:
        return _AMOUNT_NEEDED

    def give_amount() -> None:
        play.bets[spot] = s.felt.keyed[str(spot)] = Stake(amount, sender.source)
        s.emit(
            events.DealerIntervened(
                do="bet", seat=spot.seat, spot=spot.name, amount=amount, by=sender.by, dealer=s.dealer
            )
        )

    return check_amount(s, spot, amount) or give_amount


def plan_clear_bet(s: Situation, command: ClearBet, sender: Sender) -> Plan:
    spot = Spot(command.seat, command.spot)
    if refusal := exists(s, spot):
        return refusal
    if not is_open(s, spot):
        return _NOT_OPEN
    if str(spot) not in s.felt.keyed:
        return _NOTHING_KEYED

    def clear() -> None:
        if s.play:
            remember(s, s.play)
            s.play.overrides.pop(spot, None)
        del s.felt.keyed[str(spot)]
        s.emit(events.BetKeyed(do="clear_bet", seat=spot.seat, spot=spot.name, by=sender.by, dealer=s.dealer))

    return clear
