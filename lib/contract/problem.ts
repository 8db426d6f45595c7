import { z } from "zod";
import { issueInWords } from "@/lib/text/issue-words";
import { measureJson, parsing } from "@/lib/text/json";
import { atOnce, type Steps } from "@/lib/text/steps";
import { MAX_JSON_DEPTH, MAX_JSON_VALUES } from "./limits";

const STATUS = {
  not_json: 400,
  unauthenticated: 401,
  forbidden: 403,
  barred: 403,
  not_found: 404,
  unknown_code: 404,
  method_not_allowed: 405,
  upload_stalled: 408,
  last_admin: 409,
  conflict: 409,
  run_ended: 409,
  run_imported: 409,
  run_live: 409,
  step_not_committed: 409,
  review_pending: 409,
  already_decided: 409,
  review_expired: 409,
  review_withdrawn: 409,
  review_not_expired: 409,
  too_big: 413,
  invalid: 422,
  source_error: 424,
  rate_limited: 429,
  too_many_waiting: 429,
  internal: 500,
  database_away: 503,
  backing_up: 503,
  busy: 503,
} as const;

export type ProblemCode = keyof typeof STATUS;

export const ProblemBody = z
  .looseObject({
    title: z.string(),
    status: z.int(),
    code: z.string(),
    detail: z.string(),
    errors: z.array(z.object({ path: z.string(), message: z.string() })).optional(),
  })
  .meta({ id: "Problem" });
export type ProblemBody = z.infer<typeof ProblemBody>;

export class Problem extends Error {
  override readonly name = "HoldpointProblem";
  readonly body: ProblemBody;

  constructor(code: ProblemCode, detail: string, extra: Record<string, unknown> = {}) {
    super(detail);
    this.body = { title: code.replaceAll("_", " "), status: STATUS[code], code, detail, ...extra };
  }
}

/** It goes by the name, because the server and Next each hold their own copy of the class, and `instanceof` fails between them. */
export function isProblem(error: unknown): error is Problem {
  return error instanceof Error && error.name === "HoldpointProblem";
}

export const hasProblemCode = (error: unknown, code: ProblemCode) => isProblem(error) && error.body.code === code;

export function invalidField(path: string, message: string): Problem {
  return new Problem("invalid", path ? `${path}: ${message}` : message, { errors: [{ path, message }] });
}

/** `detail` is for a program, which chooses its own ids. `forPerson` is for a form, which hides them. */
export function usedRequestId(detail: string, forPerson: string): Problem {
  return new Problem("conflict", detail, { errors: [{ path: "request_id", message: forPerson }] });
}

const MAX_ERRORS = 20;

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input, { error: issueInWords });
  if (result.success) return result.data;
  const errors = result.error.issues.slice(0, MAX_ERRORS).flatMap((issue) => {
    if (issue.code !== "unrecognized_keys") return [{ path: issue.path.join("."), message: issue.message }];
    return issue.keys.slice(0, MAX_ERRORS).map((key) => ({
      path: [...issue.path, key.slice(0, 100)].join("."),
      message: "Unknown field. Check its spelling, or remove it.",
    }));
  });
  const detail = errors.map(({ path, message }) => (path ? `${path}: ${message}` : message)).join("; ");
  throw new Problem("invalid", detail, { errors });
}

export const parseJsonInput = (text: string): unknown => atOnce(parsingJsonInput(text));

export function* parsingJsonInput(text: string): Steps<unknown> {
  const { depth, values } = measureJson(text);
  if (depth > MAX_JSON_DEPTH) {
    const message = `JSON nests at most ${MAX_JSON_DEPTH} deep.`;
    throw new Problem("invalid", message, { errors: [{ path: "", message }] });
  }
  if (values > MAX_JSON_VALUES)
    throw new Problem(
      "too_big",
      `JSON holds at most ${MAX_JSON_VALUES.toLocaleString("en")} values in its lists and objects. Send fewer, or send them as one string.`,
    );
  yield;
  try {
    return yield* parsing(text);
  } catch (error) {
    throw new Problem("not_json", `The body is not JSON: ${(error as Error).message}`);
  }
}
