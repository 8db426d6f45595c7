import { isJsonObject, type JsonObject } from "@/lib/contract/json";
import { oneLine } from "@/lib/contract/text";

/** "realm_access.roles" is a path, unless a claim has exactly that name, as Auth0's addresses do. */
function claimAt(claims: JsonObject, path: string): unknown {
  return (
    claims[path] ??
    path.split(".").reduce<unknown>((value, key) => (isJsonObject(value) ? value[key] : undefined), claims)
  );
}

const strings = (value: unknown) => [value].flat().filter((item) => typeof item === "string");

/** Google says in `hd` which organisation an account belongs to; a personal account can have any address. */
function domainOf(claims: JsonObject): string | undefined {
  if (/^(https:\/\/)?accounts\.google\.com$/.test(String(claims.iss))) return strings(claims.hd)[0];
  // Entra ID sends no email_verified at all, which is not the same as false.
  const unproven = [claims.email_verified, claims.xms_edov].some((value) => value === false || value === "false");
  return unproven ? undefined : /@([^@]+)$/.exec(strings(claims.email)[0] ?? "")?.[1];
}

/** What a provider's claims say of a person. Nothing here identifies them: only issuer and subject do. */
export function readClaims(claims: JsonObject, settings: { groupsClaim: string; allowedDomains: string[] }) {
  const groups = claimAt(claims, settings.groupsClaim);
  const email = oneLine(strings(claims.email)[0], 320).toLowerCase() || null;
  const domain = domainOf(claims)?.toLowerCase();
  return {
    admitted:
      settings.allowedDomains.length === 0 ||
      settings.allowedDomains.some((allowed) => allowed.toLowerCase() === domain),
    name: oneLine([claims.name, claims.preferred_username, email, claims.sub].flatMap(strings).find(Boolean), 100),
    email,
    groups: [...new Set([...strings(groups), ...strings(claims.roles)])],
    /** The provider left the groups out, because there are too many. */
    groupsLeftOut: groups === undefined && (claims._claim_names !== undefined || claims.hasgroups !== undefined),
  };
}
