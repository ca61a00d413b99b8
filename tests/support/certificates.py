"""An authority and a certificate, as a casino's own would be."""

import ipaddress
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

LOOPBACK = x509.IPAddress(ipaddress.ip_address("127.0.0.1"))


def certify(folder, host=None):
    """For that host name, or else for loopback. Gives the config keys that name the files."""
    folder.mkdir(parents=True, exist_ok=True)
    ca_key, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    now = datetime.now(UTC)

    def signed(subject, its_key, *extensions):
        names = (x509.Name.from_rfc4514_string(f"CN={name}") for name in ("authority", subject))
        draft = x509.CertificateBuilder(*names, its_key.public_key(), x509.random_serial_number())
        draft = draft.not_valid_before(now).not_valid_after(now + timedelta(days=2))
        own_id = x509.SubjectKeyIdentifier.from_public_key(its_key.public_key())
        for each in (*extensions, own_id, x509.AuthorityKeyIdentifier.from_issuer_public_key(ca_key.public_key())):
            draft = draft.add_extension(each, critical=isinstance(each, x509.BasicConstraints))
        return draft.sign(ca_key, hashes.SHA256()).public_bytes(Encoding.PEM)

    signs_certificates = x509.KeyUsage(*(bit == 5 for bit in range(9)))
    contents = {
        "ca_file": signed("authority", ca_key, x509.BasicConstraints(True, None), signs_certificates),
        "cert_file": signed("holder", key, x509.SubjectAlternativeName([x509.DNSName(host) if host else LOOPBACK])),
        "key_file": key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()),
    }
    for name, pem in contents.items():
        (folder / f"{name}.pem").write_bytes(pem)
    return {name: str(folder / f"{name}.pem") for name in contents}
