"use client";

import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "./button";

async function copyText(text: string, near: Element): Promise<void> {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // Plain HTTP has no clipboard API. The field goes beside the button, or a dialog would take the focus back.
  const field = Object.assign(document.createElement("textarea"), { value: text });
  near.after(field);
  field.select();
  document.execCommand("copy");
  field.remove();
}

export function CopyButton({ text, label, icon = <Copy /> }: { text: string; label: string; icon?: ReactNode }) {
  const [copied, setCopied] = useState(false);
  async function copy(button: Element) {
    await copyText(text, button);
    setCopied(true);
    setTimeout(() => setCopied(false), 1_500);
  }
  return (
    <Button
      variant="quiet"
      size="icon"
      title={label}
      aria-label={copied ? "Copied" : label}
      onClick={(event) => copy(event.currentTarget)}
    >
      {copied ? <Check className="text-green" /> : icon}
    </Button>
  );
}

export function CopyBlock({ text }: { text: string }) {
  return (
    <div className="flex items-start gap-1 rounded-md bg-fill p-1 text-left text-ink">
      <pre className="min-w-0 flex-1 self-center whitespace-pre-wrap px-2 py-1 font-mono text-xs leading-5 wrap-anywhere">
        {text}
      </pre>
      <CopyButton text={text} label="Copy" />
    </div>
  );
}
