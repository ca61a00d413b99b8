"""The `[mqtt]` section."""

import ipaddress
import re
import ssl
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, NamedTuple, Self

from pydantic import AfterValidator, Field, model_validator

from croupier.config.credentials import credential, remedy_under_systemd, unread_secret
from croupier.config.reading import ConfigError
from croupier.section import RelativePath, Section
from croupier_drivers.files.text_file import TextFileError, read_text


def check_host(host: str) -> str:
    host = host.strip().lower()
    try:
        ipaddress.ip_address(host)
    except ValueError:
        labels = host.rstrip(".").split(".")
        if not all(0 < len(label) < 64 and label.replace("-", "a").replace("_", "a").isalnum() for label in labels):
            raise ValueError('is not a host. Write a name or an address alone, such as "127.0.0.1"') from None
    return host


HostName = Annotated[str, AfterValidator(check_host)]


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


def read_address(text: str, port: int) -> Address:
    """Reads a host, which takes the given port unless it names its own, as in `b.example:8884`, or `[fd00::2]:8884`."""
    with_port = re.fullmatch(r"(?:\[(.+)\]|([^:]+)):([0-9]{1,5})", text.strip())
    try:
        if with_port and 0 < int(with_port[3]) <= 65535:
            return Address(check_host(with_port[1] or with_port[2]), int(with_port[3]))
        return Address(check_host(text), port)
    except ValueError:
        raise ValueError('is not a host. Write one as "10.0.0.3", or with its port as "10.0.0.3:8884"') from None


def _is_an_address(text: str) -> str:
    read_address(text, 1)
    return text


OtherHosts = list[Annotated[str, AfterValidator(_is_an_address)]]


@dataclass(frozen=True, slots=True)
class Access:
    """How to reach a broker, with the secrets read."""

    host: str
    port: int
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    tls: ssl.SSLContext | None = None
    others: tuple[Address, ...] = ()  # These are the other nodes of a cluster.

    @property
    def addresses(self) -> tuple[Address, ...]:
        return Address(self.host, self.port), *self.others

    def starting_at(self, first: Address) -> Self:
        others = tuple(address for address in self.addresses if address != first)
        return replace(self, host=first.host, port=first.port, others=others)


class MqttSection(Section):
    host: HostName = "127.0.0.1"
    port: int = Field(1883, ge=1, le=65535)
    other_hosts: OtherHosts = Field([], max_length=8)
    username: str | None = Field(None, min_length=1, max_length=256)
    password_file: RelativePath | None = None
    ca_file: RelativePath | None = None
    cert_file: RelativePath | None = None
    key_file: RelativePath | None = None
    embedded: bool = False

    @model_validator(mode="after")
    def _agrees(self) -> Self:
        if self.password_file and not self.username:
            raise ValueError("password_file needs a username. Add one")
        if self.key_file and not self.cert_file:
            raise ValueError("key_file needs its cert_file. Add it")
        if self.embedded and not is_loopback(self.host):
            raise ValueError('the embedded broker has no accounts, so it stays on loopback. Set host = "127.0.0.1"')
        if self.embedded and (self.username or self.ca_file or self.cert_file):
            raise ValueError("the embedded broker has no accounts and no TLS. Remove those keys, or use Mosquitto")
        if self.embedded and self.other_hosts:
            raise ValueError("the embedded broker is no cluster. Remove other_hosts, or remove embedded")
        return self

    def access(self) -> Access:
        """Reads the secrets' files. Only the program that connects does so, since no other may be allowed to."""
        password = read_password("mqtt.password_file", self.password_file) if self.password_file else None
        return self.access_as(self.username, password)

    def access_as(self, username: str | None, password: str | None) -> Access:
        others = tuple(read_address(other, self.port) for other in self.other_hosts)
        return Access(self.host, self.port, username, password, self.tls(), others)

    def tls(self) -> ssl.SSLContext | None:
        if not self.ca_file and not self.cert_file:
            return None
        try:
            context = ssl.create_default_context(cafile=self.ca_file and credential(self.ca_file))
        except OSError as error:
            raise _not_loaded("mqtt.ca_file", error, self.ca_file) from None
        # From Python 3.13 this would refuse an authority that Mosquitto takes, such as one with no key usage.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        if self.cert_file:
            load_certificate(context, "mqtt", self.cert_file, self.key_file)
        return context


def load_certificate(context: ssl.SSLContext, section: str, cert_file: Path, key_file: Path | None) -> None:
    try:
        # The empty password makes an encrypted key an error, and not a prompt that nobody will answer.
        context.load_cert_chain(credential(cert_file), key_file and credential(key_file), "")
    except OSError as error:
        raise _not_loaded(f"{section}.cert_file or {section}.key_file", error, cert_file, key_file) from None


def _not_loaded(keys: str, error: OSError, *files: Path | None) -> ConfigError:
    cause = f"{keys} cannot be loaded: {error.strerror or error}."
    return ConfigError(f"{cause} Give a readable, unencrypted PEM file.{remedy_under_systemd(*files)}")


def read_password(key: str, path: Path) -> str:
    try:
        password = read_text(credential(path), 4096).strip("\n")
    except TextFileError as error:
        raise ConfigError(unread_secret(key, path, error)) from None
    if not password or "\n" in password:
        raise ConfigError(f"{key}: {path} is empty or has several lines. Put the password alone in it.")
    return password


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
