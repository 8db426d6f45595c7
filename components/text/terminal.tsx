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

/** Draws colours, and drops every other escape. */
export function TerminalText({ text }: { text: string }) {
  const coloursOnly = text
    .replace(TERMINAL_ESCAPE, (code) => (/^.\[[\d;]*m$/.test(code) ? code : ""))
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
