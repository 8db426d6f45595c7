"use client";

import clsx from "clsx";
import { useState } from "react";
import type { Excerpt, ListExcerpt } from "@/lib/contract/excerpt";
import { head, plural } from "@/lib/text/plain";
import { Annotated } from "./annotated";
import { Markdown } from "./markdown";
import { looksLikeMarkdown } from "./markdown-blocks";
import { Marked } from "./marked";
import { TerminalText } from "./terminal";

const USUAL = { lines: 12, characters: 900 };
const BRIEF = { lines: 3, characters: 200 };

function clamp(text: string, { lines, characters }: typeof USUAL): string {
  const start = head(text, characters).split("\n").slice(0, lines).join("\n");
  // Text that is only a little too long is shown whole, and a cut moves to the end of a line if one is near.
  if (text.length - start.length < 120 && text.split("\n").length < lines + 4) return text;
  const lastBreak = start.lastIndexOf("\n");
  return start.length >= characters - 1 && lastBreak > start.length / 2 ? start.slice(0, lastBreak) : start;
}

type Props = {
  value: Excerpt;
  /** Where the whole of it can be downloaded. */
  href?: string;
  as?: "prose" | "output" | "code";
  /** For what a person is about to approve: nothing waits behind a click. */
  whole?: boolean;
  /** For background that must not push the matter at hand out of sight. */
  brief?: boolean;
  /** Passages that must not wait behind a click. */
  keep?: string[];
  /** One of many short remarks, each of which would otherwise offer its Markdown unstyled. */
  remark?: boolean;
};

/** Whatever an agent wrote. It is only ever drawn as text. */
export function AgentText({ value, href, as = "prose", whole = false, brief, keep = [], remark }: Props) {
  const [expanded, setExpanded] = useState(false);
  const [raw, setRaw] = useState(false);
  const clamped = whole ? value.text : clamp(value.text, brief ? BRIEF : USUAL);
  const short = keep.every((passage) => clamped.includes(passage)) ? clamped : value.text;
  const text = expanded ? value.text : short;
  const hidden = value.text.length - text.length + value.hidden;
  const isCode = as === "code" || value.json;
  const isTerminal = !isCode && (as === "output" || value.text.includes("\u001b"));
  const isMarkdown = !isCode && !isTerminal && looksLikeMarkdown(value.text);
  // A terminal's escapes and lone carriage returns are not drawn as characters.
  const isRestyled =
    (isMarkdown && !remark) || (isTerminal && (value.text.includes("\u001b") || /\r(?!\n)/.test(value.text)));

  const tools = [
    hidden > 0 && <span key="count">{plural(hidden, "more character")}</span>,
    short !== value.text && (
      <button key="expand" type="button" className="link py-1" onClick={() => setExpanded(!expanded)}>
        {expanded ? "Show less" : value.hidden ? "Show more" : "Show all"}
      </button>
    ),
    href && (short !== value.text || value.hidden > 0) && (
      <a key="download" href={href} download className="link py-1">
        Download
      </a>
    ),
    isRestyled && (
      <button key="raw" type="button" className="link py-1" onClick={() => setRaw(!raw)}>
        {raw ? "Formatted" : "As written"}
      </button>
    ),
  ].filter(Boolean);

  return (
    <div className="min-w-0 overflow-hidden">
      {isMarkdown && !raw ? (
        <Markdown text={text} />
      ) : (
        <div
          className={clsx(
            "whitespace-break-spaces wrap-anywhere",
            (isCode || isTerminal || raw) && "font-mono text-xs leading-5",
          )}
        >
          {isTerminal && !raw ? (
            <TerminalText text={text} />
          ) : (
            <Annotated
              pieces={[{ text, whole: false }]}
              draw={(piece) => <Marked text={piece.text} code={isCode || raw} />}
            />
          )}
        </div>
      )}
      {tools.length > 0 && <div className="flex flex-wrap items-center gap-x-3 text-muted text-xs">{tools}</div>}
    </div>
  );
}

export function AgentList({
  value,
  href,
  prefix,
  whole,
}: {
  value: ListExcerpt;
  href?: string;
  prefix?: string;
  whole?: boolean;
}) {
  if (value.items.length === 0) return null;
  return (
    <div>
      {prefix && (
        <div data-prefix className="text-muted text-xs">
          {prefix}
        </div>
      )}
      <ul className={clsx(value.items.length > 1 && "list-disc pl-4 marker:text-muted")}>
        {value.items.map((item, index) => (
          <li key={index}>
            <AgentText value={item} href={href} whole={whole} />
          </li>
        ))}
      </ul>
      <MoreItems count={value.hidden} href={href} />
    </div>
  );
}

export function MoreItems({ count, href }: { count: number; href?: string }) {
  if (count === 0) return null;
  return (
    <p className="flex gap-3 py-1 text-muted text-xs">
      {plural(count, "more item")}
      <a href={href} download className="link">
        Download
      </a>
    </p>
  );
}

/** A short text that is already whole, such as a person's note. */
export function PlainText({ text, className }: { text: string; className?: string }) {
  return (
    <p className={clsx("overflow-hidden whitespace-break-spaces wrap-anywhere", className)}>
      <Marked text={text} />
    </p>
  );
}
