import type { z } from "zod";

const TYPES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  record: "an object",
};

const FORMATS: Record<string, string> = { email: "an e-mail address", url: "a whole address, such as https://…" };

const REQUIRED = "This field is required.";

const oneOf = (values: readonly unknown[]) =>
  `This must be ${values.length > 1 ? "one of " : ""}${values.map((value) => JSON.stringify(value)).join(", ")}.`;

function bound(side: "least" | "most", limit: number | bigint, origin: string, inclusive = true): string {
  const unit = { string: "character", array: "item" }[origin];
  if (unit && side === "least" && limit === 1) return "This cannot be empty.";
  if (unit) return `This must have at ${side} ${limit} ${unit}${limit === 1 ? "" : "s"}.`;
  return `This must be ${inclusive ? `at ${side}` : side === "least" ? "more than" : "less than"} ${limit}.`;
}

/** Stands in for Zod's own messages, which are written for programmers. A schema's own message still wins. */
export function issueInWords(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined ? REQUIRED : `This must be ${TYPES[issue.expected] ?? issue.expected}.`;
    case "too_small":
      return bound("least", issue.minimum, issue.origin, issue.inclusive);
    case "too_big":
      return bound("most", issue.maximum, issue.origin, issue.inclusive);
    case "invalid_value":
      return oneOf(issue.values);
    case "invalid_format":
      if (issue.format === "regex") return `This must match the pattern ${issue.pattern}.`;
      return FORMATS[issue.format] && `This must be ${FORMATS[issue.format]}.`;
    case "invalid_union":
      if (Array.isArray(issue.options)) return oneOf(issue.options);
      return issue.input === undefined ? REQUIRED : "This has none of the forms that are accepted here.";
    case "custom":
      return "This value is not accepted here.";
    default:
      return undefined;
  }
}
