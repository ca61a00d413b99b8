"""The `[display]` section."""

from pydantic import Field

from croupier.section import Section


class DisplaySection(Section):
    port: int = Field(8080, ge=1, le=65535)
