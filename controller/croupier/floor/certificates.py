"""The floor broker's certificate: the casino's own, or one made here. Either is tried before use."""

import contextlib
import ipaddress
import ssl
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Final, NamedTuple

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from croupier.config.floor import FloorSection
from croupier.config.reading import ConfigError
from croupier.floor.brokers import CA, CERTIFICATE, KEY
from croupier.floor.folder import FloorError, write

_AUTHORITY_DAYS: Final = 7300
_CERTIFICATE_DAYS: Final = 3650
_BACKDATED: Final = timedelta(days=7)  # A table whose clock is slow would refuse a certificate that starts now.
_RENEWED_WITHIN: Final = timedelta(days=90)
_SIGNS_ONLY_CERTIFICATES: Final = x509.KeyUsage(
    key_cert_sign=True,
    crl_sign=True,
    digital_signature=False,
    content_commitment=False,
    key_encipherment=False,
    data_encipherment=False,
    key_agreement=False,
    encipher_only=False,
    decipher_only=False,
)


class CertificateChain(NamedTuple):
    ca: Path
    certificate: Path | None = None
    key: Path | None = None


def chain_of(floor: FloorSection, folder: Path) -> CertificateChain:
    if not floor.ca_file:
        return _made(floor.host, folder)
    chain = CertificateChain(floor.ca_file, floor.cert_file, floor.key_file)
    if fault := _fault(chain, floor.host):
        raise ConfigError(fault)
    return chain


def end_of(pem: bytes) -> datetime | None:
    """Gives the time at which the first of a file's certificates expires, passing over any that has already.

    OpenSSL takes some older forms that this library cannot read. They work, and have no end that is known here.
    """
    try:
        ends = sorted(each.not_valid_after_utc for each in x509.load_pem_x509_certificates(pem))
    except (ValueError, x509.InvalidVersion):
        return None
    return next((end for end in ends if end > datetime.now(UTC)), ends[-1])


def ends_soon(pem: bytes) -> bool:
    end = end_of(pem)
    return end is not None and end - datetime.now(UTC) < _RENEWED_WITHIN


def _made(host: str, folder: Path) -> CertificateChain:
    """The authority is kept, so that a new name or a renewal changes no table's copy of it."""
    chain, ca_key = CertificateChain(folder / CA, folder / CERTIFICATE, folder / KEY), folder / "ca.key"
    if not chain.ca.exists():
        _make_authority(chain.ca, ca_key)
    if _fault(chain, host) or ends_soon((folder / CERTIFICATE).read_bytes()):
        # An authority that cannot be loaded signs nothing, and is reported below.
        with contextlib.suppress(FileNotFoundError, ValueError, TypeError, UnsupportedAlgorithm):
            _make_certificate(host, folder, ca_key)
    if _fault(chain, host):
        raise FloorError(f"The authority in {folder} is damaged or has expired. Delete that folder to get a new one.")
    return chain


def _make_authority(ca: Path, ca_key: Path) -> None:
    key, name = ec.generate_private_key(ec.SECP256R1()), _named("Croupier floor authority")
    draft = (
        _draft(key, name, name, _AUTHORITY_DAYS)
        .add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
        .add_extension(_SIGNS_ONLY_CERTIFICATES, critical=True)
    )
    _save(key, ca_key, draft.sign(key, hashes.SHA256()), ca)


def _make_certificate(host: str, folder: Path, ca_key: Path) -> None:
    authority = x509.load_pem_x509_certificate((folder / CA).read_bytes())
    signer = serialization.load_pem_private_key(ca_key.read_bytes(), password=None)
    if not isinstance(signer, ec.EllipticCurvePrivateKey):
        raise TypeError(f"{ca_key} was not made here")
    key = ec.generate_private_key(ec.SECP256R1())
    draft = (
        _draft(key, _named("Croupier floor"), authority.subject, _CERTIFICATE_DAYS)
        .add_extension(x509.SubjectAlternativeName([_address(host)]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()), critical=False)
    )
    _save(key, folder / KEY, draft.sign(signer, hashes.SHA256()), folder / CERTIFICATE)


def _named(common_name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, common_name)])


def _address(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(host)


def _draft(
    key: ec.EllipticCurvePrivateKey, subject: x509.Name, issuer: x509.Name, days: int
) -> x509.CertificateBuilder:
    now = datetime.now(UTC)
    return (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(issuer)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - _BACKDATED)
        .not_valid_after(now + timedelta(days=days))
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
    )


def _save(key: ec.EllipticCurvePrivateKey, key_path: Path, certificate: x509.Certificate, path: Path) -> None:
    """The key goes first, since an authority counts as made once its certificate is there."""
    pem = serialization.Encoding.PEM
    write(key_path, key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()))
    write(path, certificate.public_bytes(pem))


def _fault(chain: CertificateChain, host: str) -> str | None:
    """Says why a table would not get through to a broker with this certificate."""
    # OpenSSL's own checks, which are Mosquitto's. Those of `create_default_context` changed in Python 3.13.
    client = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        client.load_verify_locations(chain.ca)
        if b"PRIVATE KEY" in chain.ca.read_bytes():
            return "floor.ca_file holds a private key, and every table gets a copy. Give the certificate alone."
    except OSError as error:
        return f"floor.ca_file cannot be loaded: {error.strerror}. Give a readable PEM certificate."
    authorities = client.get_ca_certs()
    if authorities and all(each["subject"] != each["issuer"] for each in authorities):
        return "floor.ca_file holds only an intermediate authority, which Mosquitto does not trust. Add its root."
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
