// What the readers of all transcripts share: a prompt and the work that answers it become one step.
import type { ImportedAttempt, ImportedCall } from "@/lib/contract/imports";
import { interpretationOf, type Move } from "@/lib/rules/evidence/commitment";
import { head } from "@/lib/text/plain";
import type { History } from "./history";
import { stringOr } from "./transcript-lines";
import { TurnSightings } from "./transcript-sightings";

export type Turn = {
  id: string;
  prompt: string;
  /** What the person typed while the agent was at work. */
  additions: string[];
  startedAt?: string;
  plan?: string;
  /** The items of its to-do list, which stand in for a plan. */
  tasks: string[];
  moves: Move[];
  sightings: TurnSightings;
  lastWords?: string;
  lastActiveAt?: string;
  answered: boolean;
  tools: Set<string>;
};

export function newTurn(id: string, prompt: string, startedAt?: string): Turn {
  const work = { tools: new Set<string>(), tasks: [], moves: [], sightings: new TurnSightings() };
  return { id, prompt, additions: [], startedAt, answered: false, ...work };
}

/** Adds what the agent itself said. */
export function noteWords(turn: Turn, words: string, timestamp: string | undefined): void {
  Object.assign(turn, { answered: true, lastWords: words, lastActiveAt: timestamp ?? turn.lastActiveAt });
  turn.moves.push({ said: words });
  turn.sightings.say(words, { timestamp });
}

/** Adds a call that the agent itself made. */
export function noteCall(turn: Turn, { call_id, tool, args, cwd, timestamp }: ImportedCall): void {
  Object.assign(turn, { answered: true, lastActiveAt: timestamp ?? turn.lastActiveAt });
  turn.tools.add(tool);
  turn.moves.push({ tool, args, cwd });
  turn.sightings.call(call_id, undefined);
}

function toAttempt(turn: Turn, workspace: string | undefined): ImportedAttempt {
  const step_id = turn.id;
  const plan = turn.plan ?? stringOr(turn.tasks.map((subject) => `- ${subject}`).join("\n"));
  const interpretation = interpretationOf({ moves: turn.moves, plan, workspace });
  const instruction = [turn.prompt, ...turn.additions].join("\n\nAdded during the turn: ");
  const pre = { step_id, instruction, interpretation, timestamp: turn.startedAt };
  const report = { actual_output: turn.lastWords ?? "", met_commitment: null, tools_used: [...turn.tools] };
  return { step_id, pre, post: turn.answered ? { step_id, ...report, timestamp: turn.lastActiveAt } : undefined };
}

type Session = Pick<History, "runId" | "calls" | "warnings"> & {
  agent: string;
  workspace: string | undefined;
  turns: readonly Turn[];
  /** The ids of the sub-agents whose own lines were read. */
  recordedAgents?: ReadonlySet<string>;
};

export function historyOf({ agent, workspace, turns, recordedAgents = new Set(), ...rest }: Session): History {
  const details = { agent, goal: turns[0] && head(turns[0].prompt, 2_000), workspace };
  const attempts = turns.map((turn) => ({
    ...toAttempt(turn, workspace),
    sightings: turn.sightings.toSightings(recordedAgents),
  }));
  return { source: "transcript", details, attempts, ...rest };
}
