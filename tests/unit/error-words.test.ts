import { expect, test } from "vitest";
import { z } from "zod";
import { errorInWords, isWithin } from "@/components/ui/error-words";
import { parseInput } from "@/lib/contract/problem";

test.each([
  [z.string(), undefined, "This field is required."],
  [z.string(), 7, "This must be text."],
  [z.string().min(1), "", "This cannot be empty."],
  [z.string().max(2), "abc", "This must have at most 2 characters."],
  [z.array(z.string()).min(2), ["a"], "This must have at least 2 items."],
  [z.int(), 1.5, "This must be a whole number."],
  [z.number().positive(), 0, "This must be more than 0."],
  [z.enum(["allow", "deny"]), "ask", 'This must be one of "allow", "deny".'],
  [z.email(), "nobody", "This must be an e-mail address."],
  [z.union([z.string(), z.number()]), undefined, "This field is required."],
  [z.string().min(1, "Give it a name."), "", "Give it a name."],
])("refused input is explained in a sentence, case %#", (schema, goal, message) => {
  expect(() => parseInput(z.object({ goal: schema }), { goal })).toThrow(
    expect.objectContaining({
      body: expect.objectContaining({ detail: `goal: ${message}`, errors: [{ path: "goal", message }] }),
    }),
  );
});

test.each([
  ["rules.8.command", "", "Rule 9, command: No."],
  ["dependencies.0.issue_url", "", "Dependency 1, issue url: No."],
  ["rules.8.command", "rules.8", "Command: No."],
  ["scope.2", "scope", "Item 3: No."],
  ["goal", "goal", "No."],
  ["request_id", "", "No."],
  ["", "", "No."],
])("the path %j beside the field %j reads %j", (path, field, words) => {
  expect(errorInWords({ path, message: "No." }, field)).toBe(words);
});

test("a field takes only its own errors", () => {
  expect(["rules.1", "rules.1.tool", "rules.10"].map((path) => isWithin(path, "rules.1"))).toEqual([true, true, false]);
});
