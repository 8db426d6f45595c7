"use client";

import clsx from "clsx";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { Marked } from "@/components/text/marked";
import { type Look, TONE_TEXT } from "@/components/ui/status";
import { paths } from "@/lib/addresses/pages";
import { useProject } from "@/lib/client/viewer";

const SHOWN_UNASKED = 6;

/** A list of `Fact`s, of which a long one shows its start until the rest is asked for. */
export function Facts({ label, children }: { label: string; children: ReactNode[] }) {
  const [whole, setWhole] = useState(false);
  if (children.length === 0) return null;
  const isCut = !whole && children.length > SHOWN_UNASKED + 2;
  return (
    <>
      <ul aria-label={label} className="grid grid-cols-1 gap-1 text-sm leading-5.5">
        {isCut ? children.slice(0, SHOWN_UNASKED) : children}
      </ul>
      {isCut && (
        <button type="button" className="link py-1 text-muted text-xs" onClick={() => setWhole(true)}>
          Show {children.length - SHOWN_UNASKED} more
        </button>
      )}
    </>
  );
}

export function Fact({ tone, icon: Icon, children }: Look & { children: ReactNode }) {
  return (
    <li className="flex gap-1.5">
      <Icon className={clsx("mt-1 size-3.5", TONE_TEXT[tone])} />
      <div className="min-w-0 flex-1 overflow-hidden wrap-anywhere">{children}</div>
    </li>
  );
}

/** One of Holdpoint's own sentences about evidence, in which a command stands between backticks. */
export function Sentence({ text }: { text: string }) {
  return text.split(/`([^`]+)`/).map((part, index) =>
    index % 2 === 0 ? (
      <Marked key={index} text={part} />
    ) : (
      <code key={index} className="text-[0.92em]">
        <Marked text={part} code />
      </code>
    ),
  );
}

type CallLinkProps = { run: string; callId: string; className?: string; children?: ReactNode };

/** Leads to the call behind a fact. */
export function CallLink({ run, callId, className = "whitespace-nowrap text-muted text-xs", children }: CallLinkProps) {
  return (
    <Link href={paths.call(useProject(), run, callId)} prefetch={false} className={clsx("link", className)}>
      {children ?? "See the call"}
    </Link>
  );
}
