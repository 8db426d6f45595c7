// What the hook sees of a turn besides its calls. None of it may get in the way of supervision, so nothing here throws.

import { basename } from "node:path";
import { messageOf } from "@/cli/output";
import type { Capabilities, ModelUsage, Sightings } from "@/lib/contract/evidence";
import { oneLine } from "@/lib/text/plain";
import { segment } from "@/sdk/transport";
import type { Step } from "@/sdk/types";
import { withMadeUpIds } from "./call-ids";
import type { TurnRecord } from "./harness";
import type { Session } from "./session";
import { withoutLinks } from "./tree/file-content";
import { withLook } from "./tree/look";
import { Repository, withoutCredentials } from "./tree/repository";
import { asSentences } from "./tree/sentences";
import { captureTree, changesSince } from "./tree/turn-changes";
import { loadTurn, objectsFolderOf, prepareForTurn, saveTurn, type TurnState } from "./turn-state";
import { shareOfAttempt } from "./usage";

type Wanted = { diffs: boolean };

/** Nothing unless the server announces that it takes evidence. A released one would refuse it. */
export async function evidenceWanted({ transport }: Session): Promise<Wanted | undefined> {
  const reply = await transport.request<Partial<Capabilities>>("GET", "/capabilities").catch(() => undefined);
  return Array.isArray(reply?.features) && reply.features.includes("evidence")
    ? { diffs: reply.diffs === true }
    : undefined;
}

export const workspaceOf = ({ workspace, origin }: Session) => withoutLinks(workspace ?? origin.cwd ?? process.cwd());

async function reportRepository({ run, transport }: Session, repository: Repository): Promise<void> {
  const [settings, branch, known] = await Promise.all([repository.settings(), repository.branch(), run.info()]);
  const address =
    settings.get("remote.origin.url") ?? [...settings].find(([key]) => /^remote\..*\.url$/.test(key))?.[1];
  const body = {
    repository: oneLine(withoutCredentials(address?.[0] ?? "") || basename(repository.root), 500),
    branch: oneLine(branch ?? (await repository.commit("HEAD"))?.slice(0, 7), 500) || undefined,
  };
  // Describing a run that has ended would reopen it.
  if (known.status === "running" && (known.repository !== body.repository || known.branch !== body.branch))
    await transport.request("PUT", `/runs/${segment(run.id)}`, { body });
}

/** Each look also brings the run's repository and branch up to date. */
function lookAround<Result>(session: Session, workspace: string, work: (repository: Repository) => Promise<Result>) {
  return withLook(async (look) => {
    const repository = await Repository.around(workspace, look);
    const reported = reportRepository(session, repository).catch(() => {});
    return work(repository).finally(() => reported);
  });
}

/** Remembers the working tree, so that what was changed before the turn is not laid at its door. */
export async function noteStartOfTurn(session: Session, stepId: string): Promise<void> {
  if (!(await evidenceWanted(session))) return;
  const { sessionId } = session.origin;
  const [workspace, startedAt] = [workspaceOf(session), Date.now()];
  try {
    prepareForTurn(sessionId);
    const start = await lookAround(session, workspace, (repository) =>
      captureTree(repository, workspace, objectsFolderOf(sessionId)),
    ).then(
      (tree) => ({ tree }),
      (error) => ({ failure: messageOf(error) }),
    );
    saveTurn(sessionId, { stepId, startedAt, workspace, start, spent: {} });
  } catch {
    // The end of the turn finds no state, and says so.
  }
}

async function seeTree(session: Session, state: TurnState | undefined, { diffs }: Wanted): Promise<Partial<Sightings>> {
  const unseen = (why: string) => ({ missing: [`The working tree was not looked at. ${why}`] });
  if (!state) return unseen("The hook has no record of how it stood when the turn began.");
  const { start, workspace } = state;
  if ("failure" in start) return unseen(start.failure);
  const objectsFolder = objectsFolderOf(session.origin.sessionId);
  return lookAround(session, workspace, (repository) =>
    changesSince(repository, { ...start, objectsFolder }, { workspace, diffs }),
  ).then(
    ({ files, missing }) => ({ tree: { files }, missing }),
    (error) => unseen(messageOf(error)),
  );
}

/** Remembers the turn's totals, from which the next attempt will count. */
function usageOfAttempt({ origin }: Session, state: TurnState | undefined, attempt: number, totals: ModelUsage[]) {
  try {
    if (state) saveTurn(origin.sessionId, { ...state, spent: { ...state.spent, [attempt]: totals } });
  } catch {
    // Then the next attempt reports these tokens, and this one must not.
    return undefined;
  }
  return shareOfAttempt(state, attempt, totals);
}

type Occasion = { wanted: Wanted | undefined; caveat?: string; spent?: ModelUsage[] };

/** Sends the step's changed files, words and usage so far, and resolves to what the transcript says of its turn. */
export async function sendSightings(
  session: Session,
  step: Step,
  { wanted, caveat, spent }: Occasion,
): Promise<TurnRecord> {
  const { harness, origin, run, transport } = session;
  const state = loadTurn(origin.sessionId, step.step_id);
  const [seen, turn] = await Promise.all([
    wanted && seeTree(session, state, wanted),
    harness
      .loadTranscripts()
      .then(({ readTurn }) =>
        readTurn(origin.transcriptPath, { prompt: step.pre?.instruction ?? "", since: state?.startedAt }),
      ),
  ]);
  if (!seen) return turn;

  const { words, usage, missing = [] } = turn.sightings;
  const caveats = caveat && seen.tree?.files.length ? [caveat] : [];
  const send = (body: Partial<Sightings>) =>
    transport.request("PUT", `/runs/${segment(run.id)}/steps/${segment(step.step_id)}/sightings`, {
      body: { ...body, attempt: step.attempt, missing: asSentences(body.missing ?? []) },
    });
  await send({
    tree: seen.tree,
    words: words && withMadeUpIds(origin.sessionId, words),
    usage: spent ?? (usage && usageOfAttempt(session, state, step.attempt, usage)),
    missing: [...(seen.missing ?? []), ...caveats, ...missing],
  })
    .catch((error) =>
      send({ missing: [`The changed files and the agent's words could not be sent. ${messageOf(error)}`] }),
    )
    .catch(() => {});
  return turn;
}
