"""A platform's client. It gives one stake, and prints every settled line once and in order. It needs only paho-mqtt."""

import argparse
import json
import sys
import time
import uuid
from pathlib import Path
from typing import Any

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

PATIENCE_S = 3


def warn(text: str) -> None:
    print(text, file=sys.stderr)


class Platform:
    def __init__(self, client: Client, options: argparse.Namespace) -> None:
        self.client, self.options = client, options
        self.under, self.sender = f"croupier/{options.table}", f"platform/{options.user}"
        self.journal: str | None = options.journal
        self.next_seq: int | None = options.from_seq  # a real platform stores these two with what it has taken
        self.last_seq = 0
        self.heard_state = False
        self.unanswered: dict[str, dict[str, Any]] = {}
        self.due_s = time.monotonic() + PATIENCE_S
        client.on_connect, client.on_message = self.connected, self.received

    def connected(self, client: Client, _data: Any, _flags: Any, reason: ReasonCode, _properties: Any) -> None:
        if reason == "Server unavailable":
            return
        if reason.is_failure:
            sys.exit(f"The broker refuses {self.options.user}: {reason}. Check --user and --password-file.")
        # At each connection, since the broker forgets. The retained state then tells what was missed.
        client.subscribe([(f"{self.under}/{topic}", 1) for topic in (f"reply/{self.sender}", "event", "state")])

    def received(self, _client: Client, _data: Any, message: MQTTMessage) -> None:
        if not message.payload:
            return  # a retained state was cleared
        kind, body = message.topic.split("/")[2], json.loads(message.payload)
        if kind == "state":
            self.take_state(body)
        elif kind == "reply":
            self.take_reply(body)
        elif self.heard_state and body["journal"] == self.journal:
            self.take_event(body)
        if self.heard_state and self.last_seq >= (self.next_seq or 1) and not self.awaits("resend"):
            self.send({"do": "resend", "from_seq": self.next_seq})

    def take_state(self, state: dict[str, Any]) -> None:
        if self.journal not in (None, state["journal"]):
            sys.exit(f"The table keeps the journal {state['journal']}, not {self.journal}. Ask the pit why.")
        self.last_seq = max(self.last_seq, state["seq"])
        if self.heard_state:
            return
        self.heard_state, self.journal, self.next_seq = True, state["journal"], self.next_seq or state["seq"] + 1
        warn(f"Following the journal {self.journal} from event {self.next_seq}.")
        if self.options.bet:
            # With its round named, a bet that comes late is refused, and never lands on the next hand.
            (seat, amount), paying = self.options.bet, state["phase"] == "paying"
            stake = {"seat": seat, "spot": "main", "amount": amount}
            self.send({"do": "bet", "round": state["round"] + paying, "next_round": paying} | stake)

    def take_event(self, event: dict[str, Any]) -> None:
        self.last_seq = max(self.last_seq, event["seq"])
        if event["seq"] != self.next_seq:
            return  # a repeat, or one beyond a gap, which `resend` will bring again
        self.next_seq = event["seq"] + 1
        if event["type"] == "round_settled":
            for line in event["payouts"]:
                print(f"round {event['round']} seat {line['seat']} {line['bet']} net {line['net']}", flush=True)

    def take_reply(self, reply: dict[str, Any]) -> None:
        if reply.get("code") == "busy" or not (command := self.unanswered.pop(reply.get("id", ""), None)):
            return
        if not reply["ok"]:
            tell = sys.exit if command["do"] == "resend" else warn
            tell(f"The table refuses {command['do']} ({reply['code']}): {reply['message']}")
        if reply.get("events") == []:
            sys.exit(f"The table keeps no event before {reply.get('first_seq')}. Take those from the pit.")
        for event in reply.get("events", []):
            self.take_event(event)

    def awaits(self, do: str) -> bool:
        return any(command["do"] == do for command in self.unanswered.values())

    def send(self, command: dict[str, Any]) -> None:
        command = {"id": uuid.uuid4().hex, "journal": self.journal} | command
        self.unanswered[command["id"]], self.due_s = command, time.monotonic() + PATIENCE_S
        self.client.publish(f"{self.under}/command/{self.sender}", json.dumps(command), qos=1)

    def chase(self) -> None:
        """Mosquitto says nothing of a topic that an account may not use, so only silence tells."""
        if time.monotonic() < self.due_s:
            return
        self.due_s = time.monotonic() + PATIENCE_S
        if not self.heard_state:
            warn(f"Nothing from {self.under}/state. Check the table's id, and that this account may read it.")
        for command in list(self.unanswered.values()):
            warn(f"No answer to {command['do']}. Check that the table is on, and that this account is its platform.")
            self.send(command)  # the same id acts only once


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=1883)
    parser.add_argument("--ca-file", help="use TLS, and trust this authority")
    parser.add_argument("--user", default="chips")
    parser.add_argument("--password-file", type=Path)
    parser.add_argument("--journal", help="by default, the one that the table keeps now")
    parser.add_argument("--from-seq", type=int, help="by default, the next event")
    parser.add_argument("--bet", nargs=2, type=int, metavar=("SEAT", "AMOUNT"), help="in minor units")
    options = parser.parse_args()

    client = Client(CallbackAPIVersion.VERSION2)
    try:
        if options.password_file:
            client.username_pw_set(options.user, options.password_file.read_text("utf-8-sig").strip("\r\n"))
        if options.ca_file:
            client.tls_set(options.ca_file)
    except (OSError, UnicodeError) as error:
        sys.exit(f"--password-file or --ca-file cannot be read: {error}")
    platform = Platform(client, options)
    while True:
        try:
            client.connect(options.host, options.port, keepalive=10)
            while not (fault := client.loop()):
                platform.chase()
            raise ConnectionError(fault.name)
        except OSError as error:
            warn(f"No connection to {options.host}:{options.port} ({error}). Check those, and --ca-file. Trying again.")
            time.sleep(1)


if __name__ == "__main__":
    main()
