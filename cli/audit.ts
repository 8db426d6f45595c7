import { createReadStream, existsSync, readFileSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { decodeLines, decodeText } from "@/lib/formats/decode";
import { ChainVerifier } from "@/lib/rules/audit/chain";
import { plural } from "@/lib/text/plain";
import { type ClientOptions, connectAsAnyone, openDownload } from "./connection";
import { messageOf, print, printJson, say } from "./output";

export async function exportAudit(options: ClientOptions & { csv?: boolean }): Promise<void> {
  await pipeline(
    await openDownload(options.csv ? "/audit/export.csv?topic=all" : "/audit/export.jsonl", options),
    process.stdout,
    { end: false },
  );
}

async function publicKeyFor(given: string | undefined): Promise<string> {
  if (given) return existsSync(given) ? decodeText(readFileSync(given)) : given;
  const { public_key } = await connectAsAnyone({})<{ public_key: string }>("GET", "/audit/public-key");
  say(`Using the server's key, ${public_key}. To rely on nothing from the server, keep it and pass --public-key.`);
  return public_key;
}

export async function verifyAudit(file: string, options: { publicKey?: string; json?: boolean }): Promise<void> {
  if (!existsSync(file)) throw new Error(`${file} does not exist.`);
  const verifier = new ChainVerifier(await publicKeyFor(options.publicKey));
  try {
    for await (const line of decodeLines(createReadStream(file))) {
      if (line.trim()) verifier.add(line);
    }
    const result = verifier.finish();
    if (options.json) printJson({ valid: true, ...result });
    else print(`Intact: ${plural(result.rows, "row")} of project ${result.project}, exported ${result.exported_at}.`);
    const late = result.sealed_late;
    if (late)
      say(
        `Row ${late.row} is dated ${late.at}, but was sealed only at ${late.sealed_at}. Unless the server was down in between, the log was unsealed in the database and signed again from there on.`,
      );
  } catch (error) {
    if (options.json) printJson({ valid: false, error: messageOf(error) });
    else print(`Not intact. ${messageOf(error)}`);
    process.exitCode = 1;
  }
}
