"""The pit's config."""

from typing import Self

from pydantic import Field, model_validator

from croupier.config.broker import MqttSection
from croupier.config.pages import PagesSection
from croupier.messages.topics import MAX_NAME, is_name
from croupier.section import RelativePath, Section


class PitSection(PagesSection):
    title = "pit"

    archive: RelativePath
    port: int = Field(8090, ge=0, le=65535)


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
