import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { tidyTaskUrl } from "@/lib/addresses/task-url";
import { readGateRequest, writeGateRequest, writeGateResponse } from "@/lib/formats/gate-files";
import { readHistory, recordOf } from "@/lib/tickets/resume";
import { comment } from "../support/tickets";

const issue = {
  id: 1,
  number: 1,
  html_url: "https://github.com/acme/shop/issues/1",
  title: "T",
  body: "",
  state: "open",
};
const NOW = new Date("2026-01-01T00:00:00Z");

test("the order of comments never changes the result", () => {
  const id = fc.constantFrom("a", "b", "c", "d");
  const stray = fc.record({
    id,
    predecessor_id: fc.option(id, { nil: undefined }),
    owner: fc.constantFrom("x", "x", "y", ""),
    association: fc.constantFrom("OWNER", "NONE"),
  });
  const line = [{ id: "a" }, { id: "b", predecessor_id: "a" }, { id: "c", predecessor_id: "b" }].map((each) => ({
    ...each,
    owner: "x",
    association: "OWNER",
  }));
  const comments = fc.tuple(fc.nat(3), fc.array(stray, { maxLength: 3 })).map(([length, strays]) =>
    [...line.slice(0, length), ...strays].map(({ association, ...more }, index) => ({
      url: `#${index}`,
      author: "u",
      association,
      body: comment({ issue }, { ...more, recorded_at: NOW.toISOString() }),
    })),
  );
  const seen = new Set();
  const judge = (all) => recordOf(readHistory(issue, all, ["OWNER"]), {}, NOW);
  fc.assert(
    fc.property(
      comments.chain((all) => fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length }))),
      ([all, shuffled]) => {
        seen.add(judge(all).condition);
        expect(judge(shuffled)).toEqual(judge(all));
      },
    ),
    { numRuns: 300 },
  );
  expect(seen.size).toBe(4);
});

test.each([
  " <http://www.github.com/acme/shop/issues/1/> ",
  "github.com/acme/shop/issues/1?a=b#issuecomment-2",
  "acme/shop#1",
])("%j is tidied", (pasted) => {
  expect(tidyTaskUrl(pasted)).toBe(issue.html_url);
});

test("any reason is read back unchanged as YAML 1.1, from a file of ASCII", () => {
  const tricky = fc.constantFrom("no", "on", "1:30", "0o7", "~", "2026-01-01", "a: b\n- c", "=", "\u0085\u2028");
  fc.assert(
    fc.property(fc.oneof(tricky, fc.string({ unit: "binary" })), (reason) => {
      const response = { action: "edit", reason, edits: { stage_output: reason } };
      expect(writeGateResponse(response)).toMatch(/^[\n -~]*$/);
      expect(parse(writeGateResponse(response), { version: "1.1" })).toEqual(response);
    }),
  );
});

test("a request that is cut off before its actions, or its phase, is not read", () => {
  const gate = {
    stage: "execute",
    phase: 2,
    stage_output: "Done",
    facts: { no: "no" },
    warnings: ["no"],
    actions: ["approve"],
  };
  const { text } = writeGateRequest(gate, NOW);
  expect(readGateRequest(text, gate)).toEqual(gate);
  for (let length = 0; length < text.indexOf("phase:"); length++)
    expect(() => readGateRequest(text.slice(0, length), gate)).toThrow();
});
