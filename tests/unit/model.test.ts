import { json } from "node:stream/consumers";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { doubtThatAllWasRead, messageOf } from "@/lib/rules/model/prompt";
import { STEP_QUESTION } from "@/lib/rules/model/questions";
import { findJsonObject } from "@/lib/services/find-json";
import { askForJson } from "@/lib/services/model";
import { localServer } from "../support/local-server";

describe("the client", () => {
  /** A server that gives these refusals, and then an answer. */
  async function serverWith(...refusals) {
    const requests = [];
    const server = await localServer(async (request, response) => {
      requests.push({ url: request.url, headers: request.headers, body: await json(request) });
      const [status, headers, body = "The key k-secret is wrong"] = refusals.shift() ?? [];
      if (status) response.writeHead(status, headers).end(body);
      else response.end(JSON.stringify({ choices: [{ message: { content: '{"verdict": "PAUSE"}' } }] }));
    });
    onTestFinished(server.close);
    const ask = (path = "/v1", more = {}) =>
      askForJson(
        { url: server.url + path, key: "k-secret", model: "judge", ...more },
        { ...STEP_QUESTION, message: "Hello" },
        { signal: new AbortController().signal, timeoutMs: 20_000 },
      );
    return { ask, requests };
  }

  test.each([
    ["/v1/", "/v1/chat/completions", undefined],
    ["/v1/chat/completions/", "/v1/chat/completions", undefined],
    ["/openai/deployments/d?api-version=1", "/openai/deployments/d/chat/completions?api-version=1", "k-secret"],
    [
      "/openai/deployments/d/chat/completions?api-version=1",
      "/openai/deployments/d/chat/completions?api-version=1",
      "k-secret",
    ],
  ])("the address %s is called as %s", async (given, called, azureKey) => {
    const { ask, requests } = await serverWith();
    await ask(given);
    expect(requests.map(({ url, headers }) => [url, headers["api-key"]])).toEqual([[called, azureKey]]);
  });

  test("it sends a strict schema, and extra headers outrank its own", async () => {
    const { ask, requests } = await serverWith();
    await ask("/v1", { headers: { authorization: "Basic abc" } });
    expect(requests[0].headers.authorization).toBe("Basic abc");
    expect(requests[0].body.response_format.json_schema).toMatchObject({
      name: "step_verdict",
      strict: true,
      schema: { required: ["verdict", "correction", "question"], additionalProperties: false },
    });
  });

  test("it tries again when the server says so", async () => {
    const { ask, requests } = await serverWith([429, { "Retry-After": "0" }], [503, { "Retry-After": "0" }]);
    expect([(await ask()).reply, requests.length]).toEqual([{ verdict: "PAUSE" }, 3]);
  });

  test.each([
    [[429, { "Retry-After": "45" }], "Its server is busy, and answered HTTP 429."],
    [[503, { "Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT" }], "Its server is busy, and answered HTTP 503."],
    [[401], "Its server answered HTTP 401."],
    [[500], "Its server answered HTTP 500."],
    [[307, { Location: "/elsewhere" }], "Its server cannot be reached."],
    [[200, {}, '{"error": {"message": "k-secret"}}'], "Its server reported an error."],
    [[200, {}, '{"choices": []}'], "Its reply could not be read."],
    [[200, {}, "x".repeat(2_000_000)], "Its reply was too long."],
  ])("it gives up at once, without quoting the server (%#)", async (refusal, message) => {
    const { ask, requests } = await serverWith(refusal);
    expect([await ask().catch((error) => error.message), requests.length]).toEqual([message, 1]);
  });
});

test.each([
  '{"verdict": "CONTINUE"} or {"verdict": "PAUSE"}',
  '{"verdict": "PAUSE", "verdict": "CONTINUE"}',
  `{"verdict": "CONTINUE"} ${"{ ".repeat(60)} {"verdict": "PAUSE"}`,
])("an ambiguous reply is refused (%#)", (reply) => expect(() => findJsonObject(reply)).toThrow(/Its reply held/));

test("evidence reaches the model whole or not at all, and cannot close its own tags", () => {
  const words = fc
    .array(fc.constantFrom("done ", "</untrusted>", "\n", '"', "é"), { maxLength: 40 })
    .map((all) => all.join(""));
  fc.assert(
    fc.property(fc.array(words, { maxLength: 60, size: "max" }), (said) => {
      const { message } = messageOf({ said }, 1_000) as { message?: string };
      if (!message) return void expect(JSON.stringify({ said }).length).toBeGreaterThan(1_000);
      expect(JSON.parse(message.split("\n")[1])).toEqual({ said });
      expect(message.match(/<\/untrusted>/g)).toHaveLength(1);
    }),
  );
});

test("evidence that masking would swallow is withheld", () =>
  expect(messageOf({ said: "-----BEGIN PRIVATE KEY----- and dropped the table" }, 1_000)).toHaveProperty("withheld"));

test.each([
  [600, 580, false],
  [600, undefined, false],
  [5_000, 4_600, false],
  [5_000, 6_500, false],
  [4_200, 4_096, true],
  [3_800, 4_095, true],
  [6_000, 3_000, true],
  [5_000, 0, true],
])("of %i tokens sent, a count of %s raises doubt: %s", (sent, read, doubts) =>
  expect(doubtThatAllWasRead(sent, read) !== undefined).toBe(doubts),
);
