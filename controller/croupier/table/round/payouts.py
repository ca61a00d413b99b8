"""A round's payout lines, as they have been published."""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Final

from croupier.games.terms import Fate, Lose, Push, Result, Stake, Winning
from croupier.messages import events
from croupier.messages.events import Line
from croupier.messages.state import LineView
from croupier.money import Limits, odds_of, odds_text
from croupier.table.outgoing import Outgoing, Position

_MOST_REVERSED: Final = 128


class Payouts:
    def __init__(self, limits: Limits, out: Outgoing) -> None:
        self._limits, self._out = limits, out
        self._lines: dict[tuple[int, int, str], Line] = {}  # They are kept by seat, hand and bet.
        self.made = 0
        self._reversed: list[Line] = []
        self.told = 0  # How many lines and reversals the dealer has been told of.
        # The place in that count of each line that is due, by its id and whether it is a reversal.
        self._due: dict[tuple[str, bool], int] = {}

    @property
    def lines(self) -> list[Line]:
        """They come in paying order."""
        return list(self._lines.values())

    def views(self, *, reversed_: bool = False) -> list[LineView]:
        lines = self._reversed if reversed_ else self.lines
        return [LineView(**line.__dict__ | {"due": (line.id, reversed_) in self._due}) for line in lines]

    def have_moved(self, told: int) -> None:
        """Play has gone on since the dealer had been told of that many."""
        self._due = {key: place for key, place in self._due.items() if place > told}

    def _tell(self, line: Line, *, reversal: bool) -> None:
        self.told += 1
        self._due[line.id, reversal] = self.told

    def on(self, seat: int, spot: str) -> Line | None:
        return self._lines.get((seat, 1, spot))

    def lacks(self, results: Iterable[Result]) -> bool:
        """Whether any of these has no line that stands."""
        return any((line := self._lines.get(each[:3])) is None or not _stands(line, each) for each in results)

    def follow(self, results: Sequence[Result], waiting: Container[int] = ()) -> None:
        """Reverse the lines that the round no longer bears out, and publish the new ones of seats not `waiting`.

        A win that the dealer has keyed never waits, since no doubt about the cards bears on it.
        """
        if not (results or self._lines):
            return
        due = {(result.seat, result.hand, result.bet): result for result in results}
        for key, line in list(self._lines.items()):
            result = due.get(key)
            if result is None or not _stands(line, result):
                self._out.emit(events.PayoutReversed(id=self._lines.pop(key).id))
                self._reversed = [*self._reversed[1 - _MOST_REVERSED :], line]
                self._tell(line, reversal=True)
            elif (line.stake, line.stake_from) != result.stake:
                # The amount came after the chips had moved, so it is recorded and nothing is paid again.
                self._lines[key] = price(line.id, result, self._limits)
        for key, result in due.items():
            if key not in self._lines and (result.seat not in waiting or _keyed(result)[0]):
                self.made += 1
                line = self._lines[key] = price(f"{self._out.round}-{self.made}", result, self._limits)
                player = self._out.rated.get(Position(line.seat, line.bettor))
                self._out.emit(events.Payout(**line.__dict__, player=player))
                self._tell(line, reversal=False)
        self._lines = {key: self._lines[key] for key in due if key in self._lines}

    def revise(self, results: Sequence[Result]) -> None:
        """After settlement no line is paid or reversed, since adjustments move the chips."""
        published, self._out = self._out, Outgoing(round=self._out.round)
        self.follow(results)
        self._out, self._reversed, self._due = published, [], {}

    def restore(self, published: Iterable[Line], made: int) -> None:
        self._lines, self.made = {(line.seat, line.hand, line.bet): line for line in published}, made
        for line in self._lines.values():
            if isinstance(line, LineView) and line.due:
                self._tell(line, reversal=False)


def _odds(result: Result) -> str | None:
    match result.fate:
        case Winning(odds, jackpot=0):
            return odds_text(odds)
        case Lose(share) if share != 1:
            return odds_text(share)
    return None


def _keyed(result: Result) -> tuple[str | None, int]:
    """The row and the jackpot of a keyed win."""
    return (result.fate.row, result.fate.jackpot) if isinstance(result.fate, Winning) else (None, 0)


def _stands(line: Line, result: Result) -> bool:
    has_its_fate = (line.outcome, line.odds, line.row, line.cage) == (
        result.fate.outcome,
        _odds(result),
        *_keyed(result),
    )
    return has_its_fate and line.stake in (None, result.stake.amount)


def fate_of(line: Line) -> Fate:
    odds = odds_of(line.odds or "1:1")
    return (
        Winning(odds, line.row, line.cage)
        if line.outcome == "win"
        else Lose(odds)
        if line.outcome == "lose"
        else Push()
    )


def restaked(line: Line, stakes: Mapping[tuple[int, int, str], Stake], limits: Limits) -> Line:
    """An amount that is given late was on the cloth all along, and was paid at the odds that were shown."""
    stake = stakes.get((line.seat, line.hand, line.bet))
    if line.stake is not None or stake is None:
        return line
    return price(line.id, Result(line.seat, line.hand, line.bet, stake, fate_of(line), line.bettor), limits)


def price(line_id: str, result: Result, limits: Limits) -> Line:
    stake, net, rounding, capped = result.stake.amount, None, 0, 0
    row, jackpot = _keyed(result)
    match result.fate:
        case Winning() if jackpot:
            net = jackpot
        case Winning(odds) if stake is not None:
            net, rounding, capped = limits.win(stake, odds)
        case Lose(share) if stake is not None:
            taken, rounding = limits.loss(stake, share)
            net = -taken
        case Push():
            net = 0
    return Line(
        id=line_id,
        seat=result.seat,
        hand=result.hand,
        bet=result.bet,
        outcome=result.fate.outcome,
        odds=_odds(result),
        stake=stake,
        net=net,
        stake_from=result.stake.source,
        rounding=rounding,
        capped=capped,
        bettor=result.bettor,
        row=row,
        cage=jackpot,
    )
