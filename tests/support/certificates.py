"""A certificate authority that lasts for one test run."""

import datetime as dt
import ipaddress

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa

PEM = serialization.Encoding.PEM


def _name(text):
    return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, text)])


class Authority:
    """`certificate` is the file that clients trust."""

    def __init__(self, folder):
        self.folder = folder
        self.name = _name(f"querygate tests {folder.name}")
        self.key = rsa.generate_private_key(65537, 2048)
        self.certificate = self._sign("authority", self.name, self.key, x509.BasicConstraints(ca=True, path_length=0))

    def issue(self, address):
        """The certificate and key files of a server at an IP address."""
        key = rsa.generate_private_key(65537, 2048)
        key_file = self.folder / f"{address}.key"
        key_file.write_bytes(key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()))
        names = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(address))])
        return self._sign(address, _name(address), key, names), key_file

    def _sign(self, stem, subject, key, extension):
        now, day = dt.datetime.now(dt.UTC), dt.timedelta(days=1)
        builder = x509.CertificateBuilder(
            self.name, subject, key.public_key(), x509.random_serial_number(), now - day, now + day
        )
        certificate = builder.add_extension(extension, critical=False).sign(self.key, hashes.SHA256())
        path = self.folder / f"{stem}.crt"
        path.write_bytes(certificate.public_bytes(PEM))
        return path
