import pytest

from croupier.money import Limits, decimals_of
from croupier.words import Words


@pytest.mark.parametrize(
    ("codes", "decimals"),
    [
        ("BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF", 0),
        ("CAD EUR USD HUF IDR LBP MGA", 2),
        ("BHD IQD JOD KWD LYD OMR TND", 3),
        ("XXX XTS XAU", 2),  # listed with no minor unit
        ("CHP FRF", 2),  # not listed
    ],
)
def test_a_currency_keeps_the_decimals_that_its_journals_were_written_in(codes, decimals):
    assert {code: decimals_of(code) for code in codes.split()} == dict.fromkeys(codes.split(), decimals)


@pytest.mark.parametrize(
    ("decimals", "amount", "en", "fr"),
    [
        (2, 999_999, "9999.99", "9999,99"),
        (2, 1_000_000, "10,000.00", "10\u202f000,00"),
        (2, -11_986_050, "-119,860.50", "-119\u202f860,50"),
        (0, 1_234_567, "1,234,567", "1\u202f234\u202f567"),
        (3, 9_999_999, "9999.999", "9999,999"),
    ],
)
def test_an_amount_is_grouped_from_five_figures_up(decimals, amount, en, fr):
    assert Limits("XTS", decimals, 1, 2).say(amount) == Words(en, fr)
