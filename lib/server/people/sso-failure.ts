import { oneLine } from "@/lib/text/plain";

const PROVIDER_TIMEOUT_SECONDS = 10;

const withoutQuery = (url: string) => url.replace(/[?#].*/, "");

/** Its message is written for the person who is signing in. */
class ProviderAway extends Error {
  override readonly name = "ProviderAway";
}

/** `fetch` for every request to the SSO provider. The timeout also covers a reply that starts and never ends. */
export const fetchFromProvider: typeof fetch = async (input, init) => {
  const address = withoutQuery(input instanceof Request ? input.url : String(input));
  const signal = AbortSignal.timeout(PROVIDER_TIMEOUT_SECONDS * 1_000);
  try {
    const response = await fetch(input, { ...init, signal });
    await response.clone().arrayBuffer();
    return response;
  } catch (error) {
    const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    throw new ProviderAway(
      signal.aborted
        ? `The SSO provider did not answer within ${PROVIDER_TIMEOUT_SECONDS} seconds, at ${address}.`
        : `The SSO provider cannot be reached at ${address} (${code ?? message}).`,
    );
  }
};

/** The fields of the errors that oauth4webapi throws, which next-auth passes on, sometimes as `cause.err`. */
type OAuthError = Error & {
  code?: string;
  type?: string;
  error?: string;
  error_description?: string;
  cause?: {
    err?: OAuthError;
    expected?: unknown;
    attribute?: string;
    body?: Record<string, unknown>;
    claim?: string;
    claims?: Record<string, unknown>;
    now?: number;
    parameters?: URLSearchParams;
  };
  response?: Response;
};

const quoted = (value: unknown) => `“${oneLine(value)}”`;
const timeOf = (seconds: unknown) => new Date(Number(seconds) * 1_000).toUTCString();

/** An error that the provider sent back with the browser. */
export function describeProviderRefusal(error: string, description: string | null): string {
  const lead =
    error === "access_denied"
      ? "The sign-in was cancelled or refused at the SSO provider"
      : "The SSO provider refused the sign-in";
  return `${lead} (${oneLine([error, description].filter(Boolean).join(": "), 300)}).`;
}

/** Why a sign-in failed, with both values where two differ. It never repeats a token, a nonce or the client's secret. */
export function describeSsoFailure(thrown: Error, issuer: string | undefined): string {
  const error = (thrown as OAuthError).cause?.err ?? (thrown as OAuthError);
  const { cause, code } = error;
  if (error.name === "ProviderAway") return error.message;
  if (cause?.attribute === "issuer")
    return `HOLDPOINT_OIDC_ISSUER is ${quoted(issuer)}, but the provider calls itself ${quoted(cause.body?.issuer)}. They must be exactly the same.`;
  if (code === "OAUTH_JWT_CLAIM_COMPARISON_FAILED" && /^(iss|aud|azp)$/.test(cause?.claim ?? ""))
    return `The ID token's ${cause?.claim} is ${quoted(cause?.claims?.[cause.claim ?? ""])}, but Holdpoint expected ${quoted(cause?.expected)}.`;
  if (code === "OAUTH_JWT_TIMESTAMP_CHECK_FAILED")
    return `The ID token's ${cause?.claim} is ${timeOf(cause?.claims?.[cause.claim ?? ""])}, but this server's clock says ${timeOf(cause?.now)}.`;
  if (error.message.includes('unexpected "iss"'))
    return `The answer came from the issuer ${quoted(cause?.parameters?.get("iss"))}, but Holdpoint expected ${quoted(cause?.expected)}.`;
  const response = error.response ?? (cause instanceof Response ? cause : undefined);
  if (!response)
    return `SSO did not complete: ${oneLine(error.message.replace(/\.? Read more at .*/s, ""))}. Try again.`;

  const said = oneLine([error.error, error.error_description].filter(Boolean).join(": "), 300);
  const isDiscovery = response.url.includes("/.well-known/");
  const refusesClient =
    error.error === "invalid_client" || (response.status === 401 && !response.url.includes("userinfo"));
  const advice = isDiscovery
    ? " Check HOLDPOINT_OIDC_ISSUER."
    : refusesClient
      ? " Check HOLDPOINT_OIDC_CLIENT_ID and HOLDPOINT_OIDC_CLIENT_SECRET."
      : "";
  const answer = response.ok ? "with something other than JSON" : `HTTP ${response.status}${said && ` (${said})`}`;
  return `The SSO provider answered ${answer} at ${withoutQuery(response.url)}.${advice}`;
}
