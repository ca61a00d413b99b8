"""A Mosquitto that has accounts, as a live table's must."""

from croupier.floor.passwords import Passwords
from tests.support.mosquitto import Mosquitto


class Guarded(Mosquitto):
    """`mqtt` is the section of a table's config that signs in at it."""

    def __init__(self, folder, *, anonymous=False):
        lines = Passwords(folder, ["table"]).lines(["table"])
        (folder / "accounts").write_text(f"{lines[0]}\n")
        super().__init__(folder, f"allow_anonymous {str(anonymous).lower()}\npassword_file {folder / 'accounts'}\n")
        self.mqtt = {"port": self.port, "username": "table", "password_file": str(folder / "table.password")}
