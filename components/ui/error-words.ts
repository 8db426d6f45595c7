type FieldError = { path: string; message: string };

/** The errors that a refused action gives for single fields of its input, if it gives any. */
export const fieldErrorsOf = (error: (Error & { fieldErrors?: FieldError[] }) | null) => error?.fieldErrors ?? [];

export const isWithin = (path: string, field: string) => path === field || path.startsWith(`${field}.`);

/** A form makes these up itself, so naming one would only puzzle the person who fills it in. */
const UNSEEN_FIELDS = ["request_id"];

const singular = (word: string) => word.replace(/ies$/, "y").replace(/(?<!s)s$/, "");

/** An error for a person: "rules.8.command" reads "Rule 9, command: …". Beside `field`, its own name is left out. */
export function errorInWords({ path, message }: FieldError, field = ""): string {
  const below = field ? path.slice(field.length + 1) : path;
  if (!below || UNSEEN_FIELDS.includes(below)) return message;
  const words: string[] = [];
  for (const part of below.split(".")) {
    if (/^\d+$/.test(part)) words.push(`${singular(words.pop() ?? "item")} ${Number(part) + 1}`);
    else words.push(part.replaceAll("_", " "));
  }
  const place = words.join(", ");
  return `${place.charAt(0).toUpperCase()}${place.slice(1)}: ${message}`;
}
