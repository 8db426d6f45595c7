import { expect, test } from "vitest";
import manifest from "@/package.json";
import lock from "@/package-lock.json";

// An install from a tarball or a git URL ignores the lock file, so a range would give it a version that no test has run.
test.each(Object.entries(manifest.dependencies))("%s is pinned to the version that the tests run", (name, version) => {
  expect(version).toBe(lock.packages[`node_modules/${name}`].version);
});
