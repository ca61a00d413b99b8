"""The floor broker's certificate: the casino's own, or one made here with `openssl`. Either is tried before use."""

import contextlib
import ipaddress
import os
import ssl
import subprocess
from pathlib import Path
from typing import Final, NamedTuple

from croupier.config.floor import FloorSection
from croupier.config.reading import ConfigError
from croupier.floor.brokers import CA, CERTIFICATE, KEY
from croupier.floor.folder import FloorError

_AUTHORITY_DAYS: Final = 7300
_CERTIFICATE_DAYS: Final = 3650


class Chain(NamedTuple):
    ca: Path
    certificate: Path | None = None
    key: Path | None = None


def chain_of(floor: FloorSection, folder: Path) -> Chain:
    if not floor.ca_file:
        return _made(floor.host, folder)
    chain = Chain(floor.ca_file, floor.cert_file, floor.key_file)
    if fault := _fault(chain, floor.host):
        raise ConfigError(fault)
    return chain


def _made(host: str, folder: Path) -> Chain:
    """The authority is kept, so that a new name or a renewal changes no table's copy of it."""
    chain, ca_key = Chain(folder / CA, folder / CERTIFICATE, folder / KEY), folder / "ca.key"
    folder.mkdir(0o700, exist_ok=True)
    if not chain.ca.exists():
        uses = ("basicConstraints=critical,CA:TRUE,pathlen:0", "keyUsage=critical,keyCertSign,cRLSign")
        _request(ca_key, chain.ca, "Croupier floor authority", _AUTHORITY_DAYS, uses)
    if _fault(chain, host):
        name = f"DNS:{host}"
        with contextlib.suppress(ValueError):
            name = f"IP:{ipaddress.ip_address(host)}"
        extensions = (f"subjectAltName={name}", "extendedKeyUsage=serverAuth", "authorityKeyIdentifier=keyid")
        signer = ("-CA", str(chain.ca), "-CAkey", str(ca_key))
        _request(folder / KEY, folder / CERTIFICATE, "Croupier floor", _CERTIFICATE_DAYS, extensions, signer)
    if _fault(chain, host):
        raise FloorError(f"The authority in {folder} is damaged or has expired. Delete that folder to get a new one.")
    return chain


def _request(
    key: Path, certificate: Path, subject: str, days: int, extensions: tuple[str, ...], signer: tuple[str, ...] = ()
) -> None:
    command = ["openssl", "req", "-config", os.devnull, "-x509", "-nodes", "-subj", f"/CN={subject}", *signer]
    command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-days", str(days)]
    command += ["-keyout", str(key), "-out", str(certificate)]
    command += [word for extension in (*extensions, "subjectKeyIdentifier=hash") for word in ("-addext", extension)]
    remedy = "Install OpenSSL 3, or give ca_file, cert_file and key_file."
    try:
        subprocess.run(command, check=True, capture_output=True, stdin=subprocess.DEVNULL, text=True, umask=0o077)
    except FileNotFoundError:
        raise FloorError(f"Making a certificate takes `openssl`, which is missing. {remedy}") from None
    except subprocess.CalledProcessError as error:
        raise FloorError(f"`openssl` could not make {certificate}: {error.stderr.strip()[-300:]}\n{remedy}") from None


def _fault(chain: Chain, host: str) -> str | None:
    """Why a table would not get through to a broker with this certificate."""
    try:
        client = ssl.create_default_context(cafile=chain.ca)
        if b"PRIVATE KEY" in chain.ca.read_bytes():
            return "floor.ca_file holds a private key, and every table gets a copy. Give the certificate alone."
    except OSError as error:
        return f"floor.ca_file cannot be loaded: {error.strerror}. Give a readable PEM certificate."
    if not chain.certificate:
        return None
    server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        # The empty password makes an encrypted key an error, and not a prompt.
        server.load_cert_chain(chain.certificate, chain.key, "")
    except OSError as error:
        return (
            f"floor.cert_file or floor.key_file cannot be loaded: {error.strerror}. "
            "Give a PEM certificate and its own key, unencrypted."
        )
    try:
        _shake_hands(client, server, host)
    except ssl.SSLError as error:
        cause = str(getattr(error, "verify_message", error.reason)).rstrip(".")
        return f"floor.cert_file would be refused by the tables: {cause}. Get one for {host} that ca_file has signed."
    return None


def _shake_hands(client: ssl.SSLContext, server: ssl.SSLContext, host: str) -> None:
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    ends = client.wrap_bio(down, up, server_hostname=host), server.wrap_bio(up, down, server_side=True)
    for end in ends * 3:
        with contextlib.suppress(ssl.SSLWantReadError):
            end.do_handshake()
