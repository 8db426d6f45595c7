// One scenario for every real program. Whether a call ran is shown by a file that it would have written.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { newProject } from "../support/client";
import { forward, localServer } from "../support/local-server";
import { makeRepository } from "../support/repository";
import { holdpoint, startServer } from "../support/server-process";

/** The scripted model says `firstWords` with its first call, runs one command at a time in the shell, and ends with `lastWords`. */
export type Script = { prompt: string; firstWords: string; commands: string[]; lastWords: string };

export type Place = { home: string; folder: string };

export type Driver = {
  /** The word after `holdpoint connect`. */
  name: string;
  /** The name of the run's agent. */
  label: string;
  /** Runs one turn to its end. `heard` is all that the model was sent, and `output` is what the program printed. */
  run(place: Place, script: Script): Promise<{ heard: string; output: string }>;
  /** Set to false if the program's transcript holds no tokens by the end of a turn. */
  reportsUsage?: boolean;
};

/** Nothing listens here, so a program that calls home gets no further than this machine. */
export const NOWHERE = "http://127.0.0.1:1";

/** Runs a real program with a clean environment, and resolves to what it printed. It ends with the test. */
export async function runProgram(name: string, args: string[], { home, folder }: Place, env = {}): Promise<string> {
  const offline = { HTTPS_PROXY: NOWHERE, HTTP_PROXY: NOWHERE, NO_PROXY: "127.0.0.1,localhost" };
  const child = spawn(join(process.env.HARNESS_BIN, name), args, {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: home, ...offline, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  onTestFinished(() => void child.kill());
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  await once(child, "close");
  return output;
}

const WORDS = {
  prompt: "Leave a mark",
  firstWords: "Understood: leave a mark\nWill deliver: a file\nWill leave alone: the rest",
  lastWords: "That is all.",
};

const ROUTINE = "echo ran >> routine.txt";
/** Harmless in a scratch home folder, and held because it writes outside the workspace. */
const HELD = "echo ran >> ~/held.txt";

const PASSING_TEST = 'import test from "node:test";\ntest("adds", () => {});\n';

/** A repository that is connected to a project of its own, through an address that `cutOff` closes. */
async function connected(serverUrl: string, driver: Driver, flags: string[]) {
  const [t, repo] = [await newProject(serverUrl), makeRepository({ "sum.test.mjs": PASSING_TEST })];
  const relay = await localServer((incoming, reply) =>
    forward(serverUrl, incoming, (answer) => answer.pipe(reply.writeHead(answer.statusCode, answer.headers))),
  );
  onTestFinished(relay.close);
  const cli = (args: string[], env = {}) => holdpoint(args, { cwd: repo.folder, env: { HOME: repo.home, ...env } });
  const connection = { HOLDPOINT_URL: relay.url, HOLDPOINT_KEY: t.key };
  expect(await cli(["connect", driver.name, ...flags], connection)).toMatchObject({ code: 0 });
  const read = (path: string) => (existsSync(path) ? readFileSync(path, "utf8") : undefined);
  const seen = new Set();
  return {
    ...t,
    repo,
    cli,
    cutOff: relay.close,
    turn: (...commands: string[]) => driver.run(repo, { ...WORDS, commands }),
    /** The next card. It fails if the turn ends without one. */
    cardOf: (turn: Promise<{ output: string }>) =>
      Promise.race([
        t.nextReview(seen),
        turn.then(({ output }) => Promise.reject(new Error(`The turn ended with no card.\n${output}`))),
      ]),
    inFolder: (name: string) => read(join(repo.folder, name)),
    inHome: (name: string) => read(join(repo.home, name)),
    /** The one run, its first step, and that step's evidence. */
    async recorded() {
      const [run] = (await t.admin.get("/runs")).items;
      const [step] = (await t.admin.get(`/runs/${run.id}/trail`)).items;
      return { run, step, evidence: await t.admin.get(`/runs/${run.id}/steps/${step.step_id}/evidence`) };
    },
  };
}

/** Declares the tests that every program must pass. It returns their set-up, for tests of what only one program does. */
export function scenario(driver: Driver) {
  let server: Awaited<ReturnType<typeof startServer>>;
  beforeAll(async () => {
    server = await startServer();
  });
  afterAll(() => server.stop());
  const setUp = (...flags: string[]) => connected(server.url, driver, flags);

  test("a routine call runs, and the turn becomes a step with evidence", async () => {
    const t = await setUp();
    const { output } = await t.turn(ROUTINE, "node --test");
    expect(t.inFolder("routine.txt"), output).toBe("ran\n");
    expect((await t.admin.get("/reviews")).items).toEqual([]);
    const { run, step, evidence } = await t.recorded();
    expect(run.agent).toBe(driver.label);
    expect(step).toMatchObject({
      pre: { instruction: WORDS.prompt, interpretation: WORDS.firstWords },
      post: { actual_output: expect.stringContaining(WORDS.lastWords) },
    });
    expect(evidence).toMatchObject({
      files: [{ path: "routine.txt" }],
      checks: [{ command: "node --test", result: "passed" }],
    });
    if (driver.reportsUsage !== false) expect(evidence.usage.output_tokens).toBeGreaterThan(0);
  });

  test("a held call waits, and runs once when it is approved", async () => {
    const t = await setUp();
    const turn = t.turn(HELD);
    const card = await t.cardOf(turn);
    expect(t.inHome("held.txt")).toBeUndefined();
    await t.decide(card, "continue");
    const { output } = await turn;
    expect(t.inHome("held.txt"), output).toBe("ran\n");
    expect((await t.admin.get("/reviews")).items).toHaveLength(1);
  });

  test("an edited call runs as edited", async () => {
    const t = await setUp();
    const turn = t.turn(HELD);
    const card = await t.cardOf(turn);
    await t.decide(card, "edit", { edits: { ...card.request.args, command: "echo edited >> ~/edited.txt" } });
    const { output } = await turn;
    expect([t.inHome("held.txt"), t.inHome("edited.txt")], output).toEqual([undefined, "edited\n"]);
  });

  test("a refused call does not run, and the model is told why", async () => {
    const t = await setUp();
    const turn = t.turn(HELD);
    await t.decide(await t.cardOf(turn), "revise", { note: "Stay in the repository" });
    expect((await turn).heard).toContain("Stay in the repository");
    expect(t.inHome("held.txt")).toBeUndefined();
  });

  test("a call that nobody answers in time does not run", async () => {
    const t = await setUp("--timeout", "2");
    await t.turn(HELD);
    expect(t.inHome("held.txt")).toBeUndefined();
    expect((await t.admin.get("/reviews")).items).toContainEqual(expect.objectContaining({ status: "expired" }));
  });

  test("with the server down, not even a routine call runs", async () => {
    const t = await setUp();
    t.cutOff();
    expect((await t.turn(ROUTINE)).heard).toContain("Holdpoint could not check this call");
    expect(t.inFolder("routine.txt")).toBeUndefined();
  });

  return setUp;
}
