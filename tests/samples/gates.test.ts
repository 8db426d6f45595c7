import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { newProject } from "../support/client";
import { gateRepo, until } from "../support/gate-files";
import { startServer } from "../support/server-process";

test("of the orchestrator's own files the unanswered one becomes a review, and a reason of no stays a string", async () => {
  const server = await startServer();
  onTestFinished(() => server.stop());
  const t = await newProject(server.url);
  const files = gateRepo(t);
  cpSync(join(process.env.SAMPLES_DIR, "gate-files"), files.repo, { recursive: true });
  files.watch();
  const review = await t.nextReview();
  expect(review.request).toMatchObject({
    stage: "execute",
    phase: 1,
    stage_output: expect.stringContaining("Zürich"),
    warnings: [expect.any(String), "no"],
  });
  await t.decide(review, "reject", { note: "no" });
  await until(() => files.response(review.request.request_id)).toEqual({ action: "reject", reason: "no" });
  expect([
    (await t.admin.get("/reviews")).items.length,
    (await files.unverified()).map(({ action }) => action),
  ]).toEqual([1, ["reject", "approve"]]);
});
