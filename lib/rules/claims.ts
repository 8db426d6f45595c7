import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { oneLine } from "@/lib/text/plain";

/** "realm_access.roles" is a path, unless a claim has exactly that name, as Auth0's addresses do. */
function claimAt(claims: JsonObject, path: string): unknown {
  return (
    claims[path] ??
    path.split(".").reduce<unknown>((value, key) => (isJsonObject(value) ? value[key] : undefined), claims)
  );
}

const strings = (value: unknown) => [value].flat().filter((item) => typeof item === "string");

const GOOGLE = /^(https:\/\/)?accounts\.google\.com$/;
const ENTRA = /^https:\/\/(login\.microsoftonline\.(com|us)|login\.partner\.microsoftonline\.cn|sts\.windows\.net)\//;

const says = (claim: unknown, value: boolean) => claim === value || claim === String(value);
const firstAddress = (...claims: unknown[]) => claims.flatMap(strings).find((text) => /.@[^@]+$/.test(text));

/** The domain that the provider vouches for, or in words why there is none. */
function domainOf(claims: JsonObject): { domain?: string; lacking: string } {
  const issuer = String(claims.iss);
  const of = (address?: string) => address?.slice(address.lastIndexOf("@") + 1);
  // Google says in `hd` which organisation an account belongs to; a personal account can have any address.
  if (GOOGLE.test(issuer)) return { domain: strings(claims.hd)[0], lacking: "it belongs to no Google Workspace" };
  // Entra ID's `email` may be absent, and can be set to anything unless `xms_edov` says that its domain is verified.
  if (ENTRA.test(issuer)) {
    const verified = says(claims.xms_edov, true) ? claims.email : undefined;
    const domain = of(firstAddress(verified, claims.upn, claims.preferred_username));
    return { domain, lacking: "the provider sent neither a verified address nor a sign-in name" };
  }
  // Many providers send no email_verified at all, which is not the same as false.
  if (says(claims.email_verified, false) || says(claims.xms_edov, false))
    return { lacking: "the provider marks its address as unverified" };
  return { domain: of(firstAddress(claims.email)), lacking: "the provider sent no e-mail address" };
}

function refusalOf(claims: JsonObject, allowedDomains: string[]): string | undefined {
  const { domain, lacking } = domainOf(claims);
  if (allowedDomains.length === 0 || allowedDomains.some((each) => each.toLowerCase() === domain?.toLowerCase()))
    return undefined;
  const found = domain ? `its domain is ${oneLine(domain, 100)}` : lacking;
  return `That account does not belong to a domain that may sign in here: ${found}, and this server allows ${oneLine(allowedDomains.join(", "), 300)}.`;
}

/** What a provider's claims say of a person. Nothing here identifies them: only issuer and subject do. */
export function readClaims(claims: JsonObject, settings: { groupsClaim: string; allowedDomains: string[] }) {
  const groups = claimAt(claims, settings.groupsClaim);
  // Without an `email`, the sign-in name still ties the person to an invitation or an `on_behalf_of` with that address.
  const email = oneLine(firstAddress(claims.email, claims.upn, claims.preferred_username), 320).toLowerCase() || null;
  return {
    refusal: refusalOf(claims, settings.allowedDomains),
    name: oneLine([claims.name, claims.preferred_username, email, claims.sub].flatMap(strings).find(Boolean), 100),
    email,
    groups: [...new Set([...strings(groups), ...strings(claims.roles)])],
    /** The provider left the groups out, because there are too many. */
    groupsLeftOut: groups === undefined && (claims._claim_names !== undefined || claims.hasgroups !== undefined),
  };
}
