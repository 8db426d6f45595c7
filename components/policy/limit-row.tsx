import { Plus, X } from "lucide-react";
import { useRef } from "react";
import { flushSync } from "react-dom";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/fields";
import { Field } from "@/components/ui/form";
import { WINDOW_UNITS, type WindowUnit } from "@/lib/wording/limits";
import type { LimitFields } from "./rule-fields";

type Props = { limit?: LimitFields; argumentList: string; onChange(limit: LimitFields | undefined): void };

export function LimitRow({ limit, argumentList, onChange }: Props) {
  const row = useRef<HTMLDivElement>(null);
  function toggle() {
    flushSync(() => onChange(limit ? undefined : { max: "", sum: "", per: "", count: "1", unit: "hour" }));
    row.current?.querySelector<HTMLElement>("input, button")?.focus();
  }
  const bind = (name: Exclude<keyof LimitFields, "unit">) => ({
    path: `limit.${name}`,
    value: limit?.[name],
    onChange: ({ target }: { target: HTMLInputElement }) => limit && onChange({ ...limit, [name]: target.value }),
  });
  return (
    <div ref={row} className="flex items-start gap-1.5">
      {limit ? (
        <>
          <div className="grid min-w-0 flex-1 grid-cols-2 items-start gap-x-1.5 gap-y-2">
            <Field label="At most" inputMode="decimal" {...bind("max")} />
            <Field label="Total of" placeholder="Calls" list={argumentList} {...bind("sum")} />
            <div className="grid grid-cols-[2fr_3fr] items-start gap-1.5 @max-lg:col-span-2">
              <Field label="Within" type="number" step="any" {...bind("count")} path="limit.window_seconds" />
              <Select
                aria-label="Unit of time"
                className="mt-5"
                value={limit.unit}
                options={Object.keys(WINDOW_UNITS).map((unit) => [unit, limit.count === "1" ? unit : `${unit}s`])}
                onChange={(unit) => onChange({ ...limit, unit: unit as WindowUnit })}
              />
            </div>
            <div className="@max-lg:col-span-2">
              <Field label="For each" placeholder="The whole project" list={argumentList} {...bind("per")} />
            </div>
          </div>
          <Button
            variant="quiet"
            size="icon"
            className="mt-5.5 disabled:invisible"
            aria-label="Remove the limit"
            onClick={toggle}
          >
            <X />
          </Button>
        </>
      ) : (
        <Button variant="quiet" className="-ml-2" onClick={toggle}>
          <Plus className="size-3.5" />
          Add a limit
        </Button>
      )}
    </div>
  );
}
