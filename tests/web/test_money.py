"""The pages' arithmetic on amounts, run in Chromium."""

import pytest

from tests.support.browser import Screen, Served, chromium
from tests.support.configs import sections, toml

pytestmark = pytest.mark.needs("chromium")

CALL = "async ([name, ...given]) => (await import('/web/money.js'))[name](...given)"
CENTS, YEN, FILS = ({"decimals": decimals} for decimals in (2, 0, 3))


def test_amounts_are_written_and_read_exactly(tmp_path, mosquitto):
    (tmp_path / "table.toml").write_text(toml(sections(port=mosquitto.port)))
    served = Served(tmp_path / "log", "display", tmp_path / "table.toml", "--port", "0")
    with served, chromium() as browser, Screen(browser, served.url) as screen:

        def call(*arguments):
            return screen.page.evaluate(CALL, list(arguments))

        written = [(123450, CENTS), (-5, CENTS), (2500, CENTS), (5000, YEN), (1050, FILS), (2**53 - 1, CENTS)]
        texts = ["1,234.50", "−0.05", "25", "5,000", "1.050", "90,071,992,547,409.91"]
        assert [call("money", *each) for each in written] == texts
        read = {"7.5": 750, "7,50": 750, " 1 000 ": 100_000, "0.29": 29, "5.": 500}
        read |= dict.fromkeys(("", "1,000", "1.000", "-5", "1e3", "5.5.5", "1 0"))
        assert {text: call("parseMoney", text, CENTS) for text in read} == read
        assert (call("parseMoney", "5.5", YEN), call("parseMoney", "1,000", FILS)) == (None, None)
        for least, most in ((500, 500), (500, 50_000), (1, 10**11), (700, 900)):
            chips = call("chipValues", least, most, 12)
            assert (chips[0], chips[-1] <= most, len(chips) <= 12) == (least, True, True)
