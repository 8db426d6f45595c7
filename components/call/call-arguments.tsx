import { Scale } from "lucide-react";
import { AgentText } from "@/components/text/agent-text";
import { TextDiff } from "@/components/text/diff";
import { Marked } from "@/components/text/marked";
import type { Finding } from "@/lib/contract/calls";
import { type Excerpt, wholeOf } from "@/lib/contract/excerpt";
import { isJsonObject, parseExact } from "@/lib/text/json";
import { isPatch } from "@/lib/text/patch";
import { Command, type Span } from "./command";
import { Patch } from "./patch";

type Props = {
  args: unknown;
  /** Parts of `args.command` to mark. */
  marks?: Span[];
  /** Each is shown under the argument that it is about. */
  findings?: Finding[];
  whole?: boolean;
};

const EDIT_FIELDS = [
  ["old_string", "new_string"],
  ["old_str", "new_str"],
] as const;

/** The names of the texts before and after, if these are the arguments of an edit. */
const editFieldsOf = (value: unknown) =>
  EDIT_FIELDS.find((names) => isJsonObject(value) && names.every((name) => typeof value[name] === "string"));

/** A patch in a quoted here-document, with the lines of shell before and after it. */
const PATCH_IN_SHELL =
  /^(.*<<\s*(['"])(\w+)\2\n)(\*\*\* Begin Patch\n(?:(?!\3\n)[^\n]*\n)*?\*\*\* End Patch\n)(\3\n?)$/;

/** A part that the rules marked is never drawn as a patch, since they read it as a command. */
function CommandOrPatch({ text, marks = [] }: { text: string; marks?: Span[] }) {
  if (marks.length === 0 && isPatch(text)) return <Patch text={text} />;
  const [, start, , , patch = "", end = ""] = PATCH_IN_SHELL.exec(text) ?? [];
  if (!start || marks.some(([, to]) => to > start.length)) return <Command text={text} marks={marks} />;
  return (
    <>
      <Command text={start.slice(0, -1)} marks={marks} />
      <Patch text={patch} />
      <Command text={end} />
    </>
  );
}

const PATCH_FIELDS = ["input", "patch", "patchText", "diff"];

function Field({ name, value, whole }: { name: string; value: unknown; whole?: boolean }) {
  const edits = Array.isArray(value) && value.length > 0 && value.every(editFieldsOf) ? value : undefined;
  // A short string keeps its quotes, so that "50" is never taken for 50.
  const shown =
    typeof value === "string" && !value.includes("\n") ? { text: `"${value}"`, hidden: 0, json: true } : wholeOf(value);
  const inline = !edits && shown.text.length < 200 && !shown.text.includes("\n");
  return (
    <div className={inline ? "flex gap-2" : "grid grid-cols-1 gap-1"}>
      <span className="max-w-1/2 shrink-0 font-mono text-muted text-xs leading-5 wrap-anywhere">
        <Marked text={name} code />
      </span>
      {edits ? (
        edits.map((edit, index) => <CallArguments key={index} args={edit} whole={whole} />)
      ) : typeof value === "string" && !inline && isPatch(value) && PATCH_FIELDS.includes(name) ? (
        <Patch text={value} />
      ) : (
        <div className={inline ? "min-w-0" : "rounded-md bg-fill px-2.5 py-1.5"}>
          <AgentText value={shown} as="code" whole={whole} />
        </div>
      )}
    </div>
  );
}

function Findings({ findings }: { findings: Finding[] }) {
  return findings.map(({ sentence }) => (
    <p key={sentence} className="flex gap-1.5 text-amber text-xs leading-5">
      <Scale className="mt-1 size-3 shrink-0" />
      <span className="min-w-0 wrap-anywhere">
        <Marked text={sentence} code />
      </span>
    </p>
  ));
}

/** Every argument of a call: a command as a command, an edit or a patch as a diff, and the rest field by field. */
export function CallArguments({ args, marks, findings = [], whole }: Props) {
  if (!isJsonObject(args) || Object.keys(args).length === 0)
    return (
      <>
        {typeof args === "string" && isPatch(args) ? (
          <Patch text={args} />
        ) : (
          <AgentText value={wholeOf(args)} as="code" whole={whole} />
        )}
        <Findings findings={findings} />
      </>
    );
  const commandField = ["command", "cmd"].find((name) => typeof args[name] === "string");
  const edit = editFieldsOf(args);
  const drawn = [commandField, ...(edit ?? [])];
  const fields = Object.entries(args).filter(([name]) => !drawn.includes(name));
  const fieldOf = ({ arg }: Finding) => arg.split(".", 1)[0];
  // A finding about no argument, such as a count of calls, is already the card's reason.
  const elsewhere = findings.filter((finding) => finding.arg && !fields.some(([name]) => name === fieldOf(finding)));
  return (
    <div className="grid grid-cols-1 gap-1.5">
      {commandField && <CommandOrPatch text={String(args[commandField])} marks={marks} />}
      {fields.map(([name, value]) => {
        const own = findings.filter((finding) => fieldOf(finding) === name);
        const field = <Field key={name} name={name} value={value} whole={whole} />;
        if (own.length === 0) return field;
        return (
          <div key={name} className="grid grid-cols-1 border-amber border-l-2 pl-2">
            {field}
            <Findings findings={own} />
          </div>
        );
      })}
      {edit && <TextDiff before={String(args[edit[0]])} after={String(args[edit[1]])} code />}
      <Findings findings={elsewhere} />
    </div>
  );
}

/** For arguments that arrive as an excerpt, which can be parsed only if nothing was left out. */
export function ArgumentsExcerpt({ value, href }: { value: Excerpt; href: string }) {
  return value.hidden === 0 && (value.json || isPatch(value.text)) ? (
    <CallArguments args={value.json ? parseExact(value.text) : value.text} />
  ) : (
    <AgentText value={value} href={href} as="code" />
  );
}
