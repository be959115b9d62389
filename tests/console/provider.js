// A real OpenID provider on loopback. Its own development pages do the signing in.

import { generateKeyPairSync, randomUUID } from "node:crypto";
import Provider from "oidc-provider";

/** The groups of each account. Any password signs in. */
const GROUPS = {
  admin: ["security"],
  "pay-triager": ["pay-leads", "unknown-to-the-console"],
  "pay-viewer": ["pay"],
  outsider: ["marketing"],
};

export async function startProvider(server, issuer, consoleUrl) {
  // With signs that must be encoded in an Authorization header.
  const clientSecret = `a+b:${randomUUID()}`;
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: "console",
        client_secret: clientSecret,
        redirect_uris: [`${consoleUrl}/sign-in/callback`],
      },
    ],
    jwks: { keys: [privateKey.export({ format: "jwk" })] },
    cookies: { keys: [randomUUID()] },
    pkce: { required: () => true },
    claims: { openid: ["sub"], email: ["email"], groups: ["groups"] },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_, id) => ({
      accountId: id,
      claims: () => ({ sub: id, email: `${id}@example.com`, groups: GROUPS[id] }),
    }),
  });
  server.on("request", provider.callback());
  return clientSecret;
}
