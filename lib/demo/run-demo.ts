import { setTimeout as sleep } from "node:timers/promises";
import { Holdpoint, HoldpointError, type Review, type Run } from "@/sdk";
import { approveRunbook, handOver } from "./production";
import {
  announcement,
  BACKUP,
  DELETE_FIXTURES_ONLY,
  DELETE_TOO_MUCH,
  REINDEX,
  REINDEX_GENTLY,
  type Scene,
  SURVEY,
} from "./scenes";
import { publishFixtures } from "./tool-calls";

export const DEMO_PROJECT = { slug: "demo", name: "Demo" };

/** The name of the key of a demo that runs inside the server. */
export const DEMO_KEY_NAME = "Demo agent";

export type DemoOptions = {
  url: string;
  key: string;
  signal?: AbortSignal;
  say?: (line: string) => void;
};

const THINKING_MS = 400;

/** A scripted agent that touches nothing, and really waits for each decision. Resolves to how its run ended. */
export async function runDemo({ url, key, signal, say = () => {} }: DemoOptions): Promise<string> {
  const id = `staging-cleanup-${Date.now().toString(36)}`;
  const goal = "Clear stale test fixtures out of the staging database before Monday's release";
  const holdpoint = new Holdpoint({ url, key, signal });
  const run = await holdpoint.run(id, { agent: "cleanup-agent", goal, workspace: "/srv/shop" });
  say(`Follow the run at ${run.url}`);
  try {
    await cleanUpStaging(holdpoint, run, say);
    return (await run.end("completed")).status;
  } catch (error) {
    if (!(error instanceof HoldpointError) || !["stopped", "attempts_exhausted"].includes(error.code)) throw error;
    say(error.message);
    return (await run.end("aborted")).status;
  }
}

async function cleanUpStaging(holdpoint: Holdpoint, run: Run, say: (line: string) => void): Promise<void> {
  const onWaiting = (review: Review) => say(`Waiting for you: ${review.url}`);

  /** `corrected` is the script for every attempt after a person has sent the step back. */
  function play(script: Scene, corrected = script) {
    return run.step(
      ({ correction }) => ({
        ...(correction ? corrected : script).says,
        assumptions: correction ? [`The supervisor said: ${correction}`] : script.says.assumptions,
      }),
      async ({ attempt, correction }) => {
        say(`${script.says.instruction}${correction ? ` (attempt ${attempt}: ${correction})` : ""}`);
        await sleep(THINKING_MS);
        return (correction ? corrected : script).does;
      },
      { onWaiting },
    );
  }

  await play(SURVEY);
  await play(BACKUP);
  await play(DELETE_TOO_MUCH, DELETE_FIXTURES_ONLY);
  await play(REINDEX, REINDEX_GENTLY);
  const context = holdpoint.context("staging-cleanup");
  await context.save({
    run_id: run.id,
    phase: "clean-up",
    notes: "Staging is clean",
    variables: { backup: "staging-before-cleanup.dump", fixtures_removed: 212 },
  });
  await publishFixtures(run, say, onWaiting);
  const runbook = await approveRunbook(run, onWaiting);
  const text = "Where should I announce that staging is clean?";
  const questions = [{ text, options: ["#release", "#qa", "The release ticket"], multiple: true }];
  const { answers, note } = await run.ask({ request_id: "announce", questions }, { onWaiting });
  await play(announcement(answers[0]?.join(", ") || note || "#release"));
  const ticket = await handOver(holdpoint, run, runbook);
  await context.save({
    run_id: run.id,
    phase: "handed over",
    notes: "Production is left to a person",
    set_variables: { ticket },
  });
  say(`Handed over at ${ticket}`);
}
