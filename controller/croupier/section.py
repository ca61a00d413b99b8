"""The base of every config section, and the kinds of value that people type into them."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal, get_origin

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainSerializer,
    PlainValidator,
    ValidationInfo,
    field_validator,
    model_validator,
)

from croupier.money import odds_text

_RATIO = re.compile(r"\s*([0-9]{1,6})\s*(?:(?::|/|to|pour)\s*([0-9]{1,6})\s*)?", re.IGNORECASE)


def parse_ratio(value: object) -> Fraction:
    if isinstance(value, Fraction):
        return value
    match = _RATIO.fullmatch(str(value)) if type(value) in (int, str) else None
    if not match or not int(match[1]) or not int(match[2] or 1):
        raise ValueError('is not a ratio. Write odds as "3:2", or as a whole number such as 5 for 5:1')
    return Fraction(int(match[1]), int(match[2] or 1))


Ratio = Annotated[
    Fraction, PlainValidator(parse_ratio, json_schema_input_type=str), PlainSerializer(odds_text, return_type=str)
]


@dataclass
class Origin:
    """The context in which a file is validated."""

    folder: Path
    known_keys: dict[str, list[str]] = field(default_factory=dict)


def from_the_files_folder(value: object, info: ValidationInfo) -> Path:
    if not isinstance(value, str | Path) or not str(value).strip() or "\0" in str(value):
        raise ValueError("is not a path. Write the file's name in quotes")
    return info.context.folder / value if isinstance(info.context, Origin) else Path(value)


RelativePath = Annotated[Path, BeforeValidator(from_the_files_folder)]


class Section(BaseModel):
    """Refuses unknown keys, and reads a choice in any letter case."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _note_known_keys(cls, data: Any, info: ValidationInfo) -> Any:
        """For each unknown key, tell the reader of the file which keys would have been known there."""
        if isinstance(data, dict) and isinstance(info.context, Origin):
            info.context.known_keys |= {key: list(cls.model_fields) for key in data if key not in cls.model_fields}
        return data

    @field_validator("*", mode="before")
    @classmethod
    def _as_typed(cls, value: Any, info: ValidationInfo) -> Any:
        kind = cls.model_fields[info.field_name or ""].annotation
        if isinstance(value, bool) and kind in (int, float):
            raise ValueError("is not a number. Write a number, such as 1")
        if isinstance(value, str) and get_origin(kind) is Literal:
            return value.strip().lower()
        if isinstance(value, str) and kind is float and re.fullmatch(r"\s*[0-9]+,[0-9]{1,2}\s*", value):
            return value.replace(",", ".")
        return value
