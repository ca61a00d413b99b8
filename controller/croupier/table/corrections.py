"""A supervisor's `correct`: change the record of the open round, and work the round out again."""

from collections.abc import Callable
from typing import Final

from croupier.games.terms import Move, Refusal, Spot, Stake, not_allowed
from croupier.messages import events
from croupier.messages.commands import Correct
from croupier.table import betting, dealing
from croupier.table.decisions import NOT_THIS_GAME
from croupier.table.play import Drawn, Play
from croupier.table.remedies import NO_ROUND, RESULT_STANDS
from croupier.table.situation import Plan, Sender, Situation

MAX_STEPS: Final = 400  # the longest legal round has fewer than 300 cards and moves

# Changes the record, and gives the card whose value it set, if any, with the value that it had.
Edit = Callable[[], tuple[Drawn, str | None] | None]

_NO_SUCH_CARD: Final = not_allowed(
    "This round has no card of that number. Read the number from the display.",
    "Ce coup n’a pas de carte de ce numéro. Lisez le numéro sur l’écran.",
)
_NO_SUCH_BET: Final = not_allowed(
    "That bet is not in play. Insert it instead.", "Cette mise n’est pas en jeu. Insérez-la plutôt."
)
_BET_IS_THERE: Final = not_allowed(
    "That bet is in play already. Replace it to change its amount.",
    "Cette mise est déjà en jeu. Remplacez-la pour changer son montant.",
)
_NEEDS_MAIN_BET: Final = not_allowed(
    "That seat is not in play. Insert its main bet first.",
    "Cette place n’est pas en jeu. Insérez d’abord sa mise principale.",
)
_NOT_OPEN_YET: Final = not_allowed(
    "That spot has not opened yet. The dealer keys the bet when it does.",
    "Cette case n’est pas encore ouverte. Le croupier saisira la mise à son ouverture.",
)
_LAST_BET: Final = not_allowed(
    "That is the round’s only seat. Insert the right bet first, or void the round.",
    "C’est la seule place de ce coup. Insérez d’abord la bonne mise, ou annulez le coup.",
)
_NO_SUCH_DECISION: Final = not_allowed(
    "No such decision is recorded there. Read the round’s decisions from the display.",
    "Aucune décision de ce genre n’est inscrite là. Lisez les décisions du coup sur l’écran.",
)
_WHOSE: Final = not_allowed("Name the seat whose decision it was.", "Indiquez la place qui a pris cette décision.")
_TOO_LONG: Final = not_allowed(
    "This round has grown longer than any real one. Void it.", "Ce coup est plus long que tout coup réel. Annulez-le."
)


def plan_correct(s: Situation, command: Correct, sender: Sender) -> Plan:
    edit = _plan_edit(s, command)
    if isinstance(edit, Refusal):
        return edit

    def correct() -> None:
        changed = edit()
        play = s.play
        assert play is not None
        dealing.begin(s, play)
        play.fence()
        play.rework()
        value = play.shown(changed[0]) if changed else None
        fields = command.model_dump(include={"change", "reason", "n", "seat", "spot", "amount", "decision"})
        s.emit(events.RoundCorrected(**fields, card=value, by=sender.by, dealer=s.dealer), secret=command.card)
        if changed:
            dealing.count(s, *changed)
        _end_answered_holds(s, play, sender)

    return correct


def _end_answered_holds(s: Situation, play: Play, sender: Sender) -> None:
    for hold in list(s.holds):
        card = hold.card
        gone = card not in play.cards and card not in s.aside
        if hold.code == "surplus_card":
            answered = card is None or card.value is None or s.shoe.copies(card.value) <= s.game.decks
        elif hold.code == "unreadable_card":
            answered = card is None or gone or not card.unread
        else:
            answered = hold.code != "interrupted"
        if answered:
            s.clear(hold, sender.by)


def _plan_edit(s: Situation, command: Correct) -> Edit | Refusal:
    play = s.play
    if play is None:
        return _plan_first_bet(s, command)
    if play.settled:
        return RESULT_STANDS
    if command.change == "insert" and len(play.steps) >= MAX_STEPS:
        return _TOO_LONG
    if command.seat is not None and command.spot is not None:
        return _plan_bet(s, play, Spot(command.seat, command.spot), command)
    card = next((card for card in play.cards + s.aside if card.n == command.n), None)
    if command.n is not None and card is None:
        return _NO_SUCH_CARD
    if command.decision:
        return _plan_decision(s, play, card, command)
    if command.change == "insert" or card is None:
        return lambda: (_insert_card(s, play, card, command), None)
    return lambda: _change_card(s, play, card, command)


def _stake(s: Situation, spot: Spot, command: Correct) -> Stake:
    if command.amount is not None:
        return Stake(command.amount, "corrected")
    return s.felt.keyed.get(str(spot), Stake()) if command.change == "insert" else Stake()


def _plan_first_bet(s: Situation, command: Correct) -> Edit | Refusal:
    """Cards came with no bet on the table, because no sensor saw the only one."""
    if not s.aside or s.stage != "betting" or command.change != "insert" or not command.seat or not command.spot:
        return NO_ROUND
    spot = Spot(command.seat, command.spot)
    bets = s.game.admit({spot: _stake(s, spot, command)})

    def open_round() -> None:
        dealing.open_round(s, bets)

    if refusal := betting.exists(s, spot):
        return refusal
    return (betting.check_amount(s, spot, command.amount) or open_round) if bets else _NEEDS_MAIN_BET


def _plan_bet(s: Situation, play: Play, spot: Spot, command: Correct) -> Edit | Refusal:
    if refusal := betting.exists(s, spot):
        return refusal
    if (spot in play.bets) == (command.change == "insert"):
        return _BET_IS_THERE if spot in play.bets else _NO_SUCH_BET
    stake = None if command.change == "strike" else _stake(s, spot, command)
    others = {other: each for other, each in play.bets.items() if other != spot}
    bets = s.game.admit(others if stake is None else others | {spot: stake})
    if not bets or (stake and spot not in bets):
        return _NEEDS_MAIN_BET if bets else _LAST_BET
    opening = spot.name in s.game.opening_spots
    if not opening and (play.withheld or (play.stuck is None and play.round.phase == "dealing")):
        return _NOT_OPEN_YET
    if stake and stake.amount is not None:
        check = (
            s.game.check_opening(spot.name, stake.amount) if opening else play.round.check_amount(spot, stake.amount)
        )
        if check:
            return check

    def edit() -> None:
        play.bets.clear()
        play.bets.update(bets)
        if not opening:
            play.overrides[spot] = stake
            if stake:
                betting.overrule_declining(s, play, spot)
        _forget_amounts_that_no_longer_agree(s, play)

    return edit


def _forget_amounts_that_no_longer_agree(s: Situation, play: Play) -> None:
    """A side bet that was keyed against a wrong main bet falls back on the amount that the rules give it."""
    for spot, stake in play.bets.items():
        if spot.name in s.game.later_spots and stake.amount and play.round.check_amount(spot, stake.amount):
            play.bets[spot] = s.felt.keyed[str(spot)] = Stake()
            if play.overrides.get(spot):
                play.overrides[spot] = Stake()


def _position(play: Play, before: Drawn | None) -> int:
    """With no card named, where the round stopped fitting, or else its end."""
    if before is None and play.stuck is not None:
        return play.stuck
    return play.steps.index(before) if before in play.cards else len(play.steps)


def _insert_card(s: Situation, play: Play, before: Drawn | None, command: Correct) -> Drawn:
    card = Drawn(command.card)
    play.number(card)
    if before in s.aside[1:]:
        s.aside.insert(s.aside.index(before), card)
        return card
    at = position = _position(play, before)
    # With a seat, it goes before the keys that ended that seat's turn since the last card.
    while command.seat and at and isinstance(step := play.steps[at - 1], Move):
        at -= 1
        position = at if step.seat == command.seat else position
    play.steps.insert(position, card)
    return card


def _change_card(s: Situation, play: Play, card: Drawn, command: Correct) -> tuple[Drawn, str | None] | None:
    was = card.value
    if command.change == "replace":
        card.value, card.unread, card.sealed = command.card, False, False
        return card, was
    if was:
        s.shoe.exchange(was, None)
    if card in s.aside:
        s.aside.remove(card)
    else:
        play.steps.remove(card)
    return None


def _plan_decision(s: Situation, play: Play, before: Drawn | None, command: Correct) -> Edit | Refusal:
    if command.decision not in s.game.moves:
        return NOT_THIS_GAME
    stake = Stake() if command.amount is None else Stake(command.amount, "corrected")
    move = Move(command.decision, command.seat, stake=stake, card=command.card, addressed=True)
    if command.decision in s.game.decision_spots and command.change == "insert" and command.seat is None:
        return _WHOSE
    if command.change == "insert":
        return lambda: _insert_decision(s, play, before, move)
    index = _find_decision(play, before, command)
    if index is None:
        return _NO_SUCH_DECISION

    def edit() -> None:
        old = play.steps.pop(index)
        if spot := betting.declined_by(s, old):  # the chips speak for themselves again
            play.overrides.pop(spot, None)
            if (stake := s.felt.stake(spot)) and s.game.admit(play.bets | {spot: stake}).get(spot):
                play.bets[spot] = stake
        if command.change == "replace" and isinstance(old, Move):
            play.steps.insert(index, new := move._replace(seat=move.seat or old.seat))
            betting.decline(s, play, new)

    return edit


def _insert_decision(s: Situation, play: Play, before: Drawn | None, move: Move) -> None:
    if before in s.aside:  # the cards set aside ahead of it were played before the decision
        while s.aside[0] is not before and not s.aside[0].unread:
            play.steps.append(s.aside.pop(0))
    play.steps.insert(_position(play, before), move)
    betting.decline(s, play, move)


def _find_decision(play: Play, before: Drawn | None, command: Correct) -> int | None:
    """The latest that matches: in the whole round, or with `n` among those straight before that card."""
    for index in reversed(range(_position(play, before) if before else len(play.steps))):
        step = play.steps[index]
        if not isinstance(step, Move):
            if before:
                return None
        elif command.seat in (None, step.seat) and (
            step.do == command.decision or (command.change == "replace" and step.seat is not None)
        ):
            return index
    return None
