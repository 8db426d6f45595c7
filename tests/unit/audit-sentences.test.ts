import { expect, test } from "vitest";
import { describeEvent } from "@/components/audit/describe-event";

test.each([
  [{ action: "edit" }, "Decided: edited and approved"],
  [{ action: "continue_task", whole_run: true }, "Decided: approved for the run"],
  [{ action: "continue", via: "slack" }, "Decided: approved, in Slack"],
])("a decision is told as it was made (%o)", (data, sentence) =>
  expect(describeEvent({ type: "review.decided", data })).toBe(sentence),
);
