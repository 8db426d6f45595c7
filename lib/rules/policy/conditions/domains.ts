import addresses from "email-addresses";

/** The parser's cost for one character, in units of `Effort`. */
export const EFFORT_PER_ADDRESS_CHARACTER = 500;

/** In lower case and Punycode, so that two spellings of one domain are equal. */
export function plainDomain(domain: string): string | undefined {
  const isName = /^[\p{L}\p{M}\p{N}_.-]+$/u.test(domain) && URL.canParse(`https://${domain}`);
  return isName ? new URL(`https://${domain}`).hostname.replace(/\.$/, "") : undefined;
}

function hostOfUrl(text: string): string | undefined {
  // Browsers and other clients disagree about the host of an address with these in it.
  const isAmbiguous = /[\s\\]|^[^/]*\/\/[^/]*@[^/]*@|[,;][a-z]+:\/\//i.test(text);
  return isAmbiguous || !URL.canParse(text) ? undefined : plainDomain(new URL(text).hostname);
}

function domainsOfMail(text: string): (string | undefined)[] | undefined {
  // A line break could start another header. Nested comments take the parser exponential time.
  if (/\p{Cc}|\([^)]*[(\\]/u.test(text)) return undefined;
  const parse = (addressListSeparator: string) =>
    addresses.parseAddressList({ input: text, rfc6532: true, addressListSeparator });
  return (parse(",") ?? parse(";"))
    ?.flatMap((entry) => (entry.type === "group" ? entry.addresses : entry))
    .map(({ local, domain }) =>
      // Some mail servers relay "ann%other.example@example.com" to the domain in its first half.
      /[@%!]/.test(local) ? undefined : plainDomain(domain),
    );
}

/** The domains of a URL, or of one or more e-mail addresses. Nothing, if any of them is in doubt. */
export function domainsIn(text: string): string[] | undefined {
  const domains = /^[a-z][a-z\d+.-]*:\/\//i.test(text) ? [hostOfUrl(text)] : domainsOfMail(text.trim());
  return domains?.length && domains.every((domain) => domain !== undefined) ? domains : undefined;
}

export const isInDomain = (name: string, domain: string): boolean => name === domain || name.endsWith(`.${domain}`);
