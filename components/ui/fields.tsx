import clsx from "clsx";
import { ChevronDown, Search } from "lucide-react";
import type { ComponentProps, KeyboardEvent, ReactNode } from "react";
import { Kbd } from "./kbd";

// 16 px on a phone, below which Safari zooms in on focus.
const FIELD =
  "rounded-md border border-edge bg-page text-lg placeholder:text-muted focus-visible:-outline-offset-1 disabled:border-transparent disabled:bg-fill aria-invalid:border-red md:text-sm";

export function Input({ className, ...props }: ComponentProps<"input">) {
  return <input className={clsx(FIELD, "h-10 min-w-0 px-2.5 md:h-8", className)} {...props} />;
}

export function Textarea({ className, ...props }: ComponentProps<"textarea">) {
  return (
    <textarea
      rows={1}
      className={clsx(FIELD, "field-sizing-content block w-full resize-none px-2.5 py-2", className)}
      {...props}
    />
  );
}

/** A field swallows the page's shortcuts, so Escape leaves it. In a dialog, Escape closes the dialog. */
function leaveOnEscape({ key, currentTarget }: KeyboardEvent<HTMLElement>): void {
  if (key === "Escape" && !currentTarget.closest("[role=dialog]")) currentTarget.blur();
}

export function SearchInput({ className, hotkey, ...props }: ComponentProps<"input"> & { hotkey?: string }) {
  return (
    <div className={clsx("relative flex min-w-0 items-center text-muted", className)}>
      <Search className="pointer-events-none absolute left-2.5 size-3.5" />
      <Input
        type="text"
        role="searchbox"
        maxLength={200}
        className="w-full pr-8 pl-8 text-ink"
        onKeyDown={leaveOnEscape}
        {...props}
      />
      <span className="pointer-events-none absolute right-2 flex">{hotkey && <Kbd>{hotkey}</Kbd>}</span>
    </div>
  );
}

type SelectProps = Omit<ComponentProps<"select">, "onChange" | "value"> & {
  value: string | undefined;
  options: Record<string, string> | [value: string, label: string][];
  onChange(value: string): void;
  /** The label of the empty value, if there may be none. */
  none?: string;
};

export function Select({ value = "", options, onChange, none, className, ...props }: SelectProps) {
  return (
    <span className={clsx("relative inline-flex min-w-0 items-center", className)}>
      <select
        value={value}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={leaveOnEscape}
        className={clsx(FIELD, "h-10 w-full appearance-none truncate pr-6 pl-2.5 md:h-8", !value && "text-soft")}
        {...props}
      >
        {none && <option value="">{none}</option>}
        {(Array.isArray(options) ? options : Object.entries(options)).map(([option, label]) => (
          <option key={option} value={option}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute right-1.5 size-3.5 text-muted" />
    </span>
  );
}

export function Checkbox({
  children,
  className,
  type = "checkbox",
  ...props
}: ComponentProps<"input"> & { children: ReactNode }) {
  return (
    <label className={clsx("flex cursor-pointer items-start gap-2 py-1", className)}>
      <input type={type} className="mt-0.5 size-4 shrink-0 accent-ink" {...props} />
      <span className="min-w-0 wrap-anywhere">{children}</span>
    </label>
  );
}
