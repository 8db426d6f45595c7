import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import type { z } from "zod";
import type { PolicyInput } from "@/lib/contract/policy";
import { type Example, PolicyFileFields, schemaOfExample } from "@/lib/contract/policy-file";
import { issueInWords } from "@/lib/text/issue-words";
import { stringifyExact } from "@/lib/text/json";
import { parseJsonText } from "../decode";
import { keepAsWritten } from "../yaml";

type Path = readonly PropertyKey[];
type Fault = { offset: number; message: string };

export type PolicyFile = {
  /** Its `version` is the one that was last pulled into the file, or pushed from it. */
  policy: PolicyInput;
  project: string | undefined;
  examples: Example[];
  /** Where a value is, as in "policy.yaml:12:5". */
  placeOf(path: Path): string;
};

const MAX_FAULTS = 20;
/** The library's 100 would refuse a list of domains that many rules share. */
const MAX_ALIAS_COUNT = 10_000;

const ADVICE: Record<string, string> = {
  DUPLICATE_KEY: "This key appears twice. Keep one of them.",
  MULTILINE_IMPLICIT_KEY: 'Expected "name: value", with an ordinary space after the colon, or a comment after #.',
  MULTIPLE_DOCS: "A second document starts here. A file holds one policy.",
  TAG_RESOLVE_FAILED: "Put quotes around a text that starts with !.",
  BAD_ALIAS: "Put quotes around a text that starts with *.",
};

function syntaxFaults(document: Document): Fault[] {
  // After a syntax error the parser is lost, so what it reports next would mislead.
  const [first] = [...document.errors, ...document.warnings];
  if (first) return [{ offset: first.pos[0], message: ADVICE[first.code] ?? `${first.message}.` }];
  const faults: Fault[] = [];
  const anchors = new Map<string, unknown>();
  visit(document, {
    Node(_, node, ancestors) {
      if (node.anchor) anchors.set(node.anchor, node);
      if (!isAlias(node)) return;
      const [offset, source] = [node.range?.[0] ?? 0, anchors.get(node.source)];
      if (!source) faults.push({ offset, message: `There is no anchor &${node.source} above. ${ADVICE.BAD_ALIAS}` });
      else if (ancestors.some((each) => each === source)) faults.push({ offset, message: "This alias holds itself." });
    },
  });
  if (!isMap(document.contents))
    faults.push({ offset: 0, message: 'Expected the fields of a policy, such as "rules:".' });
  return faults;
}

/** The start of the last key or item on the path that the file has, so that a missing field points at its parent. */
function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    const parent = isAlias(node) ? node.resolve(document) : node;
    const pair = isMap(parent) ? parent.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
    node = isSeq(parent) ? parent.items[Number(step)] : pair?.value;
    const start = pair?.key ?? node;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
  }
  return offset;
}

function schemaFaults(document: Document, error: z.ZodError | undefined, under: Path = []): Fault[] {
  function fault(within: Path, problem: string): Fault {
    const path = [...under, ...within];
    const field = path.findLast((step) => typeof step === "string");
    return { offset: offsetOf(document, path), message: field ? `${field}: ${problem}` : problem };
  }
  return (error?.issues ?? []).flatMap((issue) =>
    issue.code === "unrecognized_keys"
      ? issue.keys.map((key) => fault([...issue.path, key], "Unknown field. Check its spelling, or remove it."))
      : fault(issue.path, issue.message),
  );
}

/** Reads YAML, and so also JSON. Its error has a line for each fault, which starts with `name`, the line and the column. */
export function readPolicyFile(text: string, name: string): PolicyFile {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false, logLevel: "error" });
  function placeAt(offset: number): string {
    const { line, col } = lineCounter.linePos(offset);
    return `${name}:${line}:${col}`;
  }
  function refusal(faults: Fault[]): Error {
    const first = faults.toSorted((a, b) => a.offset - b.offset).slice(0, MAX_FAULTS);
    const lines = new Set(first.map(({ offset, message }) => `${placeAt(offset)}: ${message}`));
    return new Error([`Cannot read ${name}.`, ...lines].join("\n"));
  }
  function fieldsOf(): { examples?: unknown } {
    const faults = syntaxFaults(document);
    if (faults.length > 0) throw refusal(faults);
    try {
      keepAsWritten(document);
      return parseJsonText(stringifyExact(document.toJS({ maxAliasCount: MAX_ALIAS_COUNT }))) as object;
    } catch (error) {
      throw refusal([{ offset: 0, message: (error as Error).message }]);
    }
  }

  const given = fieldsOf();
  const fields = PolicyFileFields.safeParse(given, { error: issueInWords });
  const examples = (Array.isArray(given.examples) ? given.examples : []).map((example) =>
    schemaOfExample(example).safeParse(example, { error: issueInWords }),
  );
  const faults = [
    ...schemaFaults(document, fields.error),
    ...examples.flatMap(({ error }, index) => schemaFaults(document, error, ["examples", index])),
  ];
  if (!fields.success || faults.length > 0) throw refusal(faults);
  const { project, examples: _, ...policy } = fields.data;
  return {
    policy,
    project,
    examples: examples.flatMap(({ data }) => data ?? []),
    placeOf: (path) => placeAt(offsetOf(document, path)),
  };
}
