import { FieldProblem } from "@/components/ui/field-errors";
import { Checkbox, Select } from "@/components/ui/fields";
import { Field } from "@/components/ui/form";
import type { Channel, ChannelField } from "@/lib/contract/channels";

/** What was entered in each field that the person has touched. `null` clears a stored secret. */
export type Entries = Record<string, string | null>;

function toValue({ takes }: ChannelField, entry: string) {
  if (takes === "boolean") return entry === "true";
  // A password may well begin or end with a space.
  const text = takes === "password" ? entry : entry.trim();
  if (takes === "list") return text.split(/[\s,;]+/).filter(Boolean);
  return takes === "number" && /^\d+$/.test(text) ? Number(text) : text || null;
}

/** Only the touched fields, so that an edit keeps the rest as they are by then. An empty secret keeps the stored one. */
export function destinationFrom(fields: ChannelField[], entries: Entries) {
  return Object.fromEntries(
    fields.flatMap((field) => {
      const entry = entries[field.name];
      if (entry === undefined || (field.secret && entry === "")) return [];
      return [[field.name, entry === null ? null : toValue(field, entry)]];
    }),
  );
}

type Props = { fields: ChannelField[]; channel?: Channel; entries: Entries; onChange(entries: Entries): void };

export function DestinationFields({ fields, channel, entries, onChange }: Props) {
  const isStored = ({ name }: ChannelField) => channel?.stored_secrets.includes(name) ?? false;
  const clearable = fields.filter((field) => field.optional && isStored(field));
  const clearing = clearable.some(({ name }) => entries[name] === null);
  return (
    <div className="grid grid-cols-1 items-start gap-3 sm:grid-cols-2">
      {fields.map((field) => {
        const { name, label, example, takes, hint, options, optional } = field;
        const path = `destination.${name}`;
        const value = entries[name] ?? [channel?.settings[name] ?? []].flat().join(", ");
        const enter = (text: string) => onChange({ ...entries, [name]: text });
        const isKept = isStored(field) && entries[name] !== null;
        return (
          <div key={name} className={optional ? undefined : "sm:col-span-2"}>
            {takes === "boolean" ? (
              <Checkbox className="text-sm" checked={value === "true"} onChange={() => enter(String(value !== "true"))}>
                <span>
                  {label} <span className="block text-muted text-xs">{hint}</span>
                </span>
              </Checkbox>
            ) : options ? (
              <div className="grid grid-cols-1 gap-1">
                <span aria-hidden className="caption">
                  {label}
                </span>
                <Select aria-label={label} value={value} options={options} onChange={enter} />
                <FieldProblem path={path} />
              </div>
            ) : (
              <Field
                path={path}
                label={optional ? `${label} (optional)` : label}
                required={!optional && !isKept}
                disabled={entries[name] === null}
                type={takes === "password" ? "password" : "text"}
                inputMode={takes === "number" ? "numeric" : undefined}
                autoComplete={takes === "password" ? "new-password" : "off"}
                placeholder={isKept ? "Stored. Type to replace it." : example}
                spellCheck={false}
                value={value}
                onChange={(event) => enter(event.target.value)}
              />
            )}
          </div>
        );
      })}
      {clearable.length > 0 && (
        <Checkbox
          className="text-sm sm:col-span-2"
          checked={clearing}
          onChange={() =>
            onChange({ ...entries, ...Object.fromEntries(clearable.map(({ name }) => [name, clearing ? "" : null])) })
          }
        >
          Remove the stored {clearable.map(({ label }) => label.toLowerCase()).join(" and ")}
        </Checkbox>
      )}
    </div>
  );
}
