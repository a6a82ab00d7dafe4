"""An OAuth provider on loopback: its metadata, a JWKS, and tokens for client credentials."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

import jwt
from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519, rsa

from support.serving import token


class Key:
    def __init__(self, kid, kind="P-256"):
        """`kind` is a curve's name, or the bits of an RSA key."""
        curves = {"P-256": ("ES256", ec.SECP256R1), "P-384": ("ES384", ec.SECP384R1), "P-521": ("ES512", ec.SECP521R1)}
        self.kid = kid
        if edwards := {"Ed25519": ed25519.Ed25519PrivateKey, "Ed448": ed448.Ed448PrivateKey}.get(kind):
            self.algorithm, self.private = "EdDSA", edwards.generate()
        else:
            self.algorithm, curve = curves.get(kind, ("RS256", None))
            self.private = ec.generate_private_key(curve()) if curve else rsa.generate_private_key(65537, kind)
        codec = jwt.get_algorithm_by_name(self.algorithm)
        self.jwk = codec.to_jwk(self.private.public_key(), as_dict=True) | {"kid": kid}

    def sign(self, algorithm=None, headers=None, **claims):
        headers = {"kid": self.kid} if headers is None else headers
        return token(key=self.private, algorithm=algorithm or self.algorithm, headers=headers, **claims)


def jwks(*keys):
    return {"keys": [key.jwk for key in keys]}


class Issuer(ThreadingHTTPServer):
    """Publishes `keys`, or fails while `down`. `fetches` counts the requests for them.

    `documents` holds what else it serves, by path.
    """

    def __init__(self, *keys, host="127.0.0.1"):
        super().__init__((host, 0), _Routes)
        self.keys, self.down, self.fetches = list(keys), False, 0
        self.documents = {}
        self.host, self.port = self.server_address
        self.url = f"http://{host}:{self.port}"
        self.jwks_url = f"{self.url}/jwks"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Routes(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer = self.server
        if self.path == "/jwks":
            issuer.fetches += 1
            self._reply(500 if issuer.down else 200, jwks(*issuer.keys))
        elif self.path in issuer.documents:
            self._reply(200, issuer.documents[self.path])
        elif self.path == "/.well-known/oauth-authorization-server":
            endpoints = {"authorization_endpoint": f"{issuer.url}/authorize", "token_endpoint": f"{issuer.url}/token"}
            self._reply(200, {"issuer": issuer.url, "response_types_supported": ["code"]} | endpoints)
        else:
            self._reply(404, {})

    def do_POST(self):
        """The token is for the resource and the scope that the client asks for."""
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        signed = self.server.keys[0].sign(iss=self.server.url, aud=form["resource"], scope=form["scope"][0], org=2)
        self._reply(200, {"access_token": signed, "token_type": "Bearer", "expires_in": 3600})

    def _reply(self, status, body):
        payload = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass
