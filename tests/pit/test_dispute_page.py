"""A dispute in the browser, on brokers with accounts."""

import subprocess

import pytest
from playwright.sync_api import expect

from tests.floor.site import Site
from tests.pit.stage import DESK
from tests.support.browser import Screen, Served, chromium
from tests.support.configs import toml
from tests.support.programs import CROUPIER

CLAIM = 'Seat 1 says <b>"I doubled"</b>'


@pytest.mark.needs("chromium")
@pytest.mark.needs("mosquitto")
def test_a_note_a_second_supervisor_and_a_file_that_verifies(tmp_path):
    with Site(tmp_path) as site:
        site.start("floor", "t-2")
        site.await_bridge("t-2")
        own = {"archive": "archive.sqlite3", "port": 0, "alert_adjustment": 100, "roster": "out/floor/roster.json"}
        mqtt = {"port": site.ports["local"], "username": "pit", "password_file": "out/floor/croupier/pit.password"}
        (tmp_path / "pit.toml").write_text(toml({"pit": own | {"timezone": "Asia/Kathmandu"}, "mqtt": mqtt}))
        pit = site.enter_context(Served(tmp_path / "pit.log", "pit", tmp_path / "pit.toml"))
        table, browser, first = site.table("t-2"), site.enter_context(chromium()), {"who": "supervisor-1"}
        table.do("bet", "supervisor", seat=1, spot="main", amount=1000, **first)
        table.deal("TS 9H TD KC")
        table.await_phase("playing")
        for do in ("stand", "reveal"):
            table.do(do, "supervisor", **first)
        table.do("adjust", "supervisor", round=1, seat=1, amount=150_00, reason="Double not keyed", **first)

        def visit(name):
            screen = site.enter_context(Screen(browser, f"{pit.url}/pit#floor?table=t-2", DESK, record=False))
            screen.sign_in(name, site.password(name))
            expect(screen("#panel .own b")).to_have_text(["Dealt under no name", "Large adjustment"])
            return screen, screen("#panel .own form").last

        watching, _ = visit("surveillance")
        screen, alarm = visit("supervisor-1")
        alarm.locator("input").fill("All is well")
        alarm.locator("button").click()
        expect(alarm.locator(".problem")).to_contain_text("You made this adjustment")
        alarm.locator("a").click()
        screen("#note").click()
        screen("#dispute button").click()
        expect(screen("#dispute .problem")).to_contain_text("A note needs the dispute")
        screen("[name=dispute]").fill(CLAIM)
        screen("[name=outcome]").fill("Upheld on the camera")
        screen("#dispute button").click()
        expect(screen("#dispute .notes")).to_contain_text(f"supervisor/supervisor-1Dispute {CLAIM}Outcome Upheld")
        label = screen("#dispute .notes b").first.bounding_box()
        assert label["width"] > label["height"]  # It is on one line.

        second, alarm = visit("supervisor-2")
        alarm.locator("input").fill("Seen on camera 4")
        alarm.locator("button").click()
        expect(second("#panel .own b")).to_have_text(["Dealt under no name"])

        watching("#panel .own a").click()
        expect(watching("#dispute .notes")).to_contain_text(CLAIM)
        expect(watching("#note")).to_have_count(0)
        with watching.page.expect_download() as download:
            watching("#dispute-file").click()
        download.value.save_as(file := tmp_path / download.value.suggested_filename)
        subprocess.run([CROUPIER, "journal", "verify", file, "--against", tmp_path / "archive.sqlite3"], check=True)
        paper = site.enter_context(Screen(browser, file.as_uri(), DESK))
        expect(paper(".note dd")).to_have_text([CLAIM, "Upheld on the camera"])
        expect(paper("body")).to_contain_text('supervisor-2 answered the alarm Large adjustment: "Seen on camera 4"')
        expect(paper("body")).to_contain_text("Time zoneAsia/Kathmandu")
        assert paper.requests == [file.as_uri()]
        assert paper.context.request.get(f"{pit.url}/pit/data/dispute.html?table=t-2&round=1").status == 401
