import { Scale } from "lucide-react";
import { AgentText } from "@/components/text/agent-text";
import { TextDiff } from "@/components/text/diff";
import { Marked } from "@/components/text/marked";
import type { Finding } from "@/lib/contract/calls";
import { type Excerpt, wholeOf } from "@/lib/contract/excerpt";
import { isJsonObject, type JsonObject, parseExact } from "@/lib/text/json";
import { Command, type Span } from "./command";

type Props = {
  args: unknown;
  /** Parts of `args.command` to mark. */
  marks?: Span[];
  /** Each is shown under the argument that it is about. */
  findings?: Finding[];
  whole?: boolean;
};

const isEdit = (value: unknown): value is JsonObject & { old_string: string; new_string: string } =>
  isJsonObject(value) && typeof value.old_string === "string" && typeof value.new_string === "string";

function Field({ name, value, whole }: { name: string; value: unknown; whole?: boolean }) {
  const edits = Array.isArray(value) && value.length > 0 && value.every(isEdit) ? value : undefined;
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

/** Every argument of a call: a command as a command, an edit as a diff, and the rest field by field. */
export function CallArguments({ args, marks, findings = [], whole }: Props) {
  if (!isJsonObject(args) || Object.keys(args).length === 0)
    return (
      <>
        <AgentText value={wholeOf(args)} as="code" whole={whole} />
        <Findings findings={findings} />
      </>
    );
  const commandField = ["command", "cmd"].find((name) => typeof args[name] === "string");
  const drawn = [commandField, ...(isEdit(args) ? ["old_string", "new_string"] : [])];
  const fields = Object.entries(args).filter(([name]) => !drawn.includes(name));
  const fieldOf = ({ arg }: Finding) => arg.split(".", 1)[0];
  // A finding about no argument, such as a count of calls, is already the card's reason.
  const elsewhere = findings.filter((finding) => finding.arg && !fields.some(([name]) => name === fieldOf(finding)));
  return (
    <div className="grid grid-cols-1 gap-1.5">
      {commandField && <Command text={String(args[commandField])} marks={marks} />}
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
      {isEdit(args) && <TextDiff before={args.old_string} after={args.new_string} code />}
      <Findings findings={elsewhere} />
    </div>
  );
}

/** For arguments that arrive as an excerpt, which can be parsed only if nothing was left out. */
export function ArgumentsExcerpt({ value, href }: { value: Excerpt; href: string }) {
  return value.json && value.hidden === 0 ? (
    <CallArguments args={parseExact(value.text)} />
  ) : (
    <AgentText value={value} href={href} as="code" />
  );
}
