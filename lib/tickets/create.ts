import type { Issue } from "@/lib/contract/handoffs";
import { hasProblemCode, invalidField, isProblem, Problem } from "@/lib/contract/problem";
import { blocks, type Links, type TicketSpec } from "@/lib/contract/tickets";
import { writeTicketBody } from "@/lib/formats/ticket-body";
import { mayHaveWritten, type TicketSource } from "./source";

/** Checks the spec and reads every dependency. Nothing is created until the function that it returns is called. */
export async function prepareTicket(
  source: TicketSource,
  spec: TicketSpec,
  readDependency = source.readIssue,
): Promise<() => Promise<Links>> {
  const body = writeTicketBody(spec);
  const blockers: Issue[] = [];
  for (const [index, dependency] of spec.dependencies.entries()) {
    const issue = await readDependency(dependency.issue_url).catch((error) => {
      throw hasProblemCode(error, "not_found") ? invalidField(`dependencies.${index}.issue_url`, error.message) : error;
    });
    if (blocks(dependency)) blockers.push(issue);
  }

  return async () => {
    const issue = await source
      .createIssue({ repository: spec.repository, title: spec.title.trim(), body })
      .catch((error) => {
        throw mayHaveWritten(error)
          ? new Problem(
              "source_error",
              `${error.message} The issue may have been created all the same; look before you try again.`,
            )
          : error;
      });
    const links: Links = { issue, linked_dependencies: [], failed_dependencies: [] };
    for (const blocker of blockers) {
      try {
        await source.linkBlocker(issue, blocker);
        links.linked_dependencies.push(blocker.html_url);
      } catch (error) {
        if (!isProblem(error)) throw error;
        links.failed_dependencies.push({ issue_url: blocker.html_url, error: error.message });
      }
    }
    return links;
  };
}
