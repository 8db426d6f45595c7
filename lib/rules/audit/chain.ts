import { createHash, createPrivateKey, createPublicKey, hkdfSync, type KeyObject, sign, verify } from "node:crypto";
import { parse } from "lossless-json";
import { z } from "zod";
import { isJsonObject, type JsonObject, stringifyExact } from "@/lib/text/json";

// Each row's hash covers the row and the hash before it. A seal signs a batch: its last hash, which protects it, and a
// short mark of every hash in it, by which a reader can say exactly which row is the first wrong one.

const MARK_LENGTH = 16;
/** Someone with only the database can unseal a log and have the server sign it again, but not backdate that. */
const LATE_MS = 10 * 60_000;
export const FIRST_HASH = "0".repeat(64);

const Signed = z.object({ signature: z.string() });
const Seal = Signed.extend({
  project: z.string(),
  from: z.int(),
  to: z.int(),
  marks: z.string(),
  hash: z.string(),
  sealed_at: z.string(),
});
export type Seal = z.infer<typeof Seal>;

/** Made at export, so that rows cannot be cut off the end of the file. */
const End = Signed.extend({ project: z.string(), last: z.int(), hash: z.string(), exported_at: z.string() });

const canonical = (value: unknown) => stringifyExact(value, { sortKeys: true });

const hashRow = (previous: string, row: JsonObject) =>
  createHash("sha256").update(previous).update(canonical(row)).digest("hex");

const ED25519_PKCS8_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");

/** From the server's secret, and so kept outside the database. */
export function signingKeyOf(secret: string): KeyObject {
  const seed = Buffer.from(hkdfSync("sha256", secret, "", "holdpoint audit", 32));
  return createPrivateKey({ key: Buffer.concat([ED25519_PKCS8_PREFIX, seed]), format: "der", type: "pkcs8" });
}

export const publicKeyOf = (key: KeyObject) => `ed25519:${createPublicKey(key).export({ format: "jwk" }).x}`;

export function signed<Statement extends object>(
  statement: Statement,
  key: KeyObject,
): Statement & { signature: string } {
  return { ...statement, signature: sign(null, Buffer.from(canonical(statement)), key).toString("base64url") };
}

/** Ed25519 gives one signature for one text and key. */
export const isSignedBy = (key: KeyObject, { signature, ...statement }: { signature?: string }) =>
  signed(statement, key).signature === signature;

export function sealRows(
  project: string,
  after: { to: number; hash: string },
  rows: JsonObject[],
  key: KeyObject,
  now: Date,
): Seal {
  let { hash } = after;
  let marks = "";
  for (const [index, row] of rows.entries()) {
    hash = hashRow(hash, { ...row, seq: after.to + index + 1 });
    marks += hash.slice(0, MARK_LENGTH);
  }
  return signed(
    { project, from: after.to + 1, to: after.to + rows.length, marks, hash, sealed_at: now.toISOString() },
    key,
  );
}

function readPublicKey(text: string): KeyObject {
  try {
    return createPublicKey({
      format: "jwk",
      key: { kty: "OKP", crv: "Ed25519", x: text.trim().replace(/^ed25519:/, "") },
    });
  } catch {
    throw new Error("That is not a public key. It looks like ed25519:… and is on the Audit page.");
  }
}

type LateRow = { row: number; at: string; sealed_at: string };

/** Checks an export line by line. Each method throws at the first fault, naming its row. */
export class ChainVerifier {
  readonly #key: KeyObject;
  #hash = FIRST_HASH;
  #seal: Seal | undefined;
  #end: z.infer<typeof End> | undefined;
  #late: LateRow | undefined;
  rows = 0;

  constructor(publicKey: string) {
    this.#key = readPublicKey(publicKey);
  }

  #genuine<Statement extends { signature: string }>(
    schema: z.ZodType<Statement>,
    given: unknown,
  ): Statement | undefined {
    const statement = schema.safeParse(given).data;
    const text = Buffer.from(canonical({ ...(given as object), signature: undefined }));
    return statement && verify(null, text, this.#key, Buffer.from(statement.signature, "base64url"))
      ? statement
      : undefined;
  }

  add(line: string): void {
    const seq = ++this.rows;
    const fault = (what: string) => new Error(`Row ${seq} ${what}.`);
    if (this.#end) throw fault("comes after the end of the export, and was added");
    const { seal, end, ...row } = parseRow(line) ?? {};
    if (row.seq === undefined) throw fault("was changed: it is not a row of an audit log");
    if (row.seq !== seq)
      throw fault(`was removed or moved: row ${stringifyExact(row.seq).slice(0, 20)} stands in its place`);

    if (seq > (this.#seal?.to ?? 0)) {
      this.#seal = this.#genuine(Seal, seal);
      if (this.#seal?.from !== seq)
        throw fault("has no valid seal: it was changed, or this is not the key that signed it");
    } else if (seal !== undefined) throw fault("was changed");
    const { from = 0, to, marks = "", hash, sealed_at = "" } = this.#seal ?? {};
    this.#hash = hashRow(this.#hash, row);
    const mark = marks.slice((seq - from) * MARK_LENGTH, (seq - from + 1) * MARK_LENGTH);
    if (this.#hash.slice(0, MARK_LENGTH) !== mark || (seq === to && this.#hash !== hash)) throw fault("was changed");

    const at = String(row.at);
    if (Date.parse(sealed_at) - Date.parse(at) > LATE_MS) this.#late ??= { row: seq, at, sealed_at };

    if (end === undefined) return;
    this.#end = this.#genuine(End, end);
    if (this.#end?.last !== seq || this.#end.hash !== this.#hash)
      throw fault("was changed: its closing signature is not valid");
  }

  finish(): { rows: number; project: string; exported_at: string; sealed_late: LateRow | null } {
    if (!this.#end) throw new Error(`Row ${this.rows + 1} was removed: the file ends before its closing signature.`);
    return {
      rows: this.rows,
      project: this.#end.project,
      exported_at: this.#end.exported_at,
      sealed_late: this.#late ?? null,
    };
  }
}

function parseRow(line: string): JsonObject | undefined {
  try {
    // This parser refuses a repeated key, of which a program would take the last and a person the first.
    const value = parse(line, null, Number);
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
