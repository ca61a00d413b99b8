"""What the sections of the two page servers share."""

import ssl
from typing import ClassVar, Self

from pydantic import Field, model_validator

from croupier.config.broker import HostName, load_certificate
from croupier.section import RelativePath, Section


class PagesSection(Section):
    title: ClassVar[str]

    host: HostName = "127.0.0.1"
    allowed_hosts: list[HostName] = Field([], max_length=64)
    cert_file: RelativePath | None = None
    key_file: RelativePath | None = None

    @model_validator(mode="after")
    def _key_has_its_certificate(self) -> Self:
        if self.key_file and not self.cert_file:
            raise ValueError("key_file needs its cert_file. Add it")
        return self

    def tls(self) -> ssl.SSLContext | None:
        """Gives what is needed to serve the pages over HTTPS."""
        if not self.cert_file:
            return None
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        load_certificate(context, self.title, self.cert_file, self.key_file)
        return context
