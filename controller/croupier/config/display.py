"""The `[display]` section."""

from typing import Self

from pydantic import Field, model_validator

from croupier.config.broker import Access, MqttSection, read_password
from croupier.config.pages import PagesSection
from croupier.config.reading import ConfigError
from croupier.messages.topics import MAX_NAME, is_name
from croupier.section import RelativePath


class DisplaySection(PagesSection):
    title = "display"

    port: int = Field(8080, ge=1, le=65535)
    username: str | None = Field(None, min_length=1, max_length=MAX_NAME)
    password_file: RelativePath | None = None

    @model_validator(mode="after")
    def _agrees(self) -> Self:
        if self.password_file and not self.username:
            raise ValueError("password_file needs a username. Add one")
        return self

    def access(self, mqtt: MqttSection) -> Access:
        """Gives the display's own account if it has one, in which case the table's password is never read."""
        username = self.username or mqtt.username
        if username and not is_name(username):
            raise ConfigError(f'display.username: {username!r} cannot go in a topic. Give one with no "/", "+" or "#".')
        return mqtt.access_as(username, self._password(mqtt))

    def _password(self, mqtt: MqttSection) -> str | None:
        if self.username:
            return read_password("display.password_file", self.password_file) if self.password_file else None
        try:
            return read_password("mqtt.password_file", mqtt.password_file) if mqtt.password_file else None
        except ConfigError as error:
            raise ConfigError(f"{error} To give the display its own, set display.username and password_file.") from None
