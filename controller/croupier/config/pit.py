"""The pit's config."""

import ssl
from typing import Self

from pydantic import Field, model_validator

from croupier.config.broker import MqttSection
from croupier.config.display import DisplaySection, Host
from croupier.config.reading import ConfigError
from croupier.messages.topics import MAX_NAME, is_name
from croupier.section import RelativePath, Section


class PitSection(Section):
    archive: RelativePath
    host: Host = "127.0.0.1"
    port: int = Field(8090, ge=0, le=65535)
    allowed_hosts: list[Host] = Field([], max_length=64)
    cert_file: RelativePath | None = None
    key_file: RelativePath | None = None

    def tls(self) -> ssl.SSLContext | None:
        """For serving the page over HTTPS, as a display does."""
        if self.key_file and not self.cert_file:
            raise ConfigError("pit.key_file needs its pit.cert_file. Add it.")
        served = DisplaySection().model_copy(update={"cert_file": self.cert_file, "key_file": self.key_file})
        try:
            return served.tls()
        except ConfigError as error:
            raise ConfigError(str(error).replace("display.", "pit.")) from None


class PitConfig(Section):
    pit: PitSection
    mqtt: MqttSection = MqttSection()

    @model_validator(mode="after")
    def _has_a_name(self) -> Self:
        if not is_name(self.who):
            raise ValueError(
                f'mqtt.username goes in a topic. Give one of up to {MAX_NAME} letters, with no "/", "+" or "#"'
            )
        return self

    @property
    def who(self) -> str:
        return self.mqtt.username or "pit"
