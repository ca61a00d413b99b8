import pytest

from croupier.config.reading import load
from croupier.config.table import TableConfig
from croupier.config.typos import likely_typos
from tests.support.configs import sections
from tests.support.programs import ROOT


@pytest.mark.parametrize(
    ("game", "old", "new", "said"),
    [
        ("blackjack", '"3:2"', '"2:3"', "blackjack_pays 2:3 pays less than even money. Did you mean 3:2?"),
        ("blackjack", '"3:2"', '"1:1"', None),
        ("stud", "straight = 4", 'straight = "1:4"', "raise_pays.straight 1:4 pays less than even money"),
        ("blackjack", "max_bet = 500", "max_bet = 500\nmax_payout = 749", "500.00 at 3:2 wins 750.00"),
        ("blackjack", "max_bet = 500", "max_bet = 500\nmax_payout = 750", None),
        ("stud", "max_payout =", "max_payout = 399 #", "399.00 cuts an ordinary win: a stake of 400.00 at 1:1"),
        ("stud", "max_payout =", "max_payout = 400 #", None),
        ("stud", "max_payout =", "spot_limits = {ante = [5, 300]}\nmax_payout = 400 #", "600.00 at 1:1"),
        ("stud", "max_payout =", "spot_limits = {ante = [5, 100]}\nmax_payout = 200 #", None),
        (
            "blackjack",
            '"CAD"',
            '"yen"',
            "YEN is not in ISO 4217, so its amounts have two decimal places. Did you mean JPY?",
        ),
        ("blackjack", '"CAD"', '"QQQ"', "QQQ is not in ISO 4217"),
        ("blackjack", '"CAD"', '"KWD"', None),
    ],
)
def test_a_likely_slip_is_named_in_both_languages(tmp_path, game, old, new, said):
    clean = (ROOT / f"config/{game}.toml").read_text()
    assert old in clean
    (tmp_path / "t.toml").write_text(clean.replace(old, new))
    typos = likely_typos(load(tmp_path / "t.toml", TableConfig))
    assert [said in typo.en and typo.fr != typo.en for typo in typos] == ([True] if said else [])


def test_a_keyed_bets_odds_that_are_backwards_are_named_and_its_jackpot_is_not():
    rules = {"keyed_bets": {"twenty": {"any": "1:4", "royal": "jackpot"}}}
    config = TableConfig.model_validate(sections(sensors=False, rules=rules, table={"deal_guard_ms": 700}))
    assert [typo.en for typo in likely_typos(config)] == [
        "keyed_bets.twenty.any 1:4 pays less than even money. Did you mean 4:1?"
    ]
