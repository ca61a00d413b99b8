"""What a visitor does to the simulated table. Each method blocks, and works the devices as hands would."""

import random
import threading
from collections.abc import Callable, Sequence
from typing import Final, NamedTuple

from croupier.demo.felt_offers import FeltOffers, Offer
from croupier.games.terms import Spot
from croupier.messages.state import TableState
from croupier.simulator.acts import BARE, CARD, COVERED, END_PAYING, Deed, Lay
from croupier.simulator.at_rig import PATIENCE_S, DealerAtRig
from croupier.simulator.client import TableClient
from croupier.simulator.cloth import Cloth
from croupier.simulator.rig import Rig
from croupier.table.table import Table

_PACE_S: Final = 0.8
_DEAL_S: Final = 0.12


class _Missed(NamedTuple):
    """The cards that have left the shoe and that the table has not read."""

    drawn: int = 0  # What the shoe's count comes to once they have all been keyed or scanned.
    is_last: bool = False  # Whether the last card drawn is among them.


class Visitor:
    def __init__(self, rig: Rig, client: TableClient, rng: random.Random) -> None:
        self.plugged = {"shoe": True, "sensors": True}
        self._rig, self._client, self._rng = rig, client, rng
        self._game, self._dealer = rig.config.game(), DealerAtRig(rig, client, _PACE_S)
        self._offers = FeltOffers()
        self._once_read: Sequence[Lay] = ()  # The card that did not read will land here.
        self._untold: dict[Spot, int | None] = {}  # No reader sees these chips, and the table lacks their amounts.
        self._missed = _Missed()

    def offer(self) -> Offer:
        with self._rig.daemon.paused() as table:
            return self._offers.offer(table)

    def missed(self, state: TableState) -> int:
        """Counts the cards that the table has yet to be told of. Whoever ends the hold has said that there are none."""
        is_open = state.hold or not self.plugged["shoe"]
        return max(0, self._missed.drawn - state.shoe.drawn) if is_open else 0

    def can_scan_again(self, state: TableState) -> bool:
        """A card that is scanned again takes the last place, so it must be the only one missed, and the last drawn."""
        return self.plugged["shoe"] and self._missed.is_last and self.missed(state) == 1

    # Chips

    def has_spot(self, seat: int, spot: str) -> bool:
        return spot in self._game.spec.spot and self._rig.is_wired(f"{seat}.{spot}")

    def move_chips(self, seat: int, spot: str, on: bool, amount: int | None) -> None:
        """On a reader, chips of no amount are not the house's. With none, a platform's `bet` gives the amount.

        Chips that are put on a bare spot whose stake has been keyed are that stake.
        """
        place, keyed = f"{seat}.{spot}", self._keyed(seat, spot) if on else None
        self._untold.pop(Spot(seat, spot), None)
        if self._rig.has_reader(place):
            if keyed:
                self._dealer.lay([Lay(place, keyed)])
            elif on and amount is None:
                self._rig.put_stack(place, BARE, foreign=True)
                self._client.wait(lambda now: now.amounts[place] is None, PATIENCE_S)
            else:
                self._dealer.lay([Lay(place, self._as_the_rules_allow(seat, spot, amount) if on and amount else BARE)])
        elif state := self._dealer.lay([Lay(place, COVERED if on else BARE)]):
            if on and not keyed and spot in self._game.spec.opening_spots:
                self._untold[Spot(seat, spot)] = amount
                self.tell_amounts()
            elif not on and spot in state.seats[seat - 1].can_clear:
                self._client.send("clear_bet", "platform", seat=seat, spot=spot)

    def tell_amounts(self) -> None:
        """Gives the table the amounts of chips that came while it took no bet, or it would carry the last stake."""
        if (state := self._client.state) is None:
            return
        for (seat, spot), amount in list(self._untold.items()):
            view = state.seats[seat - 1]
            is_early = spot in view.can_bet_next
            if is_early or (state.showing != state.round and spot in view.can_bet):
                self._untold.pop(Spot(seat, spot), None)
                if not self._keyed(seat, spot, bare_only=False):
                    self._client.send("bet", "platform", seat=seat, spot=spot, amount=amount, next_round=is_early)

    def _keyed(self, seat: int, spot: str, *, bare_only: bool = True) -> int | None:
        """The amount that the dealer has keyed for the spot's next chips."""
        with self._rig.daemon.paused() as table:
            bets, place = table.bets, Spot(seat, spot)
            stake = (bets.keyed.early if table.phase == "paying" else bets.keyed.stakes).get(place)
            is_covered = bare_only and bets.seen.sensors.get(place)
        return stake.amount if stake and stake.source == "keyed" and not is_covered else None

    def _as_the_rules_allow(self, seat: int, spot: str, amount: int) -> int:
        """Fits the amount to a bet that is a share of another, since one chip can seldom make that share."""
        declared, state = self._game.spec.spot[spot], self._client.state
        if not (state and declared.share and state.phase == declared.opens):
            return amount
        required = next((each.amount for each in state.seats[seat - 1].stacks if each.bet == declared.requires), None)
        most = required * declared.share[0] // declared.share[1] if required else amount
        return most if declared.declined_by else min(amount, most)

    def clear_side_bets(self) -> None:
        """Left from one round, a bet that is made during play would count as made in the next."""
        for seat in range(1, self._rig.config.table.seats + 1):
            for spot in self._game.spec.spot.keys() - self._game.spec.opening_spots:
                if not self._rig.has_reader(place := f"{seat}.{spot}"):  # On a reader it may still be owed.
                    self._rig.set_chips(place, False)

    def pay(self) -> None:
        self._do(lambda table: Cloth(table).payments())

    def clear(self) -> None:
        """Clears the felt. That also ends the time for paying, which the demo makes long."""
        if self.offer().step == "clear":
            self._do(lambda table: [*Cloth(table).sweep(opening_bets=True), *[END_PAYING] * (table.phase == "paying")])

    # Cards

    def draw(self, *, misread: bool = False) -> bool:
        return self._do(self._offers.draw, misread=misread)

    def scan_again(self) -> None:
        if self._rig.last_card and (state := self._client.state) and self.can_scan_again(state):
            self._rig.shoe.draw(self._rig.last_card)
            self._await_the_card(state)
            self._dealer.lay(self._once_read)
            self._once_read = ()

    def deal(self, stop: threading.Event) -> None:
        """Draws cards for as long as nobody has anything to decide."""
        while self.offer().step == "deal" and (self._tuck() or self.draw()) and not stop.wait(_DEAL_S):
            pass

    def turn(self, stop: threading.Event) -> None:
        if (before := self._client.state) and self._do(self._offers.turn):
            self._client.wait(lambda now: now.turn != before.turn, PATIENCE_S)
            self._deal_on(stop)

    def choose(self, stop: threading.Event, seat: int, do: str) -> None:
        self._do(lambda table: self._offers.choose(table, seat, do))
        self._deal_on(stop)

    def _deal_on(self, stop: threading.Event) -> None:
        self._client.wait(lambda now: not now.landing, PATIENCE_S)
        if not stop.wait(_DEAL_S):
            self.deal(stop)

    def _do(self, choose: Callable[[Table], Sequence[Deed]], *, misread: bool = False) -> bool:
        """Carries out the chosen deeds, and says whether the table followed them."""
        if self._client.wait(lambda now: not now.landing, PATIENCE_S) is None:
            return False
        with self._rig.daemon.paused() as table:
            deeds, turn = choose(table), table.turn
        if CARD not in deeds:
            return self._dealer.carry_out(deeds, turn)
        at = deeds.index(CARD)
        if not (self._dealer.carry_out(deeds[:at], turn) and self._pull_a_card(misread=misread)):
            return False
        lands = [deed for deed in deeds[at:] if isinstance(deed, Lay)]
        self._once_read = lands if misread else ()
        self._dealer.lay(() if misread else lands)
        self._tuck()
        return True

    def _pull_a_card(self, *, misread: bool) -> bool:
        self.tell_amounts()
        state = self._client.wait(lambda _: True, PATIENCE_S)
        if state is None:
            return False
        if not state.shoe.drawn and not state.hold:
            self._rig.pile.shuffle()
        if self._rig.pile.past_the_cut and state.phase == "playing" and "cut_card" in state.actions:
            self._client.send("cut_card")
        is_missed, before = misread or not self.plugged["shoe"], self.missed(state)
        self._missed = _Missed(state.shoe.drawn + before + 1 if before or is_missed else 0, is_missed)
        self._rig.draw(misread=misread)
        return self._await_the_card(state)

    def _await_the_card(self, before: TableState) -> bool:
        return self.plugged["shoe"] and bool(
            self._client.wait(lambda now: (now.shoe.drawn, now.aside) != (before.shoe.drawn, before.aside), PATIENCE_S)
        )

    def _tuck(self) -> bool:
        with self._rig.daemon.paused() as table:
            lays = Cloth(table).tuck(table.rounds.log) if table.rounds.log else []
        return bool(lays and self._dealer.lay(lays))

    def read_through(self, stop: threading.Event, short_by: int) -> None:
        self._rig.pile.shuffle()
        for _ in range(52 * self._game.shoe.decks - short_by):
            if stop.wait(0.02) or not self._client.wait(lambda now: now.prompt.code == "check", 0):
                return
            self._rig.draw()

    # The rest

    def set_cable(self, device: str, plugged: bool) -> None:
        end = self._rig.shoe if device == "shoe" else self._rig.buses[0]
        if plugged != self.plugged[device]:
            (end.plug if plugged else end.unplug)()
            self.plugged[device] = plugged

    def play_alone(self, stop: threading.Event) -> None:
        self._untold, self._missed = {}, _Missed()
        for device in self.plugged:
            self.set_cable(device, True)
        self._client.wait(lambda now: stop.is_set() or all(device.up for device in now.devices), PATIENCE_S)
        self._dealer.play(stop, self._rng)
