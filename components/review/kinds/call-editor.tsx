import { TextDiff } from "@/components/text/diff";
import { Button } from "@/components/ui/button";
import { Textarea } from "@/components/ui/fields";
import { isJsonObject, parseExact, stringifyExact } from "@/lib/text/json";

export function editProblem(text: string): string | undefined {
  try {
    return isJsonObject(parseExact(text)) ? undefined : "The arguments must be a JSON object.";
  } catch (error) {
    return `The arguments are not valid JSON. ${(error as Error).message}`;
  }
}

export function CallEditor({
  original,
  text,
  onChange,
}: {
  original: string;
  text: string;
  onChange(edits: string | undefined): void;
}) {
  const problem = editProblem(text);
  return (
    <div className="grid grid-cols-1 gap-2">
      <Textarea
        data-editor
        aria-label="Arguments, as JSON"
        aria-invalid={Boolean(problem)}
        spellCheck={false}
        autoCapitalize="off"
        autoCorrect="off"
        className="max-h-96 font-mono"
        value={text}
        onChange={(event) => onChange(event.target.value)}
      />
      {problem ? (
        <p className="text-red text-xs">{problem}</p>
      ) : (
        text !== original && (
          <TextDiff before={original} after={stringifyExact(parseExact(text), { pretty: true })} code />
        )
      )}
      <Button className="justify-self-start" onClick={() => onChange(undefined)}>
        Discard the edit
      </Button>
    </div>
  );
}
