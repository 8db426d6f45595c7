import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { parse } from "yaml";
import { holdpoint } from "./server-process";
import { tempFolder } from "./storage";

export const until = (read) => expect.poll(read, { timeout: 20_000 });

/** A repository, and the bridge over it. */
export function gateRepo(t) {
  const repo = tempFolder();
  const folder = join(repo, "knowledge/checkpoints");
  mkdirSync(folder, { recursive: true });
  return {
    repo,
    folder,
    write: (name, text) => writeFileSync(join(folder, `${name}.yaml`), text),
    response(name) {
      const file = join(folder, `${name}_response.yaml`);
      return existsSync(file) ? parse(readFileSync(file, "utf8"), { version: "1.1" }) : undefined;
    },
    watch() {
      const running = holdpoint(["gate", "watch", repo, "--run", "run"], {
        env: { HOLDPOINT_URL: t.url, HOLDPOINT_KEY: t.key },
      });
      onTestFinished(() => void running.child.kill());
      return running;
    },
    unverified: async () =>
      (await t.admin.get("/runs/run/outline")).moments.flatMap(({ type, data }) =>
        type === "gate.answered_elsewhere" ? [data] : [],
      ),
  };
}
