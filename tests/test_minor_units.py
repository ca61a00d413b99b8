import pytest

from croupier.money import decimals_of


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
