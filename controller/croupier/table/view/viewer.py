"""The public state. It changes nothing, and knows of a round's cards only what `disclosure` says."""

from collections import defaultdict
from collections.abc import Container
from functools import lru_cache
from typing import Final

from croupier.cards import DECK
from croupier.games.terms import Spot, Stake
from croupier.messages import state
from croupier.table.commands.offers import Offers
from croupier.table.commands.rows import Commands
from croupier.table.devices import Devices
from croupier.table.outgoing import Position
from croupier.table.parts import Parts
from croupier.table.round import disclosure
from croupier.table.view import owed
from croupier.table.view.prompts import Prompts

_SENSOR: Final[dict[bool | None, state.Sensor]] = {True: "on", False: "off", None: "unknown"}
_NO_HAND: Final = state.HandView(hand=None, cards=[])
_placard_of = lru_cache(256)(state.PlacardView.of)


class Viewer:
    def __init__(self, parts: Parts, devices: Devices, prompts: Prompts, commands: Commands) -> None:
        self.rounds, self.aside, self.dealing, self.suggestions = (
            parts.rounds,
            parts.aside,
            parts.dealing,
            parts.suggestions,
        )
        self.bets, self.accounts, self.sensors, self.shoe = parts.bets, parts.accounts, parts.sensors, parts.shoe
        self.ledger, self.alarms, self.out = parts.ledger, parts.alarms, parts.out
        self.devices, self.prompts, self.commands = devices, prompts, commands

    def view(self, turn: int, phase: str) -> state.View:
        rounds, setup, game, log = self.rounds, self.rounds.setup, self.rounds.game, self.rounds.log
        offers = Offers(
            self.commands, rounds, self.bets, self.ledger, self.alarms, self.suggestions, bool(self.aside.cards)
        )
        layout = rounds.current.layout(self.aside.cards) if rounds.current else rounds.history.last()
        stacks, matches, lines = self._stacks(), self._matches(offers.can_follow), layout.payouts if layout else []
        seats = [
            state.SeatView(
                seat=seat,
                stacks=stacks[seat],
                hands=layout.hands.get(seat, []) if layout else [],
                can_bet=[spot.name for spot in offers.can_bet if spot.seat == seat],
                can_clear=[spot.name for spot in offers.can_clear if spot.seat == seat],
                actions=offers.for_seat(seat),
                can_bet_next=list(game.spec.opening_spots) if phase == "paying" else [],
                next_stacks=[
                    self._stack(spot.name, 1, stake)
                    for spot, stake in self.bets.keyed.early.items()
                    if spot.seat == seat
                ],
                rated=Position(seat) in self.out.players,
                rated_behind=[each for each in game.spec.other_bettors if Position(seat, each) in self.out.players],
                can_follow=[spot.name for spot in offers.can_follow if spot.seat == seat],
                matches=matches[seat],
                can_win=[spot.name for spot in offers.can_win if spot.seat == seat],
                wins={line.bet: line.row for line in lines if line.row and line.seat == seat},
                dead=layout is not None and seat in layout.dead,
            )
            for seat in range(1, setup.seats + 1)
        ]
        aside = [card for card in (*(log.cards if log else ()), *self.aside.cards) if card.place.to == "aside"]
        wired = {str(spot): on for spot, on in self.bets.seen.sensors.items() if spot in self.bets.seen.wired}
        return state.View(
            game=setup.game,
            simulated=setup.simulated,
            language=setup.language,
            round=self.out.round,
            turn=turn,
            phase=phase,
            dealer=self.out.dealer,
            prompt=state.PromptView(**self.prompts.prompt()._asdict()),
            hold=self.prompts.hold(),
            actions=offers.for_dealer(),
            supervisor_actions=offers.for_supervisor(),
            rulings=offers.rulings,
            alarms=self.prompts.alarms_in_words(self.out.round, offers.can_acknowledge),
            spots={name: _SENSOR[on] for name, on in (wired | self.sensors.levels).items()},
            amounts={str(spot): read.amount for spot, read in self.bets.seen.readings.items()},
            seats=seats,
            bank=layout.bank if layout else _NO_HAND,
            other_hands=layout.other_hands if layout else {},
            aside=[state.CardView(n=card.n, card=disclosure.public_value(card, log)) for card in aside],
            landing=self.dealing.landing is not None,
            decisions=disclosure.decisions(log) if log else [],
            payouts=lines,
            undo=layout.undo if layout else [],
            pay_checks=owed.checks_view(self.accounts.checks, setup.limits),
            to_move=[] if rounds.is_being_worked_out else owed.orders(self.accounts.parts, list(game.spec.spot)),
            accounts=owed.accounts_view(self.accounts.parts, list(game.spec.spot)),
            adjustments=layout.adjustments if layout else [],
            suggestions=[each.view for each in self.suggestions.current()],
            suspended=self.out.suspended,
            showing=layout.round if layout else None,
            voided=layout.voided if layout else False,
            recent=rounds.history.recent(),
            shoe=state.ShoeView(
                drawn=self.shoe.drawn,
                size=len(DECK) * game.shoe.decks,
                cut_card=self.shoe.cut,
                burn_card=None if self.shoe.scores or log else self.shoe.burn_card,
            ),
            scores=self.shoe.scores,
            deck_check=self.shoe.check_so_far(game.shoe.decks),
            devices=[state.DeviceView(device=device, up=up) for device, up in self.devices.links.items()],
            limits=setup.limits,
            coming_limits=rounds.posted.coming.limits if rounds.posted.coming else None,
            ledger=self.ledger.view(),
            rules=setup.rules,
            spec=game.spec,
            placard=_placard_of(game),
        )

    def _stacks(self) -> defaultdict[int, list[state.StackView]]:
        """Each seat's, with those on its spots first."""
        log, order = self.rounds.log, {name: index for index, name in enumerate(self.rounds.game.spec.spot)}
        standing = ((spot.seat, 1, spot.name, stake) for spot, stake in self.bets.keyed.standing().items())
        stacks: defaultdict[int, list[state.StackView]] = defaultdict(list)
        found = disclosure.stacks(log) if log else standing
        for seat, hand, bet, stake in sorted(found, key=lambda stack: order.get(stack[2], len(order))):
            stacks[seat].append(self._stack(bet, hand, stake))
        return stacks

    def _stack(self, bet: str, hand: int, stake: Stake) -> state.StackView:
        spec = self.rounds.game.spec
        return state.StackView(
            bet=bet,
            hand=hand,
            amount=stake.amount,
            stake_from=stake.source,
            bettor=spec.bettor_of(bet),
            spot=spec.spot_of(bet),
        )

    def _matches(self, can_follow: Container[Spot]) -> defaultdict[int, list[state.MatchView]]:
        found: defaultdict[int, list[state.MatchView]] = defaultdict(list)
        played = self.rounds.current or self.rounds.last
        round_ = disclosure.public_round(played.log) if played and played.log.game.spec.other_bettors else None
        chances = list(round_.matches()) if round_ else []
        in_doubt = played.follows_in_doubt if played else []
        # On each spot, `follow` takes the chance that is open, or else the first that is in doubt.
        taken = {match[:2]: match for match in reversed(in_doubt)} | {
            c.match[:2]: c.match for c in chances if c.is_open
        }
        for match, hand, bet, stake, is_made, _is_open, _card in chances:
            seat, spot = match[:2]
            is_offered = taken.get((seat, spot)) == match and Spot(seat, spot) in can_follow
            found[seat].append(
                state.MatchView(spot=spot, bet=bet, hand=hand, amount=stake.amount, made=is_made, open=is_offered)
            )
        return found
