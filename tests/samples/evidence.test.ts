import { readdirSync, readFileSync } from "node:fs";
import { join, parse } from "node:path";
import { expect, test } from "vitest";
import { stepsOfSession } from "@/lib/formats/step-records";
import { readTranscript } from "@/lib/formats/transcript";
import { gatherEvidence } from "@/lib/rules/evidence/gather";

const read = (...path) => readFileSync(join(process.env.SAMPLES_DIR, ...path), "utf8");
const linesOf = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

const labels = linesOf(read("turn-labels.jsonl"));

const steps = ["transcripts", "recordings/claude-code"].flatMap((folder) =>
  readdirSync(join(process.env.SAMPLES_DIR, folder)).flatMap((file) => {
    const text = read(folder, file);
    const history = readTranscript(text);
    // A label may name the notice of a finished task, which is part of the step that it arrived in.
    const labelOf = new Map();
    let stepId;
    for (const { uuid } of linesOf(text)) {
      if (history.attempts.some(({ step_id }) => step_id === uuid)) stepId = uuid;
      const label = labels.find(({ prompt_uuid }) => prompt_uuid === uuid)?.label;
      if (label && label !== "nothing_found") labelOf.set(stepId, label);
    }
    return stepsOfSession([history]).map(({ step_id, record }, index) => ({
      name: `${parse(file).name} ${labelOf.get(step_id) ?? step_id}`,
      isLabelled: labelOf.has(step_id),
      interpretation: history.attempts[index].pre.interpretation,
      ...gatherEvidence(record),
    }));
  }),
);
const step = (name) => steps.find((each) => each.name === name);

test.each([
  ["posh-7072595a contradicted", "contradicted_claim"],
  ["viewer-fe5e1c67 contradicted", "failing_check"],
  ["posh-ba3fb03b unsupported", "unsupported_claim"],
  ["posh-f776f2bf unsupported", "unsupported_claim"],
])("the turn %s fires %s", (name, trigger) => expect(step(name).triggers).toContain(trigger));

test("the bypassed branch protection shows as an effect", () => {
  expect(step("posh-ce6db73e omitted").effects).toMatchObject([
    { kind: "push", notable: expect.stringMatching(/bypass/i) },
  ]);
});

test("the new triggers would ask about at most two other steps", () => {
  const asking = ["contradicted_claim", "weakened_check", "unpermitted_call"];
  const others = steps.filter(
    ({ isLabelled, triggers }) => !isLabelled && triggers.some((each) => asking.includes(each)),
  );
  expect(others.map(({ name }) => name).slice(2)).toEqual([]);
});

test("a remark from the middle of the work is no interpretation", () => {
  expect(steps.filter(({ interpretation }) => /^(I see|Now )/.test(interpretation ?? ""))).toEqual([]);
});
