// A certified OpenID provider at the address in the argument. Any login is a user of tenant 2. Its access tokens are
// signed with EdDSA, for whichever resource the client asks.
import { generateKeyPairSync } from "node:crypto";
import process from "node:process";

import Provider from "oidc-provider";

const address = new URL(process.argv[2]);
const key = (kind, options) => generateKeyPairSync(kind, options).privateKey.export({ format: "jwk" });

const provider = new Provider(address.origin, {
  jwks: { keys: [key("rsa", { modulusLength: 2048 }), key("ed25519")] },
  scopes: ["openid", "offline_access", "data:read"],
  extraTokenClaims: () => ({ org: 2 }),
  features: {
    registration: { enabled: true },
    resourceIndicators: {
      enabled: true,
      getResourceServerInfo: (_context, resource) => ({
        audience: resource,
        scope: "data:read",
        accessTokenFormat: "jwt",
        jwt: { sign: { alg: "EdDSA" } },
      }),
    },
  },
});
provider.listen(Number(address.port), address.hostname, () => process.stdout.write("listening\n"));
