import { execFileSync } from "node:child_process";
import { Pool } from "undici";

export const CLIENTS = 32;

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Undici's lowest layer, since the load shares its cores with the server, and real agents would not. */
export function client(url, bearer) {
  const pool = new Pool(url);
  const headers = { authorization: `Bearer ${bearer}` };
  return (method, path, body = undefined) =>
    new Promise((resolve, reject) => {
      const chunks = [];
      let status = 0;
      pool.dispatch(
        { method, path: `/api/v1${path}`, headers, body: body && JSON.stringify(body) },
        {
          onConnect() {},
          onError: reject,
          onHeaders(code) {
            status = code;
          },
          onData: (chunk) => chunks.push(chunk) > 0,
          onComplete: () =>
            status < 300
              ? resolve(JSON.parse(Buffer.concat(chunks)))
              : reject(new Error(`${path}: ${Buffer.concat(chunks)}`)),
        },
      );
    });
}

/** Writes a second. Each client calls `work` over and over; it resolves to how many writes it made. `finish` is timed too. */
export async function rate(work, seconds, finish = undefined) {
  const began = performance.now();
  let writes = 0;
  const loop = async () => {
    while (performance.now() - began < seconds * 1_000) {
      const made = await work(() => performance.now() - began < seconds * 1_000);
      writes += made;
    }
  };
  await Promise.all(Array.from({ length: CLIENTS }, loop));
  await finish?.();
  return writes / ((performance.now() - began) / 1_000);
}

export const residentKiB = ({ pid }) => Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)]));

export async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Each contender's median over rounds in which they take turns, after one round to warm up. */
export async function interleaved(contenders, rounds) {
  const results = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round <= rounds; round++) {
    for (const [name, measure] of Object.entries(contenders)) {
      const result = await measure();
      if (round > 0) results[name].push(result);
    }
  }
  return Object.fromEntries(Object.entries(results).map(([name, values]) => [name, median(values)]));
}

export function show(what, value, target = undefined, met = undefined) {
  console.log(`  ${what.padEnd(44)}${value.padStart(14)}${target ? `   ${met ? "meets" : "MISSES"} ${target}` : ""}`);
}
