"""From one round to the next: opening, settling and closing it, and the config that is in force."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Final

from croupier.games.spec import BETTING
from croupier.games.terms import Spot, Stake
from croupier.messages import day_events, events
from croupier.money import Limits, odds_of
from croupier.table.alarms import Alarms
from croupier.table.ledger import Ledger
from croupier.table.money.bets import Bets
from croupier.table.money.posted_limits import LimitsChange, PostedLimits
from croupier.table.outgoing import Outgoing, Sender, at_the_seats, behind_the_seats
from croupier.table.round import disclosure
from croupier.table.round.open_round import History, OpenRound
from croupier.table.round.payouts import Payouts
from croupier.table.round.record import Closing, RoundLog
from croupier.table.round.revision import Revision
from croupier.table.setup import Setup
from croupier.table.shoe.count import ShoeCount
from croupier.words import _

_MOST_ADJUSTMENTS: Final = 28
_MOST_SCORES: Final = 110  # Eight decks give at most 104 rounds.


class Rounds:
    def __init__(
        self, setup: Setup, bets: Bets, shoe: ShoeCount, ledger: Ledger, alarms: Alarms, out: Outgoing
    ) -> None:
        self._bets, self._shoe, self._ledger, self._alarms, self._out = bets, shoe, ledger, alarms, out
        self.setup, self.game = setup, setup.make_game()
        self._next_setup: Setup | None = None
        self.posted = PostedLimits()
        self.current: OpenRound | None = None
        # These two follow from `current`. They are stored, since one input asks for them some twenty times.
        self.log: RoundLog | None = None
        self.live: OpenRound | None = None  # The round, between its first card and its settlement.
        self.last: OpenRound | None = None  # The round that is settled and closed, kept until the next one begins.
        self.history = History()
        # A round that was stored with no verdicts took times and readings on trust, and so must its replay.
        self.takes_on_trust = False

    @property
    def held(self) -> bool:
        return bool(self._alarms.holds or (self.log and self.log.asked))

    @property
    def is_being_worked_out(self) -> bool:
        """A revision or a correction is unfinished, so the lines that stand may be about to change."""
        current = self.current
        return current is not None and (current.revision is not None or current.log.stuck is not None)

    @property
    def is_being_completed(self) -> bool:
        """A revision has left the round short of a card or a decision, which its hold lets through."""
        current = self.current
        if current is None or current.revision is None or not current.log.in_the_open or current.log.round.finished:
            return False
        return not current.log.asked and all(hold.cause == "revision" for hold in self._alarms.holds)

    @property
    def stage(self) -> str:
        """The phase under any hold."""
        if current := self.current:
            if current.settled or current.asking:
                return "paying" if current.settled else "asking"
            return "dealing" if current.log.withheld else current.log.round.phase
        shoe = self._shoe
        if shoe.checking or self._ledger.book.closed:
            return "checking" if shoe.checking else "closed"
        return "shuffling" if shoe.is_finished else "burning" if shoe.burn_left else BETTING

    def open(self, bets: dict[Spot, Stake], closing: Closing, *, watched: bool) -> OpenRound:
        """With `watched`, a sensor will say when the deal may be shown."""
        log = RoundLog(self.game, bets, guarded=self.game.has_deal_guard and (watched or self.setup.deal_guard_ms > 0))
        opened = OpenRound(self._out.round, self.setup, log, Payouts(self.setup.limits, self._out))
        self._make_current(opened)
        self._bets.begin_round(opened, closing)
        return opened

    def _make_current(self, current: OpenRound | None) -> None:
        self.current, self.log = current, current.log if current else None
        self.live = current if current and not current.settled else None

    def begin(self, current: OpenRound) -> None:
        """Publish its start, which waits until a card is sure to have left the shoe."""
        if current.begun:
            return
        current.begun, self._shoe.last_check, self.last = True, None, None
        self._shoe.rounds_left, self._out.rated = (
            0,
            {
                position: player
                for position, player in self._out.players.items()
                if position.bettor == "seat" or position.bettor in self.game.spec.other_bettors
            },
        )
        bets = [
            events.PlacedBet(seat=spot.seat, spot=spot.name, amount=stake.amount, stake_from=stake.source)
            for spot, stake in current.log.bets.items()
        ]
        setup = self.setup
        self._out.emit(
            events.RoundStarted(
                game=setup.game, bets=bets, limits=setup.limits, rules=setup.rules, dealer=self._out.dealer
            )
        )
        self._bets.report_left_out(current.log)

    def leave(self) -> None:
        """No round is open now, so the config and the limits that were waiting for that come in."""
        self._make_current(None)
        if self._next_setup:
            self._adopt(self._next_setup)
        self._bring_in_posted_limits()

    def pay(self, live: OpenRound, *, is_weighed: bool) -> None:
        """Publish the lines that are sure, and settle a round that is over, or else ask about it."""
        round_ = live.log.round
        unsure = live.doubted
        if live.log.game.spec.other_bettors:
            self._find_follows_in_doubt(live)
            unsure = tuple(sorted({*unsure, *(match.seat for match in live.follows_in_doubt)}))
        live.payouts.follow(live.log.results(), unsure if is_weighed else round_.seats)
        if live.setup.alert_payout:
            self._report_large_payouts(live, live.payouts.lines)
        live.settles_ms = self._bets.readings_due_ms(live.log) if round_.finished and is_weighed else None
        if not (round_.finished and is_weighed) or live.settles_ms:
            return
        if not unsure:
            self._settle(live)
        elif not live.asking:
            live.asking = True
            self._out.emit(events.TableAsked(seats=list(unsure), dealer=self._out.dealer))

    def _find_follows_in_doubt(self, live: OpenRound) -> None:
        """An answer, a correction or a sensor can add a double or a split with no moment at which to key a follow."""
        chances, corrected = list(live.log.round.matches()), live.log.corrected_follows
        live.offered.update(each.match for each in chances if each.is_open)
        live.follows_in_doubt = [
            each.match
            for each in chances
            if each.card and not (each.is_made or each.match in live.offered or each.match in corrected)
            if self._bets.seen.amount_on(Spot(*each.match[:2])) is None
        ]

    def _settle(self, live: OpenRound) -> None:
        live.settled, live.asking, live.timed_from_ms = True, False, self._out.now_ms
        self.live = None
        limits, round_ = self.setup.limits, live.log.round
        self._out.emit(
            events.RoundSettled(
                payouts=live.payouts.lines,
                currency=limits.currency,
                decimals=limits.decimals,
                winner=round_.winner(),
                players=at_the_seats(self._out.rated),
                players_behind=behind_the_seats(self._out.rated),
                dealer=self._out.dealer,
                **disclosure.laid_out(live.log),
            )
        )
        self._bets.keyed.note_old_chips()
        self._shoe.scores = [*self._shoe.scores, *filter(None, [round_.score()])][-_MOST_SCORES:]
        self.report_afterwards(live)

    def _report_large_payouts(self, live: OpenRound, lines: Iterable[events.Line]) -> None:
        """A line with no amount is judged as if it were a minimum bet, so that a royal flush never goes unseen."""
        limits, large = live.setup.limits, live.setup.alert_payout
        for line in lines:
            if not large or line.outcome != "win" or line.id in live.large_lines:
                continue
            if (line.net or limits.win(limits.min_bet, odds_of(line.odds or "1:1")).paid) >= large:
                live.large_lines.add(line.id)
                won = limits.say(line.net) if line.net else _("an unknown amount")
                self._alarms.raise_("large_payout", line.seat, line.bet, detail=won, amount=line.net)

    def report_afterwards(self, ended: OpenRound) -> None:
        """What would have said something of face-down cards while they were in play."""
        for card in ended.log.differed:
            self._out.emit(events.ReadDiffered(n=card.n, dealer=self._out.dealer))
        if self._shoe.newly_suspect(self.game.shoe.decks):
            self._alarms.raise_("shuffle_suspect")

    def close(self) -> None:
        """A revision that is still under way is given up, and the result stands as it was."""
        ended, again = self.current, self.reopened
        if ended:
            as_settled = ended.revision.layout if ended.revision else None
            self.history.add(lambda: as_settled or ended.layout())
        if ended and ended.voided:
            self._bets.keyed.note_old_chips()
        if ended and not again:
            self._shoe.pick_up(ended.log)
        self.last = ended if ended and ended.settled and not ended.revision else None
        if not again:
            self._bets.keyed.end_round(self.log if self.setup.carry_stakes else None)
        self._out.round += 1
        self.leave()
        if self.game.shoe.each_round and not again:
            # A change of dealer may have asked for a burn.
            self._shoe.shuffle(max(self.game.shoe.burn, self._shoe.burn_left))
        elif ended and not again:
            ended.shoe_drawn = self._shoe.drawn

    # A replay that differs from what was published

    def close_unrecorded(self) -> None:
        """The round has ended on the record, so nothing is kept of how it was replayed."""
        self._make_current(None)
        self.close()

    def unsettle(self, current: OpenRound, number: int) -> None:
        """The round is still in play on the record, under this number."""
        current.number, current.settled = number, False
        self._make_current(current)

    # Revision

    @property
    def reopened(self) -> bool:
        return self.current is not None and self.current is self.last

    def revisable(self, *, has_cards_aside: bool) -> OpenRound | None:
        """The settled round, until the next one's first card."""
        found = self.current or (None if has_cards_aside or self.stage == "checking" else self.last)
        return found if found and found.settled else None

    def begin_revision(self, settled: OpenRound, sender: Sender, reason: str, *, keyed_win: bool = False) -> None:
        """A closed round becomes the open one again. What has been keyed and burnt for the next stays as it is."""
        if self.current is None:
            self._make_current(settled)
            self._out.round -= 1
            self.history.take_back()
        begun = settled.revision or Revision(settled.log.results(), settled.layout(), sender, reason)
        settled.revision = replace(begun, sender=sender, reason=reason, keyed_win=keyed_win)

    def conclude_revision(self, current: OpenRound, revision: Revision) -> None:
        """Publish its adjustments if the round is complete again, and otherwise hold the table."""
        if current.log.round.finished and not current.log.misfit:
            self._alarms.clear(hold for hold in self._alarms.holds if hold.cause == "revision")
        if self.held:
            return
        if not current.log.round.finished:
            self._alarms.hold("round_inconsistent", cause="revision")
            return
        results, limits, signed = current.log.results(), current.setup.limits, self._out.signed(revision.sender)
        owed, stood = revision.differences(results, limits), {line.id for line in current.payouts.lines}
        current.payouts.revise(results)
        # With no scores, the shoe has been changed since.
        if (score := current.log.round.score()) and self._shoe.scores:
            self._shoe.scores[-1] = score
        current.revision, current.timed_from_ms = None, self._out.now_ms
        current.adjustments = [*current.adjustments, *owed][-_MOST_ADJUSTMENTS:]
        self._out.emit(
            events.RoundRevised(
                payouts=current.payouts.lines,
                adjustments=owed,
                keyed_win=revision.keyed_win,
                winner=current.log.round.winner(),
                **signed,
                **disclosure.laid_out(current.log),
            )
        )
        for each in owed:
            if each.amount or each.cage:
                # With an unknown stake, the cage's part is all that is known.
                known = {"amount": each.cage} if each.amount is None else {}
                told = {"currency": limits.currency, "decimals": limits.decimals, "keyed_win": revision.keyed_win}
                self._out.emit(events.RoundAdjusted(**dict(each) | told | known | signed, reason=revision.reason))
        self._report_large_payouts(
            current, (each for each in current.payouts.lines if each.row and each.id not in stood)
        )

    # The config

    @property
    def next_limits(self) -> Limits:
        return self.posted.coming.limits if self.posted.coming else (self._next_setup or self.setup).limits

    def start_with(self, configured: Setup, *, new_journal: bool) -> None:
        self._adopt(self.posted.over(configured, (self._next_setup or self.setup).limits), new_journal=new_journal)

    def post_limits(self, limits: Limits, by: str) -> None:
        self.posted.instead_of = self.posted.instead_of or self.next_limits
        self.posted.coming = LimitsChange(limits, by)
        self._bring_in_posted_limits()

    def _bring_in_posted_limits(self) -> None:
        if self.current is None and (change := self.posted.coming):
            self.setup, self.posted.coming = replace(self.setup, limits=change.limits), None
            self.game = self.setup.make_game()
            self._announce_limits(change.by)
            self._bets.keyed.drop_amounts(self.game)

    def _announce_limits(self, by: str | None) -> None:
        limits = self.setup.limits
        self._out.emit(
            day_events.LimitsChanged(
                min_bet=limits.min_bet,
                max_bet=limits.max_bet,
                seat_minimums=limits.seat_minimums,
                currency=limits.currency,
                decimals=limits.decimals,
                by=by,
                dealer=self._out.dealer,
            )
        )

    def _adopt(self, setup: Setup, *, new_journal: bool = False) -> None:
        """Put a config in force: now, or once the open round has ended."""
        if self.current:
            self._next_setup = setup
            return
        before, was = self.setup, self.game.shoe
        self.setup, self.game, self._next_setup = setup, setup.make_game(), None
        self._bets.keyed.drop_other_spots(self.game)
        if (before.limits, before.seats) != (setup.limits, setup.seats):
            if before.limits != setup.limits:
                self._announce_limits(None)
            self._bets.keyed.drop_amounts(None)
            self._bets.keyed.end_round(None)
        wanted, shoe = self.game.shoe, self._shoe
        if (new_journal or wanted.burn != was.burn) and not shoe.drawn and not shoe.checking:
            shoe.burn_left = wanted.burn
        if wanted.each_round and not was.each_round:
            shoe.shuffle(wanted.burn)
