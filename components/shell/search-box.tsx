"use client";

import { useRef } from "react";
import { SearchInput } from "@/components/ui/fields";
import { useHotkeys } from "@/lib/client/hotkeys";
import { useSettledText } from "@/lib/client/url-state";

type Props = { label: string; placeholder?: string; value: string; onSettle(text: string): void; className?: string };

/** A page's one search, which `/` reaches. */
export function SearchBox({ label, placeholder = "Search", value, onSettle, className }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useSettledText(value, onSettle);
  useHotkeys({ "/": () => input.current?.select() });
  return (
    <SearchInput
      ref={input}
      aria-label={label}
      placeholder={placeholder}
      hotkey="/"
      className={className}
      value={text}
      onChange={(event) => setText(event.target.value)}
    />
  );
}
