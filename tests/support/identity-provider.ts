import Provider from "oidc-provider";
import { localServer } from "./local-server";

/**
 * A real OIDC provider with a one-field sign-in page. `accounts` maps a subject to its claims, and `faults` a path to a
 * handler that answers in the provider's place. Call `serve` once the client's address is known.
 */
export async function identityProvider() {
  const accounts = {};
  const authorizations = [];
  let handle;
  const faults = {};
  const server = await localServer((request, response) => (faults[request.url] ?? handle)(request, response));

  function serve(clientUrl) {
    const provider = new Provider(server.url, {
      clients: [
        { client_id: "holdpoint", client_secret: "secret", redirect_uris: [`${clientUrl}/api/auth/callback/oidc`] },
      ],
      claims: { openid: ["sub"], email: ["email", "email_verified"], profile: ["name", "groups", "roles"] },
      conformIdTokenClaims: false,
      cookies: { keys: ["test"] },
      pkce: { required: () => true },
      features: { devInteractions: { enabled: false } },
      findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
    });
    const callback = provider.callback();
    handle = async (request, response) => {
      const url = new URL(request.url, server.url);
      if (url.pathname === "/auth") authorizations.push(Object.fromEntries(url.searchParams));
      if (!url.pathname.startsWith("/interaction/")) return callback(request, response);
      if (url.searchParams.has("cancel"))
        return provider.interactionFinished(request, response, { error: "access_denied" });
      const accountId = url.searchParams.get("account");
      if (!accountId)
        return response
          .setHeader("Content-Type", "text/html")
          .end('<form><input name="account" aria-label="Account"></form><a href="?cancel">Cancel</a>');
      const grant = new provider.Grant({ accountId, clientId: "holdpoint" });
      grant.addOIDCScope("openid profile email");
      await provider.interactionFinished(request, response, {
        login: { accountId },
        consent: { grantId: await grant.save() },
      });
    };
  }
  const settings = {
    HOLDPOINT_OIDC_ISSUER: server.url,
    HOLDPOINT_OIDC_CLIENT_ID: "holdpoint",
    HOLDPOINT_OIDC_CLIENT_SECRET: "secret",
  };
  return { ...server, accounts, authorizations, faults, serve, settings };
}
