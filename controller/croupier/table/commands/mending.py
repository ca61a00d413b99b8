"""`suggest`, `mend` and the answer to a question: a person says which hypothesis is the felt."""

from dataclasses import dataclass
from typing import Final

from croupier.games.terms import NOT_NOW, Move, Refusal, not_allowed
from croupier.messages import events
from croupier.messages.commands import Mend, NewShoe, Suggest
from croupier.table.alarms import Alarms
from croupier.table.commands.plan import FOR_A_SUPERVISOR, Plan
from croupier.table.felt.aside import Aside
from croupier.table.felt.dealing import Dealing
from croupier.table.felt.drawing import Drawing
from croupier.table.felt.evidence import Evidence
from croupier.table.felt.weighing import Weighing
from croupier.table.inputs import Placing, Route
from croupier.table.money.bets import Bets
from croupier.table.outgoing import Outgoing, Sender
from croupier.table.round.disclosure import announce_move, picture_of
from croupier.table.round.open_round import OpenRound
from croupier.table.round.record import RoundLog, Step
from croupier.table.round.rounds import Rounds
from croupier.table.shoe.count import ShoeCount
from croupier.words import _

_NO_SUCH_SUGGESTION: Final = not_allowed(_("The table makes no such suggestion now. Look at the display again."))


@dataclass
class Mending:
    rounds: Rounds
    aside: Aside
    drawing: Drawing
    dealing: Dealing
    evidence: Evidence
    weighing: Weighing
    bets: Bets
    shoe: ShoeCount
    alarms: Alarms
    out: Outgoing

    def suggest(self, _command: Suggest, _sender: Sender) -> Plan:
        live = self.rounds.live
        if live is None or live.asking or not live.log.in_the_open or live.log.round.dealing:
            return NOT_NOW
        return lambda: setattr(self.evidence, "pictures_wanted", True)

    def mend(self, command: Mend, sender: Sender) -> Plan:
        current, chosen = self.rounds.current, sender.chosen
        if current is None or chosen is None:
            return _NO_SUCH_SUGGESTION

        def mend() -> None:
            if chosen.kind == "record":
                self.keep_the_record(current, sender)
            elif chosen.kind == "new_shoe":
                self.out.emit(events.DealerIntervened(do=command.do, **self.out.signed(sender)))
                self._count_afresh(current, sender)
            else:
                self._mend(current, chosen.route, sender)

        return FOR_A_SUPERVISOR if chosen.role == "supervisor" != sender.role else mend

    def keep_the_record(self, live: OpenRound, sender: Sender) -> None:
        self.out.emit(events.QuestionAnswered(changed=False, adds_stake=False, **self.out.signed(sender)))
        self.alarms.clear(self.alarms.holds, sender.by)
        if not live.doubted:  # The question was who had followed.
            live.offered.update(live.follows_in_doubt)
        self._make_certain(live)

    def _mend(self, live: OpenRound, route: Route, sender: Sender) -> None:
        was_asked, stacks = live.asking, set(picture_of(live.log).stacks)
        if not was_asked:
            new = _new_moves(route, live.log)
            at, first = new[0] if new else (len(route), Move(""))
            before = next((step.n for step in route[at:] if isinstance(step, Placing)), None)
            self.out.emit(events.DealerIntervened(do=Mend.name(), n=before, seat=first.seat, **self.out.signed(sender)))
        self.alarms.clear(self.alarms.holds, sender.by)
        self.take(live, route, sender)
        if was_asked:
            adds_stake = not stacks.issuperset(picture_of(live.log).stacks)
            self.out.emit(events.QuestionAnswered(changed=True, adds_stake=adds_stake, **self.out.signed(sender)))

    def take(self, live: OpenRound, route: Route, sender: Sender) -> None:
        """The hypothesis becomes the record."""
        log, new = live.log, dict(_new_moves(route, live.log))
        numbered = {card.n: card for card in log.cards}
        placed = [at + 1 for at, step in enumerate(route) if isinstance(step, Placing) and step.n in numbered]
        public = max(placed, default=0)
        steps: list[Step] = [step if isinstance(step, Move) else numbered[step.n] for step in route[:public]]
        log.rewrite([*self.weighing.known_steps(log), *steps])
        for at in sorted(new.keys() & range(public)):
            self._announce(new[at], log, sender)
        # The rest was worked out on guesses at cards that were not public, so each step is checked as it is played.
        for at, step in enumerate(route[public:], public):
            if isinstance(step, Move) and self._fits(step, log):
                self.bets.later.follow(log)
                log.add_move(step)
                if at in new:
                    self._announce(step, log, sender)
            elif isinstance(step, Placing) and self._is_due(step, log):
                self.dealing.play(live)
            else:
                if self.aside.cards and log.due() and not self.rounds.held:
                    self.aside.cards[0].queried = True
                    self.alarms.hold("out_of_step")
                break
        self.evidence.forget_refused_keys(self.aside.cards[-1:])
        self._make_certain(live)

    def _fits(self, move: Move, log: RoundLog) -> bool:
        return log.in_the_open and (move == log.round.reopening() or not isinstance(log.round.check(move), Refusal))

    def _is_due(self, placing: Placing, log: RoundLog) -> bool:
        due, cards = log.due(), self.aside.cards
        return bool(due and due[:3] == placing[1:] and cards and cards[0].n == placing.n and not self.rounds.held)

    def _announce(self, move: Move, log: RoundLog, sender: Sender) -> None:
        if move.do in log.game.spec.decision:
            announce_move(move, sender, self.out)

    def _make_certain(self, live: OpenRound) -> None:
        live.asking = False
        live.log.fence()
        self.evidence.make_certain(live.log.steps)

    def _count_afresh(self, current: OpenRound, sender: Sender) -> None:
        self.shoe.recount([card.value for card in (*current.log.cards, *self.aside.cards)])
        self.out.emit(events.ShoeChanged(do=NewShoe.name(), **self.out.signed(sender)))
        answered = [
            hold for hold in self.alarms.holding("surplus_card") if hold.card and not self.drawing.is_surplus(hold.card)
        ]
        self.alarms.clear(answered, sender.by)


def _new_moves(route: Route, log: RoundLog) -> list[tuple[int, Move]]:
    """The moves that have not been announced, each with its place in the route."""
    told = {step[:3] for step in log.steps if isinstance(step, Move)}
    return [(at, step) for at, step in enumerate(route) if isinstance(step, Move) and step[:3] not in told]
