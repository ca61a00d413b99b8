"""Every phase of both games at its most crowded, played on a real table. Each scene is yielded by name."""

from itertools import islice

from croupier.cards import DECK
from tests.support.programs import wait_for

SEATS = range(1, 8)
SETTINGS = {
    "blackjack": {"table": {"id": "bj-01"}, "rules": {"burn": 1, "decks": 8}, "sensors": False},
    "stud": {"table": {"id": "stud-01", "currency": "EUR"}},
}


def blackjack(table):
    yield "burning"
    table.do("sign_on", who="dealer-1")
    table.deal("2C")
    for seat, amount in zip(SEATS, (25, 10, 500, 50, 7.5, 100, 15), strict=True):
        table.bet(seat, amount)
    yield "betting"
    table.deal("KH 9C 8S AS 5D TC")
    yield "dealing"
    table.deal("2H AD QS 2D 8H KD 6C 6H 3S 7C")
    table.do("bet", seat=3, spot="insurance")
    yield "insurance"
    table.do("next")
    table.do("stand")
    table.do("double")
    table.deal("JH")
    yield "deciding"
    for card in ("8D", "8C", "3H"):
        table.do("split")
        table.deal(card)
    table.do("double")
    table.deal("9S 2S 2C 3D 4H")
    table.do("stand")
    table.deal("5C KC TD")
    yield "four-hands"
    table.shoe.misread()
    table.await_phase("held")
    yield "held"
    table.do("resume")
    table.kill()
    table.start()
    table.await_phase("held")
    yield "interrupted"
    table.do("resume")
    table.do("stand")
    table.deal("4S")
    table.do("stand")
    table.deal("QD 2S 2D 3C AH AC 2H 2C")
    table.do("stand")
    yield "reveal"
    table.do("cut_card")
    table.do("reveal")
    table.await_phase("paying")
    yield "paying"
    table.deal("9D")
    yield "overdraw"
    table.do("ruling", "supervisor", remedy="burn", reason="Overdraw")
    table.do("next")
    yield "shuffling"
    table.do("new_shoe")
    table.deal("2C")
    for seat in SEATS:
        table.bet(seat, 25)
    tens = (rank + suit for _ in range(8) for rank in "TJQK" for suit in "SHDC")
    table.deal(" ".join([*islice(tens, 7), "9S", *islice(tens, 7), "TH"]))
    for _ in SEATS:
        for action in ["split"] * 3 + ["stand"] * 3:
            table.do(action)
            table.deal(next(tens))
        table.do("stand")
    table.do("reveal")
    yield "all-split"


def stud(table):
    for seat in SEATS:
        table.bet(seat, 500 if seat == 1 else 5 * seat, "ante")
        table.bet(seat, 5, "bonus")
    yield "betting"
    hands = ["TS JS QS KS AS", "2H 2D 9C 5S 7D", "3H 3D 3C 8S 9D", "4H 6H 8H TH 2C", "2S 4D 6C 8D JC"]
    hands += ["5H 5D 7C 7S QD", "3S 6D 9H JD QC", "KH KD 4C 6S TC"]
    cards = [hand.split()[index] for index in range(5) for hand in hands]
    table.deal(" ".join(cards[:20]))
    yield "dealing"
    table.deal(" ".join(cards[20:]))
    yield "deciding"
    for seat in (1, 2, 3, 4, 6, 7):
        table.do("bet", seat=seat, spot="raise")
    table.do("fold", seat=5)
    table.do("buy", seat=4)
    table.deal("AH")
    yield "bought"
    table.shoe.misread()
    table.await_phase("held")
    yield "held"
    table.do("resume")
    table.do("reveal")
    yield "discard"
    table.do("discard", seat=4, card="2C")
    yield "paying"
    table.do("next")
    yield "next-round"
    table.do("check_deck", "supervisor")
    for card in DECK[5:]:
        table.shoe.draw(card)
    wait_for(lambda: table.state["deck_check"]["read"] == 47, "the read-through")
    yield "checking"
    table.do("end_check", "supervisor")
    yield "deck-faulty"


GAMES = {"blackjack": blackjack, "stud": stud}

# The dialogs to open in a scene, each by its keys from the page.
DIALOGS = {
    ("blackjack", "betting"): {"stakes": ["3"], "sign-on": ["0", "7"]},
    ("blackjack", "four-hands"): {"menu": ["0"]},
    ("blackjack", "held"): {"picker": ["NumpadMultiply", "NumpadAdd", "2"], "correct": ["NumpadDivide"]},
    ("blackjack", "overdraw"): {"ruling": ["NumpadDivide"]},
    ("stud", "bought"): {"seat": ["2"]},
    ("stud", "discard"): {"picker": ["NumpadAdd", "5"]},
    ("stud", "deck-faulty"): {"report": ["9"]},
}
