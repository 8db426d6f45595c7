import { Validator } from "@seriousme/openapi-schema-validator";
import { expect, test } from "vitest";
import { ROUTES } from "@/lib/api/routes";
import { setUp } from "../support/api-server";
import { commitment, httpClient } from "../support/client";

const PRE = "/runs/run/steps/pre";

test.each([
  ["text that is not JSON", "{oops", 400, /not JSON/],
  ["bytes that are not UTF-8", Buffer.from([0x22, 0xff, 0x22]), 400, /UTF-8/],
  ["a misspelt field", commitment("a", { hodl: true }), 422, /hodl: Unknown field/],
  ["a body that is no object", "[]", 422, /object/],
  ["a long id", commitment("a".repeat(257)), 422, /256/],
  ["a control character in an id", commitment("a\n"), 422, /control/],
  ["a timeout past a week", commitment("a", { timeout_seconds: 604_801 }), 422, /timeout_seconds/],
  ["190,000 bad items", commitment("a", { scope_in: Array(190_000).fill(1) }), 422, /^scope_in\.0: [^;]+$/],
  ["a million bad items", commitment("a", { scope_in: Array(1_000_000).fill(1) }), 413, /250,000 values/],
  ["deep nesting", `{"metadata":${"[".repeat(100_000)}`, 422, /128/],
  ["more than 8 MiB", commitment("a", { approach: "x".repeat(8 * 1024 * 1024) }), 413, /8 MiB/],
])("%s is refused with its cause", async (_, body, status, cause) => {
  const t = await setUp();
  const reply = await t.agent.send("POST", PRE, body);
  expect([reply.status, reply.headers.get("content-type")]).toEqual([status, "application/problem+json"]);
  expect(reply.body.detail).toMatch(cause);
  expect((await t.agent.get("/runs")).items).toEqual([]);
});

test("a report must say whether it met its commitment, if only with null", async () => {
  const t = await setUp();
  await t.pre("a", { timeout_seconds: null, assumptions: null });
  const { body } = await t.agent.send("POST", "/runs/run/steps/post", { step_id: "a", actual_output: "" });
  expect(body.errors).toEqual([{ path: "met_commitment", message: expect.stringContaining("null") }]);
});

test("no odd path or query value gives a 500", async () => {
  const t = await setUp();
  await t.drift("a");
  const failures = [];
  for (const route of ROUTES.filter(({ path }) => path !== "/stream")) {
    for (const odd of ["%00", "%ED%A0%80", "%", "99999999999999", "-1", "run"]) {
      const query = Object.keys(route.query?.shape ?? {}).map((name) => `?${name}=${odd}`);
      for (const path of [
        route.path.replace(/\{\w+\}/g, odd),
        ...query.map((each) => route.path.replace(/\{\w+\}/g, "run") + each),
      ]) {
        if ((await t.admin.send(route.method, path)).status >= 500) failures.push(`${route.method} ${path}`);
      }
    }
  }
  expect(failures).toEqual([]);
});

test("every route refuses a caller without a key", async () => {
  const { url } = await setUp();
  for (const bearer of [undefined, "wrong"]) {
    const replies = await Promise.all(
      ROUTES.map(({ method, path }) => httpClient(url, bearer).send(method, path.replace(/\{\w+\}/g, "x"))),
    );
    expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([401]));
  }
});

test("health and a valid OpenAPI 3.1 document need no key", async () => {
  const { url } = await setUp();
  expect([(await fetch(`${url}/healthz`)).status, (await fetch(`${url}/readyz`)).status]).toEqual([200, 200]);
  const document = await httpClient(url).get("/openapi.json");
  expect(await new Validator().validate(document)).toEqual({ valid: true });
  expect(document.paths["/runs/{run}/steps/pre"].post.requestBody.content["application/json"].schema).toMatchObject({
    required: ["step_id", "instruction", "interpretation"],
    additionalProperties: false,
  });
});
