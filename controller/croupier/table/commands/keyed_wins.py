"""`win` and `clear_win`: the dealer says how one of the house's own side bets came out.

In play a win is a line like any other. After settlement it revises the round, so that the books get an adjustment.
"""

from dataclasses import dataclass
from typing import Final

from croupier.games.spec import PayRowSpec
from croupier.games.terms import NOT_NOW, Refusal, Spot, Winning, not_allowed
from croupier.messages import commands, events
from croupier.money import MAX_AMOUNT, odds_of
from croupier.table.commands.plan import FOR_A_SUPERVISOR, NO_BET_THERE, Plan
from croupier.table.felt.aside import Aside
from croupier.table.ledger import Ledger
from croupier.table.money.bets import Bets
from croupier.table.outgoing import Outgoing, Sender
from croupier.table.round.open_round import OpenRound
from croupier.table.round.rounds import Rounds
from croupier.words import _

_NO_ROUND: Final = not_allowed(
    _("A win is keyed from the deal until the next round’s first card. After that, the supervisor adjusts.")
)
_NOT_KEYED: Final = _("{spot} is not one of this table’s keyed bets. The table settles its other bets by itself.")
_NO_SUCH_ROW: Final = _("{spot} has no row {row}. Its rows are {rows}.")
_KEYED_ALREADY: Final = not_allowed(_("That win has been keyed already, and is paid once."))
_NO_WIN: Final = not_allowed(_("No win has been keyed for that bet."))
_NO_AMOUNT: Final = Refusal("bad_amount", _("That row pays by its odds. Give no amount."))
_AMOUNT_NEEDED: Final = Refusal("bad_amount", _("Give the jackpot’s amount, as its meter shows it."))


@dataclass
class KeyedWins:
    rounds: Rounds
    aside: Aside
    bets: Bets
    ledger: Ledger
    out: Outgoing

    def win(self, command: commands.Win, sender: Sender) -> Plan:
        spot = Spot(command.seat, command.spot)
        if isinstance(played := self._round_of(spot), Refusal):
            return played
        declared = played.log.game.spec.spot[spot.name]
        rows = {row.name: row for row in declared.pays}
        if command.row not in rows:
            return not_allowed(_NO_SUCH_ROW.fill(spot=declared.label, row=command.row, rows=", ".join(rows)))
        win = _win_of(rows[command.row], command.amount, sender)
        return win if isinstance(win, Refusal) else self._change(played, spot, win, sender)

    def clear_win(self, command: commands.ClearWin, sender: Sender) -> Plan:
        spot = Spot(command.seat, command.spot)
        played = self._round_of(spot)
        return played if isinstance(played, Refusal) else self._change(played, spot, None, sender)

    def _round_of(self, spot: Spot) -> OpenRound | Refusal:
        """The last round keeps its own rules, even if the table has since been started with others."""
        played = self.rounds.live or self.rounds.revisable(has_cards_aside=bool(self.aside.cards))
        spec = played.log.game.spec if played else self.rounds.game.spec
        if spot.name not in spec.keyed_spots:
            return not_allowed(_NOT_KEYED.fill(spot=spec.bet_labels.get(spot.name, spot.name)))
        if played is None or (played.settled and self.ledger.has_opened_since_the_last_round):
            return _NO_ROUND
        if not played.log.in_the_open or played.log.round.dealing:
            return NOT_NOW
        if spot not in played.log.bets:
            return not_allowed(NO_BET_THERE.fill(seat=spot.seat, spot=spec.bet_labels[spot.name]))
        return played

    def _change(self, played: OpenRound, spot: Spot, win: Winning | None, sender: Sender) -> Plan:
        log, was = played.log, played.log.wins.get(spot)
        if win == was:
            return _KEYED_ALREADY if win else _NO_WIN
        if was and was.jackpot and sender.role != "supervisor":
            return FOR_A_SUPERVISOR

        def change() -> None:
            row, jackpot = (win.row, win.jackpot) if win else (None, 0)
            if played.settled:
                self.rounds.begin_revision(played, sender, f"{spot}: {row or '-'}", keyed_win=True)
            elif jackpot or (was and was.jackpot):
                log.fence()
            else:
                self.bets.later.remember(log)
            log.set_win(spot, win)
            signed = self.out.signed(sender)
            self.out.emit(
                events.WinKeyed(
                    seat=spot.seat, spot=spot.name, row=row, amount=jackpot or None, late=played.settled, **signed
                )
            )

        return change


def _win_of(row: PayRowSpec, amount: int | None, sender: Sender) -> Winning | Refusal:
    if row.odds:
        return Winning(odds_of(row.odds), row.name) if amount is None else _NO_AMOUNT
    if sender.role != "supervisor":
        return FOR_A_SUPERVISOR
    return Winning(row=row.name, jackpot=amount) if amount and 0 < amount <= MAX_AMOUNT else _AMOUNT_NEEDED
