import { invalidField } from "@/lib/contract/problem";
import { blocks, DEPENDENCY_TEXT, type TicketSpec } from "@/lib/contract/tickets";

/** GitHub's limit. */
const MAX_BODY = 65_536;

const STACKING =
  "Where a dependency can be built on, you have a choice: start from its branch and base your pull request on it, or wait until it is merged.";

const lf = (text: string) => text.replace(/\r\n?/g, "\n").trim();

/** Further lines are indented, so that they stay inside their item. */
const item = (marker: string) => (text: string) => `${marker} ${lf(text).replace(/\n(?=.)/g, "\n  ")}`;

export function writeTicketBody({ goal, scope, acceptance, dependencies }: TicketSpec): string {
  const table = [
    "| Issue | Condition |",
    "| --- | --- |",
    ...dependencies.map(({ issue_url, condition }) => `| ${issue_url} | ${DEPENDENCY_TEXT[condition]} |`),
  ];
  const parts = [
    ["## Goal", lf(goal)],
    ["## Scope", scope.map(item("-")).join("\n")],
    ["## Acceptance", acceptance.map(item("- [ ]")).join("\n")],
    dependencies.length > 0 ? ["## Dependencies", table.join("\n")] : [],
    dependencies.every(blocks) ? [] : [STACKING],
  ];
  const body = `${parts.flat().join("\n\n")}\n`;
  if (body.length > MAX_BODY) throw invalidField("goal", `The ticket's text is over ${MAX_BODY} characters in all.`);
  return body;
}

export const TICKET_TEMPLATE = `schema_version: 1
# repository: owner/name    # Leave it out to keep the ticket in Holdpoint.
title: One line that names the work
goal: What is true when it is done, and why that matters.
scope:
  - What may be changed
acceptance:
  - Something that can be checked
# dependencies:
#   - issue_url: https://github.com/owner/name/issues/1
#     condition: COMPLETED    # or IMPLEMENTATION_MERGED, or STACKED_OR_MERGED
`;
