import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { dropTestDatabases } from "./storage";

export default function setup() {
  process.env.TEST_ROOT = mkdtempSync(join(tmpdir(), "holdpoint-test-"));
  const root = process.env.TEST_ROOT;
  return async () => {
    await dropTestDatabases(root);
    rmSync(root, { recursive: true, force: true });
  };
}
