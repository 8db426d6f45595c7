import Anser from "anser";
import clsx from "clsx";
import { TERMINAL_ESCAPE } from "@/lib/text/plain";
import { Marked } from "./marked";

// The theme's own colours, and no backgrounds, so that no output can make itself unreadable.
const COLOURS: Record<string, string> = {
  red: "text-red",
  green: "text-green",
  yellow: "text-amber",
  blue: "text-blue",
  cyan: "text-blue",
  magenta: "text-violet",
};

/** Each change of colour becomes an element, so an output with more than this many is drawn without colours. */
const MAX_COLOURS = 5_000;

/** Draws colours, and drops every other escape. */
export function TerminalText({ text }: { text: string }) {
  const hasTooMany = text.split("\u001b", MAX_COLOURS + 2).length > MAX_COLOURS + 1;
  const coloursOnly = text
    .replace(TERMINAL_ESCAPE, (code) => (!hasTooMany && /^.\[[\d;]*m$/.test(code) ? code : ""))
    .replace(/\r\n?/g, "\n");
  return Anser.ansiToJson(coloursOnly, { use_classes: true, remove_empty: true }).map(
    ({ content, fg, decorations }, index) => (
      <span
        key={index}
        className={clsx(COLOURS[fg?.split("-").at(-1) ?? ""], decorations.includes("bold") && "font-semibold")}
      >
        <Marked text={content} />
      </span>
    ),
  );
}
