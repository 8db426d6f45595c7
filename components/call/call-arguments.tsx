import { AgentText } from "@/components/text/agent-text";
import { TextDiff } from "@/components/text/diff";
import { Marked } from "@/components/text/marked";
import { type Excerpt, wholeOf } from "@/lib/contract/excerpt";
import { isJsonObject, type JsonObject, parseExact } from "@/lib/text/json";
import { Command, type Span } from "./command";

type Props = {
  args: unknown;
  /** Parts of `args.command` to mark. */
  marks?: Span[];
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

/** Every argument of a call: a command as a command, an edit as a diff, and the rest field by field. */
export function CallArguments({ args, marks, whole }: Props) {
  if (!isJsonObject(args) || Object.keys(args).length === 0)
    return <AgentText value={wholeOf(args)} as="code" whole={whole} />;
  const commandField = ["command", "cmd"].find((name) => typeof args[name] === "string");
  const drawn = [commandField, ...(isEdit(args) ? ["old_string", "new_string"] : [])];
  return (
    <div className="grid grid-cols-1 gap-1.5">
      {commandField && <Command text={String(args[commandField])} marks={marks} />}
      {Object.entries(args).map(
        ([name, value]) => !drawn.includes(name) && <Field key={name} name={name} value={value} whole={whole} />,
      )}
      {isEdit(args) && <TextDiff before={args.old_string} after={args.new_string} code />}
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
