import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";

// One of the costs that OWASP recommends. It is stored with each hash, so that it can be raised.
const COST = { N: 2 ** 15, r: 8, p: 3 };

function derive(password: string, salt: string, cost: typeof COST): Promise<Buffer> {
  return new Promise((resolve, reject) =>
    // Keyboards differ in how they encode an accented letter.
    scrypt(password.normalize("NFKC"), salt, 32, { ...cost, maxmem: 256 * cost.N * cost.r }, (error, key) =>
      error ? reject(error) : resolve(key),
    ),
  );
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString("hex");
  return ["scrypt", COST.N, COST.r, COST.p, salt, (await derive(password, salt, COST)).toString("hex")].join("$");
}

/** It takes as long without a hash, so that the time does not tell who has an account. */
export async function matchesHash(password: string, hash: string | undefined): Promise<boolean> {
  if (!hash) return hashPassword(password).then(() => false);
  const [, N, r, p, salt = "", key = ""] = hash.split("$");
  const derived = await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  return timingSafeEqual(derived, Buffer.from(key, "hex"));
}
