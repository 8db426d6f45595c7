import { createECDH, createPublicKey, randomBytes, verify } from "node:crypto";
import ece from "http_ece";
import { localServer } from "./local-server";

/** The keys that a browser makes for a subscription, and the decryption that it does with them. */
export function browserKeys(endpoint) {
  const [privateKey, auth] = [createECDH("prime256v1"), randomBytes(16).toString("base64url")];
  return {
    subscription: { endpoint, keys: { p256dh: privateKey.generateKeys("base64url"), auth } },
    decrypt: (body) => JSON.parse(ece.decrypt(body, { version: "aes128gcm", privateKey, authSecret: auth }).toString()),
  };
}

/** Whether the request is signed by the key for which the browser subscribed, for this service, and names a contact. */
function isAuthorized(header, serverKey, origin) {
  const [, head, claims, signature, k] = /^vapid t=([\w-]+)\.([\w-]+)\.([\w-]+), ?k=([\w-]+)$/.exec(header) ?? [];
  if (k !== serverKey) return false;
  const point = Buffer.from(k, "base64url");
  const [x, y] = [point.subarray(1, 33), point.subarray(33)].map((half) => half.toString("base64url"));
  const key = createPublicKey({ format: "jwk", key: { kty: "EC", crv: "P-256", x, y } });
  const { aud, exp, sub } = JSON.parse(Buffer.from(claims, "base64url").toString());
  const hoursLeft = (exp - Date.now() / 1_000) / 3_600;
  const signed = Buffer.from(`${head}.${claims}`);
  const isSigned = verify("sha256", signed, { key, dsaEncoding: "ieee-p1363" }, Buffer.from(signature, "base64url"));
  const hasContact = /^(mailto|https):/.test(sub) && !sub.includes("localhost");
  return isSigned && aud === origin && hoursLeft > 0 && hoursLeft <= 24 && hasContact;
}

/** Stands in for a push service and its browsers. A browser's `faults` are statuses to answer with first. */
export async function pushService() {
  const browsers = new Map();
  const server = await localServer(async (request, response) => {
    const [body, { headers }] = [Buffer.concat(await request.toArray()), request];
    const browser = browsers.get(request.url);
    const answer = (status) => response.writeHead(status).end();
    if (!browser) return answer(404);
    if (browser.faults.length > 0) return answer(browser.faults.shift());
    if (!isAuthorized(headers.authorization, browser.serverKey, server.url)) return answer(403);
    if (!/^\d+$/.test(headers.ttl) || headers["content-encoding"] !== "aes128gcm" || headers.topic) return answer(400);
    if (body.length > 4_096) return answer(413);
    browser.messages.push({ ...browser.decrypt(body), ttl: Number(headers.ttl) });
    answer(201);
  });
  return {
    ...server,
    subscribe(serverKey) {
      const path = `/push/${randomBytes(16).toString("hex")}`;
      browsers.set(path, { ...browserKeys(server.url + path), serverKey, messages: [], faults: [] });
      return browsers.get(path);
    },
  };
}
