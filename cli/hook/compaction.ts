import { git } from "@/cli/git";
import { contextOfFolder } from "@/cli/snapshot/context-name";
import { Context } from "@/sdk/context";
import { hasCode } from "@/sdk/errors";
import { type Answer, PASS } from "./events";
import type { Handler, Session } from "./session";

const contextOf = ({ transport, workspace, origin }: Session) =>
  new Context(transport, contextOfFolder(workspace ?? origin.cwd ?? process.cwd()));

export const beforeCompaction: Handler<"compaction"> = async (session) => {
  const revision = git("-C", session.workspace ?? ".", "rev-parse", "--verify", "HEAD");
  await contextOf(session).save({ run_id: session.run.id, keep_tasks: true, notes: "Before compaction", revision });
  return PASS;
};

/** The snapshot is found by its run, because another session in the same folder may have saved a later one. */
export const afterCompaction = (session: Session): Promise<Answer> =>
  contextOf(session)
    .summary("compact", { run: session.run.id })
    .then(
      ({ text }) => ({ kind: "tell", agent: `Your working state, as saved before compaction:\n${text}` }),
      (error) => (hasCode(error, "not_found") ? PASS : Promise.reject(error)),
    );
