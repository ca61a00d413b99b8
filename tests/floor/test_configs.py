"""The configs and the roster that are written from the list."""

import copy
import re
import subprocess
from datetime import UTC, datetime, timedelta

import pytest
import tomli_w
from cryptography import x509

from croupier.config import fingerprints
from croupier.config.broker import read_password
from croupier.config.floor import FloorConfig
from croupier.config.pit import PitConfig
from croupier.config.reading import ConfigError, load
from croupier.config.roster import Roster
from croupier.config.table import TableConfig
from croupier.floor import certificates
from croupier.floor.roster import also_approving
from croupier.floor.written_floor import write_floor
from croupier.pit.alarms.notifications import read_services
from tests.floor.test_files import files
from tests.floor.test_install import install
from tests.support.programs import CROUPIER, ROOT

LIST = {
    "floor": {"host": "floor.test", "computer": "floor.test"},
    "pit": {},
    "profiles": {
        "low": {
            "table": {"game": "blackjack", "currency": "CAD", "min_bet": 5, "max_bet": 500},
            "rules": {"decks": 8, "pairs_pays": {"perfect": 30, "coloured": 10, "mixed": 5}},
            "ceiling": "1 000",
        },
        "kit": {"shoe": {"port": "/dev/shoe"}},
    },
    "tables": [
        {"id": "t-1", "computer": "admin@10.0.0.1", "profile": ["low", "kit"]},
        {"id": "t-2", "computer": "10.0.0.2", "profile": ["low", "kit"], "rules": {"pairs_pays": {"mixed": 7}}},
        {"id": "own"},
    ],
    "people": [{"name": "boss", "role": "supervisor"}, {"name": "books", "role": "accountant"}],
}


def write(folder, **changes):
    """Each keyword is a path into the list, such as `tables__0__id`."""
    listed = copy.deepcopy(LIST)
    for key, value in changes.items():
        *parents, last = (int(part) if part.isdigit() else part for part in key.split("__"))
        at = listed
        for part in parents:
            at = at[part] if isinstance(at, list) else at.setdefault(part, {})
        at[last] = value
    (path := folder / "floor.toml").write_text(tomli_w.dumps(listed))
    return "\n".join(write_floor(load(path, FloorConfig), path, folder / "out", in_place=False))


def roster(folder):
    return Roster.read(folder / "out/floor/roster.json")


def test_a_table_has_its_profiles_under_its_own_keys_and_the_roster_approves_what_is_installed(tmp_path):
    (tmp_path / "mine.csv").write_bytes((ROOT / "config/codes.csv").read_bytes())
    write(tmp_path, profiles__kit__shoe__codes="mine.csv")
    etc = install(tmp_path, "tables/t-2") / "etc/croupier"
    config = load(etc / "table.toml", TableConfig)
    settings = fingerprints.settings_of(config)
    assert [settings[f"rules.{key}"] for key in ("decks", "pairs_pays.perfect", "pairs_pays.mixed")] == [
        8,
        "30:1",
        "7:1",
    ]
    assert config.display.access(config.mqtt).username == "t-2-display"
    approved = roster(tmp_path).approved
    assert approved["t-2"].settings == [fingerprints.of_settings(settings)] != approved["t-1"].settings
    assert approved["t-2"].staff == [fingerprints.staff(etc)]
    assert (approved["t-2"].ceiling, approved["t-2"].currency) == (1000_00, "CAD")
    assert [(etc / name).stat().st_mode & 0o777 for name in ("table.toml", "codes.csv")] == [0o644] * 2


def test_a_table_with_no_profile_keeps_its_own_config_and_is_judged_only_if_the_list_says_how(tmp_path):
    write(tmp_path)
    assert roster(tmp_path).approved["own"].settings == []
    write(tmp_path, tables__2={"id": "own", "settings": "AB" * 32, "currency": "jpy", "ceiling": 9000})
    own = roster(tmp_path).approved["own"]
    assert (own.settings, own.ceiling) == (["ab" * 32], 9000)
    (config := tmp_path / "root/etc/croupier/table.toml").parent.mkdir(parents=True)
    config.write_text("mine")
    install(tmp_path, "tables/own")
    assert config.read_text() == "mine"


TWENTY, LUCKY = {"any": "4:1", "royal": "jackpot"}, {"seven": "3:1"}


@pytest.mark.parametrize(
    ("own", "left"),
    [
        ({"twenty": False}, {"lucky": LUCKY}),
        ({"Twenty": False}, {"lucky": LUCKY}),
        ({"twenty": {}}, {"twenty": TWENTY, "lucky": LUCKY}),
        ({"twenty": {"royal": False, "any": 5}}, {"twenty": {"any": "5:1"}, "lucky": LUCKY}),
        ({"lucky": False, "more": LUCKY}, {"twenty": TWENTY, "more": LUCKY}),
        ({}, {"twenty": TWENTY, "lucky": LUCKY}),
        (False, {}),
    ],
)
def test_a_table_takes_away_its_profiles_keyed_bets_with_their_limits(tmp_path, own, left):
    write(
        tmp_path,
        profiles__low__rules__keyed_bets={"twenty": TWENTY, "lucky": LUCKY},
        profiles__low__table__spot_limits={"twenty": [1, 50]},
        tables__1__rules__keyed_bets=own,
    )
    first, second = (load(next(tmp_path.glob(f"out/tables/{t}/**/table.toml")), TableConfig) for t in ("t-1", "t-2"))
    assert first.rules.keyed_bets == {"twenty": TWENTY, "lucky": LUCKY}
    assert second.rules.keyed_bets == left
    assert second.table.spot_limits == ({"twenty": (100, 5000)} if "twenty" in left else {})


def test_each_pit_gets_its_own_account_and_the_roster(tmp_path):
    second = {"name": "east", "role": "pit", "computer": "east.test", "pit": {"share": ["t-*"]}}
    (tmp_path / "db.txt").write_text("a password\n")
    write(tmp_path, people__1=second, pit={"archive": "postgresql://pit@db/casino", "archive_password_file": "db.txt"})
    etc = install(tmp_path, "pits/east") / "etc/croupier"
    config = load(etc / "pit.toml", PitConfig)
    assert (config.who, config.mqtt.access().host, config.pit.share) == ("east", "floor.test", ["t-*"])
    assert config.pit.place().password == "a password"
    assert (etc / "archive.password").stat().st_mode & 0o077 == 0
    assert Roster.read(config.pit.roster).people["east"].role == "pit"


def test_an_accountant_is_in_the_roster_and_at_no_table(tmp_path):
    write(tmp_path)
    assert roster(tmp_path).people["books"].role == "accountant"
    assert b"books" not in b"".join(files(tmp_path / "out/tables").values())
    rights = (tmp_path / "out/floor/mosquitto/acl").read_text().partition("user books\n")[2].partition("\n\n")[0]
    assert re.findall("topic write (.*)", rights) == ["croupier-pit/viewer/books"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"tables__1__profile": "lwo"}, "table t-2: tables[2].profile: 'lwo' is not a listed profile. Write low if"),
        ({"tables__1__id": "t-1"}, "the account 't-1' is taken by tables[1].id"),
        ({"tables__1__rules__decks": 99}, "table t-2 (profile low, kit): rules.decks = 99 is out of range"),
        ({"tables__1__rules__deks": 6}, "Write decks if you meant that"),
        ({"tables__1__profile": "low"}, "table t-2 (profile low): shoe is missing"),
        ({"tables__1__table__max_bet": 5000}, "above the ceiling"),
        ({"tables__1__ceiling": "1,000"}, "ceiling is ambiguous"),
        ({"tables__1__ceiling": "€900"}, "ceiling is in €, and not in the table's currency. Give it in CAD"),
        ({"tables__1__rules__keyed_bets": {"twenty": False}}, "'twenty' is in no profile beneath"),
        ({"tables__2__ceiling": 5}, "ceiling needs the currency"),
        ({"tables__1__table__id": "t-9"}, "table.id is written for you"),
        ({"tables__1__display__username": "boss"}, "display.username is written for you"),
        ({"tables__1__shoe__codes": "none.csv"}, "none.csv is missing"),
        ({"tables__1__shoe__codes": "floor.toml"}, "floor.toml"),
        ({"tables__1__chips__inventory": "floor.toml"}, "chips.inventory"),
        ({"tables__1__computer": "root@10.0.0.1"}, "(t-2): its computer is also the computer of tables[1] (t-1)"),
        ({"tables__1__computer": "-oProxyCommand=x"}, "is not a computer"),
        ({"tables__1__computer": "{{ x }}"}, "is not a computer"),
        ({"tables__1__root": "/tmp/{{ x }}"}, "is not a plain path"),
        ({"people__0__computer": "a"}, 'for role = "pit" alone'),
        ({"pit__port": "eighty"}, "the pit: pit.port"),
        ({"pit__archive": "postgresql://pit:hunter2@db/casino"}, "holds a password"),
        ({"pit__notify_file": "ntfys://me:hunter2@ntfy.test/pit"}, "pit.notify_file: its file is missing"),
        ({"pit__archive_password_file": "hunter2" * 50}, "pit.archive_password_file: its file is missing"),
    ],
)
def test_a_bad_list_is_explained_and_changes_no_file(tmp_path, change, cause):
    write(tmp_path)
    before = files(tmp_path / "out")
    with pytest.raises(ConfigError, match=re.escape(cause)) as raised:
        write(tmp_path, people__1={"name": "new", "role": "supervisor"}, **change)
    assert "hunter2" not in str(raised.value)
    assert files(tmp_path / "out") == before


@pytest.mark.parametrize("flags", [[], ["--only", "t-9"]])
def test_a_deployment_of_bad_input_asks_no_computer(tmp_path, flags):
    local = {"computer": "local", "root": str(tmp_path / "root")}
    table = {"id": "t-1", "table": {"game": "snap"}} if not flags else {"id": "t-1"}
    (tmp_path / "floor.toml").write_text(tomli_w.dumps({"floor": {"host": "a"}, "tables": [table | local]}))
    command = [CROUPIER, "floor", tmp_path / "floor.toml", "--deploy", "--yes", *flags]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert ("is not in the list" if flags else "is not a game") in done.stderr


@pytest.mark.parametrize(
    ("change", "new_journal", "new_bridge"),
    [
        ({"tables__0__computer": "root@10.0.0.1"}, False, False),
        ({"tables__0__rules__decks": 4}, False, False),
        ({"tables__0__computer": "admin@10.0.0.9"}, True, True),
        ({"tables__0__replaced": datetime(2027, 1, 5).date()}, True, True),
        (
            {"tables__0__profile": "kit", "tables__0__table": LIST["profiles"]["low"]["table"] | {"game": "stud"}},
            True,
            False,
        ),
    ],
)
def test_only_a_new_computer_or_game_excuses_a_new_journal_and_only_once(tmp_path, change, new_journal, new_bridge):
    write(tmp_path)
    bridge = (tmp_path / "out/passwords/t-1-bridge.password").read_text()
    write(tmp_path, **change)
    assert [bool(each.new_journal_ms) for each in roster(tmp_path).approved.values()] == [new_journal, False, False]
    assert ((tmp_path / "out/passwords/t-1-bridge.password").read_text() != bridge) == new_bridge
    after = files(tmp_path / "out")
    write(tmp_path, **change)
    assert files(tmp_path / "out") == after


def test_a_new_password_is_a_new_staff_list(tmp_path):
    write(tmp_path)
    before = roster(tmp_path).approved["t-1"].staff
    (tmp_path / "out/passwords/boss.password").unlink()
    write(tmp_path)
    assert roster(tmp_path).approved["t-1"].staff != before


def test_a_table_that_is_yet_to_change_is_approved_as_it_is_and_as_it_will_be(tmp_path):
    write(tmp_path)
    old = roster(tmp_path)
    write(tmp_path, profiles__low__rules__decks=4, profiles__low__ceiling=600)
    new = roster(tmp_path)
    both = also_approving(new, old, ["t-1"])
    assert both.approved["t-1"].settings == old.approved["t-1"].settings + new.approved["t-1"].settings
    assert (both.approved["t-1"].ceiling, both.approved["t-2"]) == (1000_00, new.approved["t-2"])
    assert also_approving(new, both, ["t-1"]) == both
    assert also_approving(new, both, []) == new


def test_a_certificate_suits_a_slow_clock_and_is_renewed_before_it_ends(tmp_path, monkeypatch):
    def made():
        return x509.load_pem_x509_certificate((tmp_path / "out/floor/mosquitto/floor.pem").read_bytes())

    now = datetime.now(UTC)
    with monkeypatch.context() as patched:
        patched.setattr(certificates, "_CERTIFICATE_DAYS", 80)
        assert "floor.pem is valid only until" in write(tmp_path)
    assert roster(tmp_path).certificate_ends_ms == made().not_valid_after_utc.timestamp() * 1000
    authority = (tmp_path / "out/authority/ca.pem").read_bytes()
    assert "Warning" not in write(tmp_path)
    assert made().not_valid_after_utc > now + timedelta(days=3000)
    assert (tmp_path / "out/authority/ca.pem").read_bytes() == authority
    for each in (made(), x509.load_pem_x509_certificate(authority)):
        assert each.not_valid_before_utc < now - timedelta(days=6)


def test_a_mosquitto_that_has_the_plugins_is_given_them(tmp_path):
    write(tmp_path)
    (plugins := tmp_path / "root/usr/lib/x86_64-linux-gnu/mosquitto").mkdir(parents=True)
    (plugins / "mosquitto_acl_file.so").touch()
    settings = (install(tmp_path, "tables/t-1") / "etc/mosquitto/conf.d/croupier.conf").read_text()
    assert not re.search(r"(?m)^(acl|password)_file", settings)
    for kind, file in (("password", "accounts"), ("acl", "acl")):
        loaded = (
            f"global_plugin {plugins}/mosquitto_{kind}_file.so\nplugin_opt_{kind}_file /etc/mosquitto/croupier/{file}\n"
        )
        assert loaded in settings


@pytest.mark.parametrize("typed", ["ntfys://me:hunter2@ntfy.test/pit", "hunter2" * 50])
@pytest.mark.parametrize("read", [read_services, lambda path: read_password("pit.archive_password_file", path)])
def test_a_secret_in_place_of_its_files_name_is_not_repeated(tmp_path, typed, read):
    with pytest.raises(ConfigError, match=r"pit\.\w+_file: its file does not exist") as raised:
        read(tmp_path / typed)
    assert "hunter2" not in str(raised.value)


def test_the_pits_config_finds_its_roster_where_it_was_written(tmp_path):
    write(tmp_path)
    assert Roster.read(load(tmp_path / "out/floor/croupier/pit.toml", PitConfig).pit.roster) == roster(tmp_path)


@pytest.mark.parametrize(
    ("game", "rules", "wiring"),
    [
        ("blackjack", {"behind": 2, "dealer_bets": True}, ["1.behind", "7.behind_2", "1.tip", "2.twenty"]),
        ("three_card", {}, ["1.ante", "1.pair_plus", "7.play", "2.twenty"]),
    ],
)
def test_a_profile_may_offer_and_wire_every_kind_of_bet(tmp_path, game, rules, wiring):
    (tmp_path / "chips.csv").write_bytes((ROOT / "config/chips.csv").read_bytes())
    write(
        tmp_path,
        profiles__low__table__game=game,
        profiles__low__table__max_payout=100_000,
        profiles__low__rules=rules | {"keyed_bets": {"twenty": {"any": 4, "royal": "jackpot"}}},
        profiles__kit__sensors=[{"port": "/dev/sensors", "wiring": wiring}],
        profiles__kit__chips={"inventory": "chips.csv"},
        profiles__kit__chip_readers=[{"port": "/dev/readers", "wiring": wiring}],
        tables__1__rules={"keyed_bets": {"twenty": {"any": "9:2"}}},
    )
    config = load(install(tmp_path, "tables/t-2") / "etc/croupier/table.toml", TableConfig)
    assert config.rules.keyed_bets == {"twenty": {"any": "9:2", "royal": "jackpot"}}
    assert config.sensors[0].wiring == config.chip_readers[0].wiring == wiring
    assert roster(tmp_path).approved["t-2"].settings == [fingerprints.of_settings(fingerprints.settings_of(config))]
