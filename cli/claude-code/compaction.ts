import { git } from "@/cli/git";
import { contextOfFolder } from "@/cli/snapshot/context-name";
import { Context } from "@/sdk/context";
import { hasCode } from "@/sdk/errors";
import { fit, type Handler, type Session, specific } from "./events";

const contextOf = ({ transport, workspace, event }: Session) =>
  new Context(transport, contextOfFolder(workspace ?? event.cwd ?? process.cwd()));

export const beforeCompaction: Handler = async (session) => {
  const revision = git("-C", session.workspace ?? ".", "rev-parse", "--verify", "HEAD");
  await contextOf(session).save({ run_id: session.run.id, keep_tasks: true, notes: "Before compaction", revision });
  return undefined;
};

/** By its run, since another session in the same folder may have saved since. */
export const afterCompaction: Handler = (session) =>
  contextOf(session)
    .summary("compact", { run: session.run.id })
    .then(
      ({ text }) =>
        specific("SessionStart", {
          additionalContext: fit(`Your working state, as saved before compaction:\n${text}`),
        }),
      (error) => (hasCode(error, "not_found") ? undefined : Promise.reject(error)),
    );
