"""Crowded moments that depend on timing or a mistake, played on a virtual table. Each gives a name, table and keys."""

from croupier.cards import DECK
from croupier.games import GAMES
from tests.support.virtual import play

SEATS = range(1, 8)
MORE_BETS = {
    "behind": 2,
    "dealer_bets": True,
    "surrender": "not_against_ace",
    "keyed_bets": {"twenty": {"any": 4, "suited": 10, "royal": "jackpot"}},
}
SMALL_HANDS = "2S 3H 2D 4C 3S 2H 3D 9C 4S 2C 5D 4H 5S 5H 3C TC"


def staked(make, game="blackjack", amount=25, **changes):
    table = make(game, **{"sensors": False} | changes)
    for seat in SEATS:
        table.bet(seat, amount)
    return table


def mistakes(make):
    table = staked(make)
    play(table, f"{SMALL_HANDS} 2S 3D next 4H next 2C next 3H 2D next 4D next 2H next reveal")
    yield "doubt", table, ""
    yield "pictures", table, "8"
    play(table, "KS 5C")
    yield "out-of-step", table, ""
    yield "picture-chosen", table, "2"
    yield "resuming", table, "+"

    table = staked(make)
    play(table, "TS 5H 2D 4C 3S 2H 3D 9C 9D 4H 5D 4H 5S 5H 3C TC next next next next next next next 5S")
    yield "one-picture", table, ""

    table = staked(make, table={"deal_guard_ms": 500})
    play(table, f"{' 400 '.join(SMALL_HANDS.split()[:-1])} 5000 TC")
    yield "deal-doubtful", table, ""


def revisions(make):
    table = staked(make, amount=125)
    play(table, "TS TH TD TC 9S 9H 9D TC 8S 9C KD 7H 8H KS 9S 9H" + " next" * 7 + " reveal")
    table.do("revise", change="replace", n=16, card="7D")
    yield "revised", table, ""
    table.do("revise", change="replace", n=16, card="AH", moved=[1, 2, 3, 4])
    yield "revised-twice", table, ""

    table = staked(make, "stud", rules={"deal": "packets"})
    play(table, " ".join(DECK[:40]))
    for seat in SEATS:
        table.do("fold", seat=seat) if seat % 2 else table.do("bet", seat=seat, spot="raise")
    table.do("void")
    yield "folds-voided", table, ""

    table = staked(make, amount=None)
    play(table, "TS TH TD TC 9S 9H 9D TC 8S 9C KD 7H 8H KS 9S 9H" + " next" * 7 + " reveal")
    yield "unknown-stakes", table, ""
    table.do("revise", change="replace", n=16, card="7D", moved=[1, 2, 3])
    yield "unknown-revised", table, ""


def questions(make):
    table = staked(make, table={"deal_guard_ms": 500})
    play(table, "TS TH 9D TC 9S 9H 6D 6C 8S 9C KD 7H 8H KS 5D TD".replace(" ", " 400 ") + " 1000")
    yield "dealt", table, ""
    play(table, "next " * 7 + "KC reveal 2S")
    assert table.phase == "asking"
    yield "asking", table, ""
    play(table, "4D")
    yield "asking-held", table, ""

    table = make("baccarat", sensors=False, rules={"burn": "first_card"})
    play(table, "4H")
    yield "first-burn", table, ""


def stakes(make):
    table = make("blackjack")
    for seat in SEATS:
        table.bet(seat, 25)
    play(table, "TS TH TD TC 9S 9H 9D AC 8S 9C KD 7H 8H KS 9S 9H")
    yield "insuring", table, "3"
    yield "stake-lost", table, "1 10↵ 2 + 5↵ 8"
    play(table, "next")
    yield "doubling", table, "1*5"
    play(table, "next " * 7 + "reveal")
    yield "next-stakes", table, "1 10↵ 2 125↵ 4 12.5↵"
    yield "next-stake", table, "3 2"
    yield "cut-card", table, "02"


def chips_to_move(make):
    table = staked(make, amount=25, table={"smallest_chip": 1})
    play(table, "AS TH 8D TC 9S 9H AD 9C KS 6C 8H 7H 8H KS QS 9H KD split 3S double TS KC next next next next")
    yield "paid-early", table, ""
    table.do("void")
    yield "voided", table, ""

    table = staked(make, amount=500, table={"max_payout": 700}, rules={"decks": 8})
    play(table, "TS TH TD TC 9S AH 9D 9C KS KH KD KC 9H KH QD TH")
    for cards in ("QS JS TS 9S KS 8S", "QH JH TH 9H KH 8H", "QD JD TD 9D KD 8D", "QC JC TC 9C KC 8C"):
        play(table, "split {} split {} split {} next {} next {} next {} next".format(*cards.split()))
    play(table, "next next reveal")
    yield "four-split", table, ""


def seeing(make):
    spec = GAMES["blackjack"].spec
    return make("blackjack", sensors={"wiring": [*(f"{seat}.main" for seat in SEATS), *spec.sign_names(7)]})


def lay(table, seat, amount):
    table.chips(f"{seat}.main")
    table.do("stack", role="platform", seat=seat, spot="main", amount=amount)


def sight(make):
    table = seeing(make)
    for seat in SEATS:
        lay(table, seat, 25)
    play(table, "TS TH TD TC 9S 9H 9D TC 2S 9C KD 7H 8H KS 9S 8H")
    yield "hole-awaited", table, ""
    play(table, "+dealer.hole 2D +1.hit 3S")
    yield "landing", table, ""
    play(table, "1200 -dealer.hole +dealer.turned 1000")
    for seat, amount in ((2, 50), (3, 35), (6, 60)):
        lay(table, seat, amount)
    yield "pay-checks", table, ""

    table = seeing(make)
    lay(table, 2, 25)
    play(table, "TS 6C 9D TC +dealer.hole -dealer.hole 2S")
    yield "hole-lifted", table, ""


def many_spots(make):
    table = make("baccarat", sensors=False)
    for seat in SEATS:
        for spot in table.view.spec.spots:
            table.bet(seat, 25, spot.name)
    yield "five-spots", table, "3+"
    play(table, "4S 9H 4D KC")
    yield "five-lines", table, ""

    table = make("stud", sensors=False, rules={"deal": "packets"})
    table.bet(1, 10)
    table.do("bet", seat=1, spot="bonus")
    play(table, "3H 3D 8S 8C 2H AD KD 4C 6S 9C")
    yield "seat-deciding", table, "1"


def everyone_bets(table, amount):
    for seat in SEATS:
        for spot in ("main", "behind", "behind_2", "tip"):
            table.bet(seat, 12.5 if spot == "tip" else amount, spot)


def everyone_follows(table, seat):
    for spot in table.view.seats[seat - 1].can_follow:
        table.do("follow", seat=seat, spot=spot)


def bets_behind(make):
    table = make("blackjack", sensors=False, rules=MORE_BETS)
    everyone_bets(table, 125)
    table.bet(2, 5, "twenty")
    yield "behind-betting", table, ""
    yield "behind-staking", table, "3++"
    play(table, "6S TH 8D AS TS 9H 9D AC 5S KH 8H KS 6H QS 9S 7H")
    table.do("bet", seat=5, spot="insurance")
    everyone_follows(table, 5)
    yield "behind-insuring", table, ""
    yield "behind-seat", table, "2"
    yield "behind-win", table, "2."
    yield "behind-jackpot", table, "2.3"
    table.do("win", seat=2, spot="twenty", row="any")
    play(table, "next double")
    yield "behind-doubled", table, ""
    yield "behind-following", table, "+"
    everyone_follows(table, 1)
    play(table, "9C next split")
    everyone_follows(table, 3)
    play(table, "8S split")
    everyone_follows(table, 3)
    play(table, "TD next 9C next 2C")
    yield "behind-split", table, ""
    play(table, "next next next next reveal")
    assert table.phase == "paying"
    yield "behind-paying", table, ""
    table.do("revise", change="replace", n=16, card="9C", moved=[1, 2, 3, 4])
    yield "behind-revised", table, ""
    play(table, "next")
    everyone_bets(table, 125)
    yield "behind-next-round", table, ""

    table = make("blackjack", sensors=False, rules=MORE_BETS)
    everyone_bets(table, 125)
    play(table, "AS AH AD AC AS AH AD 9C KS KH KD KC QS QH QD 9H")
    yield "behind-blackjacks", table, ""
    play(table, "reveal" * (table.phase != "paying") + " 2S")
    yield "behind-held", table, ""

    table = make("blackjack", sensors=False, rules=MORE_BETS)
    everyone_bets(table, 125)
    play(table, "8S TH 9D TS TD 9H 9C 6C 8H KH 9S KS QH QS JS 7H")
    for step in ("split", "3S double", "3H 8D split", "8C split"):
        play(table, step)
        everyone_follows(table, 1)
    yield "behind-four-hands", table, ""


def most_bets(make):
    rows = {f"the_house_row_{number}": 5 * number for number in range(1, 12)} | {"top": "jackpot"}
    keyed = dict.fromkeys(("lucky_ladies", "super_sevens", "bust_it", "progressive"), rows)
    table = make("blackjack", sensors=False, rules=MORE_BETS | {"keyed_bets": keyed, "decks": 8})
    everyone_bets(table, 125)
    for spot in keyed:
        table.bet(2, 5, spot)
    yield "most-staking", table, "2"
    play(table, "TS TH TD TC 9S AH 9D 9C KS KH KD KC 9H KH QD TH")
    yield "most-rows", table, "2."
    for card in ("QS", "JS", "TS"):
        play(table, "split")
        everyone_follows(table, 1)
        play(table, card)
    play(table, "next 9S next KS next 8S" + " next" * 6 + " reveal")
    assert table.phase == "paying"
    yield "most-paying", table, ""


def three_cards(make):
    table = make("three_card", sensors=False, rules={"deal": "packets"})
    for seat in SEATS:
        table.bet(seat, 125, "ante")
        table.bet(seat, 25, "pair_plus")
    play(table, "JS QS KS 7C 7D 7H 4S 5D 6H 2H 9H KH 9S 9D 2C AC 8D 3H 2D 5C TS QD 8C 3S")
    yield "three-card-deciding", table, ""
    for seat in SEATS:
        table.do("bet", seat=seat, spot="play") if seat < 7 else table.do("fold", seat=seat)
    table.do("reveal")
    yield "three-card-paying", table, ""


MOMENTS = [
    mistakes,
    revisions,
    questions,
    stakes,
    chips_to_move,
    sight,
    many_spots,
    bets_behind,
    most_bets,
    three_cards,
]
