import { createHash } from "node:crypto";
import type { Handoff, Issue } from "@/lib/contract/handoffs";
import type { ChainLink } from "@/lib/contract/tickets";
import { sameJson } from "@/lib/text/json";

const DEFAULT_MAX_AGE_SECONDS = 24 * 3_600;
const CLOCK_SKEW_MS = 5 * 60_000;

/** Not of `updated_at`, which every comment changes. */
export const fingerprintOf = ({ html_url, title, body, state }: Issue) =>
  createHash("sha256").update([html_url, title, body, state].join("\0")).digest("hex");

const comparable = (handoff: Handoff) => ({
  ...handoff,
  task_url: handoff.task_url.toLowerCase(),
  recorded_at: Date.parse(handoff.recorded_at ?? ""),
});

export const sameHandoff = (a: Handoff, b: Handoff) => sameJson(comparable(a), comparable(b));

/** The handoffs as one line, oldest first; or, with no line, why they form none. Their order here changes nothing. */
export function lineUp(links: readonly ChainLink[], taskUrl: string): { chain: ChainLink[]; conflicts: string[] } {
  const conflicts = new Set<string>();
  const byId = new Map<string, ChainLink>();
  for (const link of links.toSorted((a, b) => a.url.length - b.url.length || (a.url < b.url ? -1 : 1))) {
    const { id, task_url } = link.handoff;
    const twin = byId.get(id);
    if (task_url.toLowerCase() !== taskUrl.toLowerCase())
      conflicts.add(`Handoff ${id} belongs to another task, ${task_url}.`);
    if (!twin) byId.set(id, link);
    else if (!sameHandoff(twin.handoff, link.handoff)) conflicts.add(`Two different handoffs have the id ${id}.`);
  }

  const childOf = new Map<string | undefined, ChainLink>();
  for (const [id, link] of byId) {
    const parent = link.handoff.predecessor_id;
    const sibling = childOf.get(parent)?.handoff.id;
    if (parent && !byId.has(parent)) conflicts.add(`Handoff ${id} follows ${parent}, which is missing.`);
    if (sibling) conflicts.add(`Handoffs ${sibling} and ${id} both ${parent ? `follow ${parent}` : "come first"}.`);
    else childOf.set(parent, link);
  }

  const chain: ChainLink[] = [];
  for (let link = childOf.get(undefined); link; link = childOf.get(link.handoff.id)) chain.push(link);
  if (conflicts.size === 0 && chain.length < byId.size) conflicts.add("Some handoffs follow one another in a circle.");
  return { chain: conflicts.size > 0 ? [] : chain, conflicts: [...conflicts] };
}

/** Why a handoff that was written at this time is out of date, if it is. */
export function ageFinding(recordedMs: number, now: Date, maxAge = DEFAULT_MAX_AGE_SECONDS): string | undefined {
  const age = now.getTime() - recordedMs;
  if (age < -CLOCK_SKEW_MS) return "The handoff is dated in the future.";
  if (age > maxAge * 1_000)
    return `The handoff is older than ${maxAge % 3_600 || !maxAge ? `${maxAge} s` : `${maxAge / 3_600} h`}.`;
  return undefined;
}

/** One finding for each way in which the latest handoff is out of date. */
export function staleness(
  tip: Handoff,
  issue: Issue,
  asked: { revision?: string; max_age_seconds?: number },
  now: Date,
): string[] {
  const { revision, max_age_seconds } = asked;
  const findings = [
    revision &&
      tip.revision &&
      tip.revision !== revision &&
      `The handoff is for revision ${tip.revision}, not ${revision}.`,
    tip.task_fingerprint !== fingerprintOf(issue) && "The ticket's title, text or state has changed since the handoff.",
    ageFinding(Date.parse(tip.recorded_at ?? ""), now, max_age_seconds),
  ];
  return findings.filter((finding): finding is string => Boolean(finding));
}
