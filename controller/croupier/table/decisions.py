"""The dealer's keys in play: the game's moves, and the two ways to take a slip back."""

from typing import Final

from croupier.games.terms import Move, Refusal, Stake, not_allowed, not_now
from croupier.messages import events
from croupier.messages.commands import Choice, Discard, Double, Key
from croupier.table import betting, paying, prompts
from croupier.table.play import Play
from croupier.table.situation import Plan, Sender, Situation

NOT_THIS_GAME: Final = not_allowed(
    "That is not part of this game. Follow the prompt.", "Cela ne fait pas partie de ce jeu. Suivez la consigne."
)
_NOTHING_TO_TAKE_BACK: Final = not_allowed(
    "No key can be taken back now. Call the supervisor to correct the round.",
    "Aucune touche ne peut être annulée. Appelez le superviseur pour corriger le coup.",
)


def as_move(command: Key | Choice, sender: Sender) -> Move:
    seat = None if isinstance(command, Key) else command.seat
    amount = command.amount if isinstance(command, Double) else None
    return Move(
        command.do,
        seat,
        stake=Stake() if amount is None else Stake(amount, sender.source),
        card=command.card if isinstance(command, Discard) else None,
        addressed=seat is not None,
    )


def plan_move(s: Situation, wanted: Move, sender: Sender) -> Plan:
    if wanted.do == "next" and s.stage == "paying":
        return lambda: paying.close_round(s)
    if wanted.do not in s.game.moves and wanted.do != "next":
        return NOT_THIS_GAME
    play = s.live
    if play is None or play.withheld:
        return not_now(prompts.prompt(s))
    move = play.round.check(wanted)
    if isinstance(move, Refusal):
        return move

    def make() -> None:
        betting.remember(s, play)
        betting.decline(s, play, move)
        play.add_move(move)
        if move.card:
            s.emit(events.DealerIntervened(do=move.do, seat=move.seat, card=move.card, by=sender.by, dealer=s.dealer))
        else:
            amount = move.stake.amount
            s.emit(
                events.DecisionMade(
                    do=move.do, seat=move.seat, hand=move.hand, amount=amount, by=sender.by, dealer=s.dealer
                )
            )

    return make


def plan_back(s: Situation, sender: Sender) -> Plan:
    play = s.live
    if play is None or play.withheld or s.aside:  # a card ruled to come next would fall on the reopened hand
        return _NOTHING_TO_TAKE_BACK
    reopening = play.reopening()
    if reopening is None and not play.undo:
        return _NOTHING_TO_TAKE_BACK

    def back() -> None:
        if reopening:
            play.add_move(reopening)
        else:
            _undo(s, play)
        s.emit(events.DealerIntervened(do="back", by=sender.by, dealer=s.dealer))

    return back


def _undo(s: Situation, play: Play) -> None:
    play.steps, keyed, play.overrides = play.undo.pop()
    play.rework()
    for spot in play.round.open_spots():
        s.felt.keyed.pop(str(spot), None)
        if str(spot) in keyed:
            s.felt.keyed[str(spot)] = keyed[str(spot)]


def plan_move_card(s: Situation, sender: Sender) -> Plan:
    play = s.live
    if play is None or play.withheld:
        return not_now(prompts.prompt(s))
    stand = play.round.passing_on()
    if isinstance(stand, Refusal):
        return stand

    def move_card() -> None:
        card = play.cards[-1]
        play.steps[play.steps.index(card) :] = [stand, card]
        play.undo.clear()
        play.rework()
        s.emit(events.DealerIntervened(do="move_card", n=card.n, seat=stand.seat, by=sender.by, dealer=s.dealer))

    return move_card
