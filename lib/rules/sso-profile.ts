import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { oneLine } from "@/lib/text/plain";

/** "realm_access.roles" is a path, unless a claim has exactly that name, as Auth0's addresses do. */
function fieldAt(fields: JsonObject, path: string): unknown {
  return (
    fields[path] ??
    path.split(".").reduce<unknown>((value, key) => (isJsonObject(value) ? value[key] : undefined), fields)
  );
}

const strings = (value: unknown) => [value].flat().filter((item) => typeof item === "string");

const GOOGLE = /^(https:\/\/)?accounts\.google\.com$/;
const ENTRA = /^https:\/\/(login\.microsoftonline\.(com|us)|login\.partner\.microsoftonline\.cn|sts\.windows\.net)\//;

/** The `prompt` that lets someone choose another account. Google refuses `login`, and most others know no `select_account`. */
export const promptForAnotherAccount = (issuer: string): string =>
  GOOGLE.test(issuer) || ENTRA.test(issuer) ? "select_account" : "login";

const says = (field: unknown, value: boolean) => field === value || field === String(value);
const firstAddress = (...fields: unknown[]) => fields.flatMap(strings).find((text) => /.@[^@]+$/.test(text));

/** The domain that the provider vouches for, or in words why there is none. */
function domainOf(fields: JsonObject): { domain?: string; lacking: string } {
  const issuer = String(fields.iss);
  const of = (address?: string) => address?.slice(address.lastIndexOf("@") + 1);
  // Google says in `hd` which organisation an account belongs to; a personal account can have any address.
  if (GOOGLE.test(issuer)) return { domain: strings(fields.hd)[0], lacking: "it belongs to no Google Workspace" };
  // Entra ID's `email` may be absent, and can be set to anything unless `xms_edov` says that its domain is verified.
  if (ENTRA.test(issuer)) {
    const verified = says(fields.xms_edov, true) ? fields.email : undefined;
    const domain = of(firstAddress(verified, fields.upn, fields.preferred_username));
    return { domain, lacking: "the provider sent neither a verified address nor a sign-in name" };
  }
  // Many providers send no email_verified at all, which is not the same as false.
  if (says(fields.email_verified, false) || says(fields.xms_edov, false))
    return { lacking: "the provider marks its address as unverified" };
  return { domain: of(firstAddress(fields.email)), lacking: "the provider sent no e-mail address" };
}

function refusalOf(fields: JsonObject, allowedDomains: string[]): string | undefined {
  const { domain, lacking } = domainOf(fields);
  if (allowedDomains.length === 0 || allowedDomains.some((each) => each.toLowerCase() === domain?.toLowerCase()))
    return undefined;
  const found = domain ? `its domain is ${oneLine(domain, 100)}` : lacking;
  return `That account does not belong to a domain that may sign in here: ${found}, and this server allows ${oneLine(allowedDomains.join(", "), 300)}.`;
}

/** What a provider's fields say of a person. Nothing here identifies them: only issuer and subject do. */
export function readProfile(fields: JsonObject, settings: { groupsClaim: string; allowedDomains: string[] }) {
  const groups = fieldAt(fields, settings.groupsClaim);
  // Without an `email`, the sign-in name still ties the person to an invitation or an `on_behalf_of` with that address.
  const email = oneLine(firstAddress(fields.email, fields.upn, fields.preferred_username), 320).toLowerCase() || null;
  return {
    refusal: refusalOf(fields, settings.allowedDomains),
    name: oneLine([fields.name, fields.preferred_username, email, fields.sub].flatMap(strings).find(Boolean), 100),
    email,
    groups: [...new Set([...strings(groups), ...strings(fields.roles)])],
    /** The provider left the groups out, because there are too many. */
    groupsLeftOut: groups === undefined && (fields._claim_names !== undefined || fields.hasgroups !== undefined),
  };
}
