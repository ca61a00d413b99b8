"""The day that the manual's report shows."""

from contextlib import contextmanager

from tests.pit.day.casino import DAY, KEYS, LOSES, WINS, Casino
from tests.support.browser import Screen, Served
from tests.support.configs import toml
from tests.support.mosquitto import Mosquitto


def play_a_day(casino):
    first, second = casino.table("bj-01"), casino.table("bj-02")
    for table, short in ((first, 0), (second, 25)):
        table.do("sign_on")
        table.at("05:50", "open_table", 20_000).at("08:00", "buy_in", 2400).play(LOSES, 450).do("new_shoe")
        table.at("14:10", "count_table", 18_050).at("15:00", "fill", 5000, slip=f"00417{short:02}")
        table.at("16:00", "seat_player", seat=1, player=f"00812{short:02}").do("buy_in", amount=3000)
        table.play(LOSES, 500).play(WINS, 75).at("17:20", "unseat_player", seat=1).do("new_shoe")
        table.at("21:55", "count_table", 20_475 - short)
    first.at("23:00", "buy_in", 800).play(WINS, 120).at("29:45", "close_table", 19_555)
    second.at("23:00").play(LOSES, 60)
    casino.table("bj-03").at("12:00").play(LOSES, 35)
    for table in casino.tables:
        table.at("31:00").restart()  # Otherwise the page would say that it has been out of touch.
    casino.deliver()


@contextmanager
def day_picture(browser, folder, size):
    folder.mkdir()
    with Casino(folder) as casino:
        play_a_day(casino)
    with Mosquitto(folder) as broker:
        config = {"pit": {"archive": "archive.sqlite3", "port": 0} | KEYS, "mqtt": {"port": broker.port}}
        (folder / "pit.toml").write_text(toml(config))
        pit = Served(folder / "pit.log", "pit", folder / "pit.toml")
        with pit, Screen(browser, f"{pit.url}/pit#day?day={DAY}", size, record=False) as screen:
            screen.sign_in("accounts", "any")
            screen.live()(".figures-of").first.wait_for()
            yield screen
