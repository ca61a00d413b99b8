"""A casino's own authorities are judged as Mosquitto judges them, on any Python."""

from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from croupier.config.broker import MqttSection
from croupier.config.floor import FloorSection
from croupier.config.reading import ConfigError
from croupier.floor.certificates import chain_of
from tests.floor.site import Site
from tests.support.certificates import LOOPBACK
from tests.support.programs import wait_for


@pytest.fixture
def own(tmp_path):
    """A root and an intermediate as a bare `openssl` command makes them: with no key usage, and no key identifiers."""
    keys = {name: ec.generate_private_key(ec.SECP256R1()) for name in ("root", "intermediate", "floor")}

    def signed(subject, issuer, extension):
        names, now = (x509.Name.from_rfc4514_string(f"CN={name}") for name in (issuer, subject)), datetime.now(UTC)
        draft = x509.CertificateBuilder(*names, keys[subject].public_key(), 1 + len(subject), now, now + timedelta(1))
        return draft.add_extension(extension, False).sign(keys[issuer], hashes.SHA256()).public_bytes(Encoding.PEM)

    authority = x509.BasicConstraints(True, None)
    intermediate = signed("intermediate", "root", authority)
    files = {
        "ca_file": signed("root", "root", authority),
        "cert_file": signed("floor", "intermediate", x509.SubjectAlternativeName([LOOPBACK])) + intermediate,
        "key_file": keys["floor"].private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()),
    }
    for name, pem in (files | {"intermediate": intermediate}).items():
        (tmp_path / name).write_bytes(pem)
    return {name: str(tmp_path / name) for name in files}


@pytest.mark.needs("mosquitto")
def test_a_root_with_no_key_usage_serves_the_bridges_and_the_pit(tmp_path, own):
    with Site(tmp_path, **own) as site:
        site.start("floor", "t-1")
        account = {"username": "pit", "password_file": site.out / "passwords/pit.password"}
        pit = site.attempt(MqttSection(port=site.ports["floor"], ca_file=own["ca_file"], **account).access())
        wait_for(lambda: pit.causes or pit.last("croupier/t-1/link") == b"1")
        assert pit.causes == []


@pytest.mark.parametrize("external", [False, True])
def test_an_intermediate_alone_is_refused(tmp_path, own, external):
    files = ({} if external else own) | {"ca_file": tmp_path / "intermediate"}
    with pytest.raises(ConfigError, match="only an intermediate"):
        chain_of(FloorSection(host="127.0.0.1", external=external, **files), tmp_path)
