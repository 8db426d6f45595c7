import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ensureTemplate } from "./embedded-template";
import { dropTestDatabases } from "./storage";

export default async function setup() {
  // Made here, so that it counts against no test's time limit.
  if (!process.env.TEST_DATABASE_URL) await ensureTemplate({ migrated: true });
  process.env.TEST_ROOT = mkdtempSync(join(tmpdir(), "holdpoint-test-"));
  const root = process.env.TEST_ROOT;
  return async () => {
    await dropTestDatabases(root);
    rmSync(root, { recursive: true, force: true });
  };
}
