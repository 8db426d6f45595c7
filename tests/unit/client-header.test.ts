import fc from "fast-check";
import { expect, test } from "vitest";
import { readClientHeader } from "@/lib/server/agents/client-header";
import manifest from "@/package.json";
import { nameClient } from "@/sdk/client-name";

test("the server reads what the SDK writes, with the package's version", () => {
  expect(readClientHeader(nameClient("codex", "Büro & 注文=1"))).toEqual({
    harness: "codex",
    machine: "Büro & 注文=1",
    version: manifest.version,
  });
});

test("any machine's name makes a legal header, and is read as one bounded line", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary", maxLength: 300, size: "max" }), (machine) => {
      const header = nameClient("codex", machine);
      expect(header).toMatch(/^[!-~]+$/);
      expect(readClientHeader(header).machine).toMatch(/^[^\p{Cc}\p{Cs}]{0,100}$/u);
    }),
    { seed: 1 },
  );
});
