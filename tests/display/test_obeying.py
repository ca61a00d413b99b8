"""A dealer moves just the chips that the page orders, and a supervisor interrupts through the page's forms."""

import re
from collections import Counter
from decimal import Decimal

import pytest

from croupier.journal.in_play import has_ended, is_being_revised
from tests.faults.chips import by_seat
from tests.faults.orders import Obeying

pytestmark = pytest.mark.needs("chromium")

ROWS = """() => [...document.querySelectorAll(".seat .line:has(b)")].map((row) => ({
  seat: Number(row.closest(".seat").dataset.seat),
  spot: row.dataset.spot,
  number: Number(row.querySelector("i")?.textContent),
  name: row.querySelector("span").textContent,
  figure: row.querySelector("b").textContent,
  wins: row.classList.contains("win"),
  visible: row.checkVisibility(),
}))"""
KEYS = {"next": "↵", "reveal": "+", "double": "*", "split": "/", "stand": "↵"}


def amount_in(row):
    digits = re.search(r"[\d,.]+", row["figure"])
    return int(Decimal(digits[0].replace(",", "")) * 100) if digits else 0


def as_read(rows):
    """The orders, and what reads as paid, going by the words and marks that a dealer sees."""
    marked = [row for row in rows if row["figure"][0] in "▲▼"]
    orders = sorted(marked, key=lambda row: row["number"])
    assert [row["number"] for row in orders] == list(range(1, len(orders) + 1))
    assert all(row["visible"] for row in orders)
    done = [row for row in rows if row["figure"].startswith(("paid", "taken", "✓")) and row["spot"]]
    return {
        "to_move": [row | {"amount": amount_in(row) * (1 if row["figure"][0] == "▲" else -1)} for row in orders],
        "accounts": [
            row
            | {"owed": amount_in(row) * (1 if row["wins"] else -1)}
            | {"status": "checked" if row["figure"][0] == "✓" else "moved"}
            for row in done
        ],
    }


class ObeyingThePage(Obeying):
    def __init__(self, open_stage, *arguments):
        super().__init__(*arguments)
        self.dealer, self.players = open_stage(self.table), open_stage(self.table, "/players")

    def check(self):
        """The model first checks the table's state, and then what the pages make of it."""
        events, view = self.table.events[self.mark :], self.table.view
        if view.hold and has_ended(events) and is_being_revised(events):
            self.state, self.to_do = view.model_dump(mode="json"), []
            assert as_read(self.dealer.sync().page.evaluate(ROWS))["to_move"] == [], "an order stands in a revision"
            return
        super().check()
        self.state |= as_read(self.dealer.sync().page.evaluate(ROWS))
        self.to_do = self.chips.to_do(self.state)
        self.chips.check(self.state, self.owed, () if self.has_ended else self.folded)
        if self.has_ended and not self.state["hold"]:
            self._check_the_players_page()

    def _check_the_players_page(self):
        """A player who adds up the figures at a seat gets its net. A refund is what is still to come back."""
        rows = self.players.sync().page.evaluate(ROWS)
        results = [row for row in rows if row["name"] not in ("Refund", "Taken back")]
        shown = by_seat((str(row["seat"]), amount_in(row) * (-1 if "−" in row["figure"] else 1)) for row in results)
        assert shown == self.owed  # To a Counter, a seat that is missing has 0.
        if self.voided:
            refunds = {(row["seat"], row["spot"]) for row in rows if row not in results}
            assert refunds == {(order["seat"], order["spot"]) for order in self.state["to_move"]}

    def key(self, do, **fields):
        if fields or do not in KEYS:
            return super().key(do, **fields)
        self.chips.go_on()
        self.dealer.page.clock.run_for(1000)  # The page ignores a second Next that comes at once after the deal's.
        self.dealer.sync().keys(KEYS[do])
        assert self.dealer.sent[-1]["ok"], self.dealer.sent[-1]
        return None

    def supervise(self, do, **fields):
        page, moved = self.dealer, self.chips.seats_moved(self.state)
        page.sync().keys("05")
        if page(f"[data-remedy={do}]").count() and self._fill_in(do, fields):
            before = len(page.sent)
            self._confirm(moved)
            if accepted := page.sent[before]["ok"]:
                assert page.sent[before].get("moved", []) == [seat for seat in moved if seat in self.asked]
                self.chips.go_on()
                self.counts[do] += 1
                return accepted
        page.keys("-")
        return False

    def _fill_in(self, do, fields):
        """False if the form does not offer that change."""
        page = self.dealer
        page(f"[data-remedy={do}]").dispatch_event("click")
        for name, value in fields.items():
            if not page(f"[name={name}] [value='{value}']").count():
                return False
            page(f"[name={name}]").select_option(str(value))
        page("[name=reason]").fill("Checked")
        page("[name=reason]").press("Enter")
        return True

    def _confirm(self, moved):
        page = self.dealer
        self.asked = page(".moved .seats > div").evaluate_all("(all) => all.map((each) => Number(each.dataset.seat))")
        for seat in self.asked:
            assert page("[data-review=confirm]").is_disabled()
            page(f".moved [data-seat='{seat}'] [data-moved={str(seat in moved).lower()}]").dispatch_event("click")
            self.counts["asked"] += 1
        if page("[data-review=confirm]").is_visible():
            page("[data-review=confirm]").dispatch_event("click")
        page("[name=name]").fill("ann")
        page(".sign-in [type=submit]").press("Enter")
        page.sync()


def test_every_seat_ends_at_its_net_and_nothing_reads_as_paid_that_is_not(tmp_path, open_stage):
    counts = Counter()
    for game in ("blackjack", "stud", "baccarat"):
        for seed, readers in enumerate(("none", "some", "all")):
            dealer = ObeyingThePage(open_stage, tmp_path / f"{game}-{seed}.sqlite3", game, readers, seed)
            try:
                dealer.play_round()
            except AssertionError as error:
                error.add_note("\n".join([f"{game}, readers at {readers}:", *dealer.table.diary]))
                raise
            finally:
                dealer.table.close()
            counts += dealer.counts
    assert all(counts[what] for what in ("orders", "lifted", "asked", "correct", "revise", "void", "restart")), counts
