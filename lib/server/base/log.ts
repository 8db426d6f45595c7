import { type Logger, pino } from "pino";

/** JSON lines on stderr, written once for each turn of the event loop: a write for each request would cost a tenth of the request. */
export function createLog(level: string): Logger {
  let unwritten = "";
  const flush = () => {
    if (unwritten) process.stderr.write(unwritten);
    unwritten = "";
  };
  process.on("exit", flush);
  function write(line: string): void {
    if (!unwritten) setImmediate(flush);
    unwritten += line;
  }
  return pino({ level, base: null }, { write });
}
