import { type ChildProcess, execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Two looks and their requests must fit in the time that the hook has for a prompt. */
const LOOK_MS = 5_000;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

export type GitOptions = {
  env: NodeJS.ProcessEnv;
  input?: string;
  /** Some commands say "there is none" by exiting with 1. */
  mayFindNothing?: boolean;
};

/** One bounded look at the agent's files: a deadline, a scratch folder, and the git processes that it has started. */
export class Look {
  readonly scratch = mkdtempSync(join(tmpdir(), "holdpoint-look-"));
  readonly #deadline: number;
  readonly #running = new Set<ChildProcess>();

  constructor(readonly limitMs: number) {
    this.#deadline = Date.now() + limitMs;
  }

  /** It throws once the time is up. */
  timeLeft(): number {
    const left = this.#deadline - Date.now();
    if (left <= 0) throw this.#tooSlow();
    return left;
  }

  #tooSlow = () => new Error(`It took more than ${this.limitMs / 1_000} s.`);

  git(args: string[], { env, input, mayFindNothing }: GitOptions): Promise<string> {
    return new Promise((resolve, reject) => {
      // Windows looks for a program in the current folder first, so that must not be one of the agent's.
      const where = { cwd: this.scratch, env: { ...env, LC_ALL: "C" }, windowsHide: true };
      const limits = { timeout: this.timeLeft(), killSignal: "SIGKILL" as const, maxBuffer: MAX_OUTPUT_BYTES };
      const child = execFile("git", args, { ...where, ...limits }, (error, stdout, stderr) => {
        this.#running.delete(child);
        if (!error || (mayFindNothing && error.code === 1)) resolve(stdout);
        else if (error.code === "ENOENT") reject(new Error("Git is not installed."));
        else if (error.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") reject(new Error("There is too much to list."));
        else if (error.killed) reject(this.#tooSlow());
        else reject(new Error(`Git said: ${/^(?:fatal|error): (.*)/m.exec(stderr)?.[1] ?? (stderr || "nothing")}`));
      });
      this.#running.add(child);
      child.stdin?.on("error", () => {}).end(input);
    });
  }

  readonly end = (): void => {
    for (const child of this.#running) child.kill("SIGKILL");
    rmSync(this.scratch, { recursive: true, force: true, maxRetries: 2 });
  };
}

export async function withLook<Result>(work: (look: Look) => Promise<Result>, limitMs = LOOK_MS): Promise<Result> {
  const look = new Look(limitMs);
  // The hook exits as soon as it has its answer, which can be in the middle of a look.
  process.on("exit", look.end);
  try {
    return await work(look);
  } finally {
    process.off("exit", look.end);
    look.end();
  }
}

/** The items of a list that git printed with `-z`. */
export const itemsOf = (output: string): string[] => output.split("\0").slice(0, -1);

export const linesOf = (output: string): string[] => output.split("\n").filter(Boolean);
