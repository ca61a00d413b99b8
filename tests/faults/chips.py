"""The real chips on each spot, and a dealer who moves them just as the screen orders.

It knows nothing of how the table is reached. States and events are given as they are published, a spot is named as it
is wired, such as "1.main", and amounts are in minor units.
"""

from collections import Counter

BESIDE = "+"  # It ends the name of the place beside a spot's antenna, where a fee is paid or a double may lie.


class Chips:
    """Those of one round. `read` names the spots with readers, and `report` is told of each change on any spot."""

    def __init__(self, read, report):
        self.read, self.report = set(read), report
        self.lying = Counter()
        self.moved = Counter()  # By spot: what has gone to the player, less what has been taken.
        self.unsaid = Counter()  # The part of that which the table may not know of, since no reader has seen it.
        self.unwatched = set()  # The spots whose orders, by the screen, no reader will see carried out in full.
        self.owed_beside = Counter()  # By spot with a reader: the nets of its lines whose chips are off the antenna.

    def put(self, spot, amount):
        """A player adds chips, or with a negative amount takes some."""
        self.lying[spot] = max(0, self.lying[spot] + amount)  # What is lacking comes from the player's hand.
        self.report(spot, self.lying[spot])

    def clear(self):
        """The players take up what lies on their spots."""
        for spot, amount in sorted(self.lying.items()):
            self.put(spot, -amount)

    def move(self, spot, amount):
        """The dealer pays, or with a negative amount collects."""
        self.moved[spot] += amount
        if self.is_unseen(spot):
            self.unsaid[spot] += amount
        if not spot.endswith(BESIDE):
            self.put(spot, amount)

    def is_unseen(self, spot):
        return spot not in self.read or spot in self.unwatched

    def to_do(self, state):
        """The orders on the screen, as spots and amounts, but for those that the dealer remembers carrying out."""
        orders = {spot_of(order): order["amount"] for order in state["to_move"]}
        self.unwatched = {spot_of(order) for order in state["to_move"] if not order.get("seen", True)}
        assert len(orders) == len(state["to_move"]), "a spot has two orders"
        self.unsaid = Counter({at: amount for at, amount in self.unsaid.items() if at.removesuffix(BESIDE) in orders})
        for spot in self.read & orders.keys():
            if beside := self.owed_beside[spot] - self.moved[spot + BESIDE] + self.unsaid[spot + BESIDE]:
                orders |= {spot: orders[spot] - beside, spot + BESIDE: beside}
        return [(spot, amount) for spot, amount in orders.items() if amount not in (0, self.unsaid[spot])]

    def carry_out(self, state, seat):
        """Does all that the screen orders at a seat."""
        for spot, amount in self.to_do(state):
            if seat_of(spot) == seat:
                self.move(spot, amount)

    def go_on(self):
        """The dealer draws a card or presses a key of play, which says that the orders have been carried out."""
        self.unsaid.clear()

    def seats_moved(self, state):
        """The truthful `moved` of a correction, a void or a revision. Call `go_on` once that has been accepted."""
        waiting = {seat_of(spot) for spot, _amount in self.to_do(state)}
        return sorted({seat_of(spot) for spot, amount in self.unsaid.items() if amount} - waiting)

    def check(self, state, owed, folded=()):
        """No order is given twice or left out, and nothing reads as paid that has not been.

        `owed` is by seat. A seat in `folded` has had its stakes collected, whether or not it has its lines yet.
        """
        moved, to_do = by_seat(self.moved.items()), by_seat(self.to_do(state))
        for seat in sorted({*moved, *to_do, *owed}):
            left = 0 if seat in folded and seat not in owed else owed.get(seat, 0) - moved[seat]
            assert to_do[seat] == left, f"seat {seat} is ordered {to_do[seat]}, where {left} must move"
        for account in state["accounts"]:
            spot = spot_of(account)
            if account["status"] in ("moved", "checked"):
                really = self.moved[spot] + self.moved[spot + BESIDE]
                assert account["owed"] == really, f"{spot} reads as paid, but {really} has moved"
            assert account["status"] != "checked" or spot in self.read, f"{spot} has a tick, and no reader"

    def check_ended(self, owed):
        moved = by_seat(self.moved.items())
        assert {seat: net for seat, net in moved.items() if net} == {seat: net for seat, net in owed.items() if net}


def owed_by_seat(events, bets=None):
    """The nets that one round's events have come to, of all lines or of those with these names."""
    lines = {}
    for event in events:
        if event["type"] == "payout":
            lines[event["id"]] = event
        elif event["type"] == "payout_reversed":
            lines.pop(event["id"], None)
        elif event["type"] in ("round_settled", "round_revised", "round_voided"):
            lines = {line["id"]: line for line in event.get("payouts", [])}
    return by_seat((str(line["seat"]), line["net"]) for line in lines.values() if not bets or line["bet"] in bets)


def spot_of(order):
    return f"{order['seat']}.{order['spot']}"


def seat_of(spot):
    return int(spot.partition(".")[0])


def by_seat(amounts):
    sums = Counter()
    for spot, amount in amounts:
        sums[seat_of(spot)] += amount
    return sums
