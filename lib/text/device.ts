import Bowser from "bowser";
import { oneLine } from "./plain";

/** "Firefox on Windows", from a User-Agent header. */
export function describeDevice(userAgent: string | null | undefined): string | null {
  const text = oneLine(userAgent ?? "", 400);
  if (!text) return null;
  const { browser, os } = Bowser.parse(text);
  return oneLine([browser.name, os.name].filter(Boolean).join(" on "), 60) || null;
}
