"""The office's self-signed certificate. Boxes pin it, so it needs no domain name and must never change."""

import ssl
from datetime import UTC, datetime
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from device.sync.errors import SyncError
from office.home import Office
from office.sync.keys import key_file


def certificate(office: Office) -> Path:
    """The certificate and its key are one file, so that neither exists without the other."""
    path = key_file(office, "tls.pem", make_certificate)
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)
    except ssl.SSLError:
        raise SyncError(f"{path} is damaged; put it back from a backup") from None
    return path


def fingerprint(office: Office) -> bytes:
    return x509.load_pem_x509_certificate(certificate(office).read_bytes()).fingerprint(SHA256())


def make_certificate(
    valid_from: datetime = datetime(2020, 1, 1, tzinfo=UTC),
    valid_to: datetime = datetime(2120, 1, 1, tzinfo=UTC),
) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Dhan Bondhu office")])
    unsigned = x509.CertificateBuilder(
        issuer_name=name,
        subject_name=name,
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=valid_from,
        not_valid_after=valid_to,
    )
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    return unsigned.sign(key, SHA256()).public_bytes(Encoding.PEM) + private
