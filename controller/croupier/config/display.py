"""The `[display]` section."""

import ssl
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from croupier.config.broker import Access, MqttSection, check_host, credential, read_password
from croupier.config.reading import ConfigError
from croupier.messages.topics import MAX_NAME, is_name
from croupier.section import RelativePath, Section

Host = Annotated[str, AfterValidator(check_host)]


class DisplaySection(Section):
    host: Host = "127.0.0.1"
    port: int = Field(8080, ge=1, le=65535)
    allowed_hosts: list[Host] = Field([], max_length=64)
    username: str | None = Field(None, min_length=1, max_length=MAX_NAME)
    password_file: RelativePath | None = None
    cert_file: RelativePath | None = None
    key_file: RelativePath | None = None

    @model_validator(mode="after")
    def _agrees(self) -> Self:
        if self.password_file and not self.username:
            raise ValueError("password_file needs a username. Add one")
        if self.key_file and not self.cert_file:
            raise ValueError("key_file needs its cert_file. Add it")
        return self

    def access(self, mqtt: MqttSection) -> Access:
        """The display's own account if it has one, and then the table's password is never read."""
        username = self.username or mqtt.username
        if username and not is_name(username):
            raise ConfigError(f'display.username: {username!r} cannot go in a topic. Give one with no "/", "+" or "#".')
        if not self.username:
            return mqtt.access()
        password = read_password("display.password_file", self.password_file) if self.password_file else None
        return Access(mqtt.host, mqtt.port, self.username, password, mqtt.tls())

    def tls(self) -> ssl.SSLContext | None:
        """For serving the pages over HTTPS."""
        if not self.cert_file:
            return None
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            context.load_cert_chain(credential(self.cert_file), self.key_file and credential(self.key_file), "")
        except OSError as error:
            raise ConfigError(
                f"display.cert_file or display.key_file cannot be loaded: {error.strerror or error}. "
                "Give a readable, unencrypted PEM file."
            ) from None
        return context
