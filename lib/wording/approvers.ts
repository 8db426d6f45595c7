import type { Quorum } from "@/lib/contract/teams";

export const anyOf = (names: readonly string[]): string =>
  new Intl.ListFormat("en", { type: "disjunction" }).format(names);

export const allOf = (names: readonly string[]): string => new Intl.ListFormat("en").format(names);

/** For example "finance", "2 from finance or legal", or "1 more from finance". */
export function describeQuorum({ teams, approvals, missing }: Quorum): string {
  const count = missing < approvals ? `${missing} more` : String(missing);
  if (teams.length === 0) return `${count} ${missing === 1 ? "supervisor" : "supervisors"}`;
  return approvals === 1 ? anyOf(teams) : `${count} from ${anyOf(teams)}`;
}

/** Completes "Waits for …". */
export const describeQuorums = (quorums: readonly Quorum[]): string =>
  quorums.map(describeQuorum).join(quorums.some(({ teams }) => teams.length > 1) ? ", and for " : " and ");
