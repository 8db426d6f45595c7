// A policy as a team keeps it in git, with the example calls that test it.

import { z } from "zod";
import { isJsonObject } from "@/lib/text/json";
import { Folder, Hints, ROUTE_REASONS, ROUTES, ToolName } from "./calls";
import { anyCase, array, integer, list, MAX_INTEGER, Name, optional } from "./fields";
import { PolicyInput } from "./policy";
import { Slug } from "./projects";
import { RISKS } from "./reviews";

const MAX_TIMES = 10_000;

/** What an example can expect of a call. Only `route` is required. */
const Expectation = z.object({
  // Rules say "ask" for the route that the API calls "review".
  route: anyCase([...ROUTES, "ask"]).transform((route) => (route === "ask" ? "review" : route)),
  reason: optional(anyCase(ROUTE_REASONS)),
  approvers: optional(z.preprocess((teams) => (typeof teams === "string" ? [teams] : teams), array(Name))),
  approvals: optional(integer(1, MAX_INTEGER)),
  risk: optional(anyCase(RISKS)),
});
export type Expectation = z.output<typeof Expectation>;

const ExampleCall = z
  .strictObject({
    name: optional(z.string()),
    tool: optional(ToolName),
    args: z.unknown().optional(),
    command: optional(z.string()),
    agent: optional(z.string().max(256)),
    cwd: Folder,
    times: optional(integer(1, MAX_TIMES)),
    after_seconds: optional(integer(0, MAX_INTEGER)),
    ...Hints.shape,
    ...Expectation.shape,
  })
  .refine(({ tool, command }) => tool || command, "An example needs a tool or a command.")
  .refine(({ args, command }) => args === undefined || command === undefined, {
    path: ["command"],
    error: "Give either args or a command, and not both.",
  });
export type ExampleCall = z.output<typeof ExampleCall>;

const Sequence = z.strictObject({
  name: optional(z.string()),
  calls: array(ExampleCall).refine(({ length }) => length > 0, "Give at least one call."),
});

/** Not a union, whose error would not say which field is wrong. */
export const schemaOfExample = (example: unknown) =>
  isJsonObject(example) && "calls" in example ? Sequence : ExampleCall;
export type Example = z.output<ReturnType<typeof schemaOfExample>>;

export const PolicyFileFields = PolicyInput.extend({ project: optional(Slug), examples: list(z.unknown()) });
