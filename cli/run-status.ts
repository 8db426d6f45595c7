import type { LoggedCall } from "@/lib/contract/calls";
import type { Page } from "@/lib/contract/fields";
import type { Review } from "@/lib/contract/reviews";
import type { Run } from "@/lib/contract/runs";
import type { Step } from "@/lib/contract/steps";
import { stringifyExact } from "@/lib/text/json";
import { oneLine } from "@/lib/text/plain";
import { segment } from "@/sdk/transport";
import { type Api, type ClientOptions, connectAsAnyone } from "./connection";
import { print, printJson } from "./output";

type Problem = {
  kind: "not_completed" | "pending" | "expired" | "refused" | "denied";
  text: string;
  review_id?: string;
  call_id?: string;
  url: string;
};

async function* itemsOf<Item>(api: Api, path: string): AsyncGenerator<Item> {
  for (let cursor: string | null = ""; cursor !== null; ) {
    const page: Page<Item> = await api("GET", `${path}cursor=${encodeURIComponent(cursor)}`);
    yield* page.items;
    cursor = page.next_cursor;
  }
}

const operationOf = (tool: unknown, args: unknown) => stringifyExact([tool, Object(args).command ?? args ?? null]);

/** Equal for two reviews that ask the same thing, so that the later one's answer is the one that counts. */
function subjectOf({ id, kind, request }: Review): string {
  if (request.next_tool) return operationOf(request.next_tool, request.args);
  if (kind === "gate") return stringifyExact([kind, request.stage ?? id, request.phase ?? null]);
  return stringifyExact([kind, request.step_id ?? request.request_id ?? id]);
}

/** The last proposal of each operation. */
async function readCalls(api: Api, run: Run) {
  const latest = new Map<string, Pick<LoggedCall, "route" | "call_id"> & { summary: string }>();
  for await (const { tool, args, route, call_id } of itemsOf<LoggedCall>(api, `/runs/${segment(run.id)}/call-log?`))
    if (route)
      latest.set(operationOf(tool, args), { route, call_id, summary: oneLine(Object(args).command ?? tool, 120) });
  return latest;
}

async function wasRedone(api: Api, run: Run, { request }: Review): Promise<boolean> {
  if (typeof request.step_id !== "string") return false;
  const latest = await api<Step>("GET", `/runs/${segment(run.id)}/steps/${segment(request.step_id)}`);
  return latest.attempt > Number(request.attempt) && latest.outcome === "proceed" && latest.post !== null;
}

function describe(review: Review): Problem {
  const { status, decision, taken_back_at, title, id, url } = review;
  const kind = status === "pending" || status === "expired" ? status : "refused";
  const refusal = taken_back_at ? "The approval was taken back" : `Refused by ${decision?.decided_by.name}`;
  const what = { pending: "Still waiting for an answer", expired: "Nobody answered in time", refused: refusal }[kind];
  return { kind, text: `${what}: ${oneLine(title, 120)}`, review_id: id, url };
}

async function problemsOf(api: Api, run: Run): Promise<Problem[]> {
  const problems: Problem[] = [];
  const calls = await readCalls(api, run);
  const reviews: Review[] = [];
  for await (const review of itemsOf<Review>(api, `/reviews?run=${segment(run.id)}&`)) reviews.push(review);
  const replaced = new Set(reviews.flatMap(({ renewed_from, follows }) => [renewed_from, follows]));
  const answered = reviews.filter(
    ({ id, status, decision }) => status !== "withdrawn" && decision?.action !== "clarify" && !replaced.has(id),
  );
  answered.sort((a, b) => a.created_at.localeCompare(b.created_at));
  for (const [subject, review] of new Map(answered.map((review) => [subjectOf(review), review]))) {
    const wentAhead = review.outcome === "proceed" || calls.get(subject)?.route === "allow";
    if (!wentAhead && !(await wasRedone(api, run, review))) problems.push(describe(review));
  }
  for (const { route, call_id, summary } of calls.values())
    if (route === "deny" || route === "stop")
      problems.push({ kind: "denied", text: `Denied without a review: ${summary}`, call_id, url: run.url });
  return problems;
}

export async function runStatus(id: string, options: ClientOptions): Promise<void> {
  const api = connectAsAnyone(options);
  const run = await api<Run>("GET", `/runs/${segment(id)}`);
  const { status, url } = run;
  const text = status === "running" ? "The run has not ended." : `The run ended as ${status}.`;
  const unfinished: Problem[] = status === "completed" ? [] : [{ kind: "not_completed", text, url }];
  const problems = [...unfinished, ...(await problemsOf(api, run))];
  if (options.json) printJson({ ok: problems.length === 0, run_id: run.id, status, url, problems });
  else if (problems.length === 0) print("The run completed, and nothing that it needed expired or was refused.");
  else for (const problem of problems) print(`${problem.text}\n  ${problem.url}`);
  if (problems.length > 0) process.exitCode = 3;
}
