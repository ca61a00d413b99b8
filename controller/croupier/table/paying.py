"""Payout lines, settlement, and the end of a round."""

from typing import Final

from croupier.games.terms import Result, Stake
from croupier.messages import events
from croupier.money import Limits, odds_text
from croupier.table.play import Play
from croupier.table.setup import Setup
from croupier.table.situation import Situation

RECENT_ROUNDS: Final = 8


def pay(s: Situation, play: Play) -> None:
    """Bring the published payouts into line with the round, and settle it if it is over."""
    results = {(result.seat, result.hand, result.bet): result for result in play.round.results()}
    if not results and not play.paid:
        return
    for key, line in list(play.paid.items()):
        result = results.get(key)
        if result is None or not _stands(line, result):
            s.emit(events.PayoutReversed(id=play.paid.pop(key).id))
        elif (line.stake, line.stake_from) != result.stake:
            play.paid[key] = _price(line.id, result, s.setup.limits)  # its chips have moved, and only the record grows
    for key, result in results.items():
        if key not in play.paid:
            play.lines_made += 1
            line = play.paid[key] = _price(f"{s.memory.round}-{play.lines_made}", result, s.setup.limits)
            s.emit(events.Payout(**line.__dict__))
    play.paid = {key: play.paid[key] for key in results}
    if play.round.finished:
        play.settled, play.pay_until_ms = True, s.memory.now_ms + s.setup.pay_ms
        limits, lines = s.setup.limits, list(play.paid.values())
        s.emit(events.RoundSettled(payouts=lines, currency=limits.currency, decimals=limits.decimals, dealer=s.dealer))
        report_after_round(s, play)


def _stands(line: events.Line, result: Result) -> bool:
    odds = result.odds and odds_text(result.odds)
    return (line.outcome, line.odds) == (result.outcome, odds) and line.stake in (None, result.stake.amount)


def _price(line_id: str, result: Result, limits: Limits) -> events.Line:
    stake, rounding, capped = result.stake.amount, 0, 0
    net: int | None
    if result.outcome == "push":
        net = 0
    elif stake is None:
        net = None
    elif result.odds is None:
        net = -stake
    else:
        net, rounding, capped = limits.win(stake, result.odds)
    return events.Line(
        id=line_id,
        seat=result.seat,
        hand=result.hand,
        bet=result.bet,
        outcome=result.outcome,
        odds=None if result.odds is None else odds_text(result.odds),
        stake=stake,
        net=net,
        stake_from=result.stake.source,
        rounding=rounding,
        capped=capped,
    )


def report_after_round(s: Situation, play: Play) -> None:
    """What would have said something of face-down cards while they were in play."""
    for card in play.differed:
        s.emit(events.ReadDiffered(n=card.n, dealer=s.dealer))
    if s.shoe.newly_suspect():
        s.raise_alarm("shuffle_suspect")


def close_round(s: Situation) -> None:
    play, s.play = s.play, None
    if play:
        s.ended = [*s.ended[1 - RECENT_ROUNDS :], (s.memory.round, play)]
    s.memory.round += 1
    s.felt.keyed = _carried(s, play) if play and s.setup.carry_stakes else {}
    if s.next_setup:
        adopt(s, s.next_setup)
    if s.game.shuffles_each_round:
        s.shoe.shuffle(s.game.burn)


def _carried(s: Situation, play: Play) -> dict[str, Stake]:
    return {
        str(spot): Stake(stake.amount, "carried")
        for spot, stake in play.bets.items()
        if spot.name in s.game.opening_spots and stake.amount is not None and s.felt.sensor(spot) is not None
    }


def adopt(s: Situation, setup: Setup) -> None:
    """Between rounds, put a changed config in force."""
    before, game_before = s.setup, s.game
    s.memory.setup, s.next_setup = setup, None
    s.game = setup.make_game()
    if (before.limits, before.seats) != (setup.limits, setup.seats):
        s.felt.keyed = {}
    new_journal = not s.memory.links
    if (new_journal or s.game.burn != game_before.burn) and not s.shoe.drawn and not s.checking:
        s.shoe.burn_left = s.game.burn
    if s.game.shuffles_each_round and not game_before.shuffles_each_round:
        s.shoe.shuffle(s.game.burn)
