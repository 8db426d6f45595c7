"use client";

import { TriangleAlert, Users } from "lucide-react";
import Link from "next/link";
import { PlainText } from "@/components/text/agent-text";
import { Notice } from "@/components/ui/status";
import { paths } from "@/lib/addresses/pages";
import { useHasRole, useProject } from "@/lib/client/viewer";
import type { CardApproval } from "@/lib/contract/teams";
import type { Card } from "@/lib/contract/timeline";
import { allOf, anyOf, describeQuorum } from "@/lib/wording/approvers";

type AwaitedQuorum = CardApproval["waiting_for"][number];
type Props = { card: Card; approval: CardApproval };

const MAX_NAMES = 4;

function withNames(quorum: AwaitedQuorum): string {
  const { people } = quorum;
  const more = people.length > MAX_NAMES ? [`${people.length - MAX_NAMES + 1} others`] : [];
  const names = [...people.slice(0, MAX_NAMES - more.length), ...more];
  return names.length > 0 ? `${describeQuorum(quorum)} (${names.join(", ")})` : describeQuorum(quorum);
}

function shortageOf({ teams, people, missing, unknown_teams }: AwaitedQuorum): string | undefined {
  if (people.length >= missing) return undefined;
  if (unknown_teams.length > 0) return `There is no team ${anyOf(unknown_teams)}.`;
  const where = teams.length > 0 ? anyOf(teams) : "this project";
  return `${people.length === 0 ? "Nobody is" : "Too few people are"} left in ${where} to approve this.`;
}

function yourPart({ card: { you }, approval }: Props, mayDecide: boolean): string {
  if (!mayDecide) return "You can view this review.";
  if (you.barred) return "This run acts for you, so you can refuse but not approve.";
  if (!approval.you_may_approve) return "You can refuse, but not approve.";
  if (approval.waiting_for.length === 0) return "No further approval is needed now. Allow it again to finish.";
  return approval.waits_for_you ? "You may approve." : "";
}

/** Whom a review waits for, where a rule or the policy names its approvers. */
export function Approvers({ card, approval }: Props) {
  const { votes } = card.review;
  const { waiting_for, raised_by_edit, lapsed_voters } = approval;
  const [project, isAdmin, mayDecide] = [useProject(), useHasRole("admin"), useHasRole("supervisor")];
  const voters = votes.map(({ decided_by }) => decided_by.name);
  const shortages = new Set(waiting_for.flatMap((quorum) => shortageOf(quorum) ?? []));
  const namesTeams = waiting_for.some(({ teams }) => teams.length > 0);
  const lead = raised_by_edit ? "With this edit, it waits for" : "Waits for";
  return (
    <div className="grid grid-cols-1 gap-2">
      <Notice role="status" tone="grey" icon={Users}>
        {waiting_for.length > 0 && (
          <span className="font-medium">{`${lead} ${allOf(waiting_for.map(withNames))}. `}</span>
        )}
        {voters.length > 0 && `${allOf(voters)} said yes${card.edits_json ? " to the edit" : ""}. `}
        {lapsed_voters.length > 0 && `${allOf(lapsed_voters)} can no longer approve, so that does not count. `}
        {yourPart({ card, approval }, mayDecide)}
        {votes.map(({ note, decided_at }) => note && <PlainText key={decided_at} text={note} className="text-soft" />)}
      </Notice>
      {shortages.size > 0 && (
        <Notice role="status" tone="amber" icon={TriangleAlert}>
          {[...shortages].join(" ")}{" "}
          {isAdmin ? (
            <Link
              href={paths.settings(project, namesTeams ? "teams" : "members")}
              prefetch={false}
              className="underline"
            >
              {namesTeams ? "Change the teams" : "Change the members"}
            </Link>
          ) : (
            `An admin must change ${namesTeams ? "the team or the rule" : "the members or the policy"}.`
          )}
        </Notice>
      )}
    </div>
  );
}
