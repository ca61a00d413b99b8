"""What the sections of the two page servers share."""

import ssl
from typing import Annotated, ClassVar, Self

from pydantic import AfterValidator, Field, model_validator

from croupier.config.broker import check_host, credential
from croupier.config.reading import ConfigError
from croupier.section import RelativePath, Section

Host = Annotated[str, AfterValidator(check_host)]


class PagesSection(Section):
    title: ClassVar[str]

    host: Host = "127.0.0.1"
    allowed_hosts: list[Host] = Field([], max_length=64)
    cert_file: RelativePath | None = None
    key_file: RelativePath | None = None

    @model_validator(mode="after")
    def _key_has_its_certificate(self) -> Self:
        if self.key_file and not self.cert_file:
            raise ValueError("key_file needs its cert_file. Add it")
        return self

    def tls(self) -> ssl.SSLContext | None:
        """For serving the pages over HTTPS."""
        if not self.cert_file:
            return None
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            context.load_cert_chain(credential(self.cert_file), self.key_file and credential(self.key_file), "")
        except OSError as error:
            raise ConfigError(
                f"{self.title}.cert_file or {self.title}.key_file cannot be loaded: {error.strerror or error}. "
                "Give a readable, unencrypted PEM file."
            ) from None
        return context
