"""The pit's config."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, ValidationInfo, model_validator

from croupier.config.amounts import minor_units
from croupier.config.archive import ArchivePlace, Server, server_named
from croupier.config.broker import MqttSection, read_password
from croupier.config.gaming_day import GamingDayKeys
from croupier.config.pages import PagesSection
from croupier.messages.topics import MAX_NAME, is_name
from croupier.section import RelativePath, Section, from_the_files_folder
from croupier.words import Language

_Hundredths = Annotated[int, BeforeValidator(lambda typed: minor_units(typed, 2))]


def _file_or_server(value: object, info: ValidationInfo) -> ArchivePlace:
    return value if isinstance(value, Server) else from_the_files_folder(value, info)


def _state_folder() -> Path:
    """systemd names the one that it has made for the service. Otherwise it is the config's own."""
    return Path(os.environ.get("STATE_DIRECTORY", "."))


def _check_pattern(pattern: str) -> str:
    if not re.fullmatch(r"(?:[\w.*?-]|\[!?\w(?:-?\w)*\]){1,64}", pattern.strip(), re.ASCII):
        raise ValueError('is not a table\'s id or a pattern of ids. Write each in its own quotes, as "bj-01" or "bj-*"')
    return pattern.strip()


class PitSection(PagesSection, GamingDayKeys):
    title = "pit"

    archive: Annotated[ArchivePlace, PlainValidator(_file_or_server, json_schema_input_type=str)]
    archive_password_file: RelativePath | None = None
    share: list[Annotated[str, AfterValidator(_check_pattern)]] = Field(["*"], min_length=1, max_length=5000)
    port: int = Field(8090, ge=0, le=65535)
    alert_adjustment: _Hundredths | None = None
    alert_cash: _Hundredths | None = None
    roster: RelativePath | None = None
    notify_file: RelativePath | None = None
    notify_seconds: float = Field(30, ge=0, le=86_400)
    notify_language: Language = "en"
    state_folder: RelativePath = Field(default_factory=_state_folder, validate_default=True)

    @model_validator(mode="before")
    @classmethod
    def _names_no_password(cls, data: Any) -> Any:
        """Checked on the whole section, since the error of a single key would quote the password."""
        if isinstance(data, dict) and isinstance(data.get("archive"), str):
            try:
                return data | {"archive": server_named(data["archive"], "archive_password_file") or data["archive"]}
            except ValueError as error:
                raise ValueError(f"archive {error}") from None
        return data

    @model_validator(mode="after")
    def _suits_its_archive(self) -> Self:
        if isinstance(self.archive, Path) and (given := {"archive_password_file", "share"} & self.model_fields_set):
            raise ValueError(f'{min(given)} needs archive = "postgresql://…". Remove it, or name a database')
        return self

    def place(self) -> ArchivePlace:
        """Reads the password. Only what opens the archive does so, since the file may be the pit's alone."""
        if isinstance(self.archive, Path) or not self.archive_password_file:
            return self.archive
        return Server(self.archive.url, read_password("pit.archive_password_file", self.archive_password_file))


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
