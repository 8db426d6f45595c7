import { MAX_TIMEOUT_SECONDS } from "@/lib/contract/limits";
import { MODES } from "@/lib/contract/modes";

/** The flags are read by hand, because loading Node's own parser takes a twentieth of the hook's time. */
export function readFlags(args: string[], defaultWaitSeconds: number) {
  const words = args.flatMap((word) => /^(--\w+)=(.*)/s.exec(word)?.slice(1) ?? word);
  let [unattended, commitment, timeout, connection, modeName]: [boolean, boolean, string?, string?, string?] = [
    false,
    false,
  ];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word === "--unattended") unattended = true;
    else if (word === "--commitment") commitment = true;
    else if (word === "--timeout") timeout = words.shift() ?? "";
    else if (word === "--connection") connection = words.shift();
    else if (word === "--mode") modeName = words.shift() ?? "";
    else throw new Error(`The hook has no option ${word}.`);
  }
  const timeout_seconds = Number(timeout ?? defaultWaitSeconds);
  if (!Number.isInteger(timeout_seconds) || timeout_seconds < 1 || timeout_seconds > MAX_TIMEOUT_SECONDS)
    throw new Error(`--timeout must be 1 to ${MAX_TIMEOUT_SECONDS} seconds.`);
  const mode = MODES.find((name) => name === modeName);
  if (modeName !== undefined && !mode) throw new Error(`--mode must be one of ${MODES.join(", ")}.`);
  return { unattended, commitment, mode, timeout_seconds, connection };
}
