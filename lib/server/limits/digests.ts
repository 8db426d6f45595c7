import { createHmac } from "node:crypto";
import type { Rule } from "@/lib/contract/policy";
import { countedBy } from "@/lib/rules/policy/limits";
import type { Services } from "@/lib/server/base/ctx";

/** Keyed, since a plain digest of an order's number or an address could be undone by guessing. */
export const keyedDigest = ({ secret }: Services, ...parts: unknown[]): string =>
  createHmac("sha256", secret)
    .update(JSON.stringify(["holdpoint limits", ...parts]))
    .digest("base64url");

export const ruleDigestOf = (ctx: Services, rule: Rule): string => keyedDigest(ctx, countedBy(rule));
