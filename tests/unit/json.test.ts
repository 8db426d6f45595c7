import fc from "fast-check";
import { expect, test } from "vitest";
import { safeReturnPath } from "@/lib/addresses/pages";
import { excerpt } from "@/lib/contract/excerpt";
import { digest, sha256 } from "@/lib/server/base/tokens";
import { edgeOf, measureJson, parseExact, sameJson, stringifyExact, writingAhead } from "@/lib/text/json";
import { oneLine } from "@/lib/text/plain";
import { atOnce } from "@/lib/text/steps";
import * as sdkJson from "@/sdk/json";
import { shortenOutput } from "@/sdk/shorten";

const anyText = fc.string({ unit: fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code)) });

test.each([
  "9007199254740993",
  '{"a":[1.0,-0,1e400,0.1000000000000000055511,12345678901234567890]}',
  '{"__proto__":{"a":1.50},"isLosslessNumber":true,"value":"1"}',
  '{"\\u0000":"\\ud83d","n":1.0}',
])("%s comes back as it was written", (text) => {
  expect(stringifyExact(parseExact(text))).toBe(text);
});

test("ordinary JSON reads and writes as it does in JSON.parse and JSON.stringify", () => {
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: "binary" }), (value) => {
      expect(stringifyExact(parseExact(JSON.stringify(value)))).toBe(JSON.stringify(value));
      expect(stringifyExact(value, { pretty: true })).toBe(JSON.stringify(value, null, 2));
    }),
  );
});

test("the order of keys is no difference, but a last digit is", () => {
  expect(sameJson({ a: 1, b: 2 }, { b: 2, a: 1 })).toBe(true);
  expect(sameJson(parseExact("9007199254740993"), parseExact("9007199254740992"))).toBe(false);
});

test("depth and values are counted outside strings only", () => {
  expect(measureJson("[[[1]]]")).toEqual({ depth: 3, values: 3 });
  expect(measureJson('{"a":[1,2],"b":"\\\\","c":[3]}')).toEqual({ depth: 2, values: 6 });
  expect(measureJson('["\\"[[[,,[[["]')).toEqual({ depth: 1, values: 1 });
});

test("numbers keep their digits among any other JSON, and no string is taken for one", () => {
  const digits = fc.constantFrom("1.0", "-0", "1e999", "1E+2", "9007199254740993", "0.10", "7");
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: "binary" }), digits, digits, (value, first, second) => {
      const [other, quoted] = [JSON.stringify(value), JSON.stringify(`\\",${first},\\`)];
      const text = `[[${first},"${second}"],${other},{"__proto__":${second},${quoted}:${quoted}}]`;
      expect(stringifyExact(parseExact(text))).toBe(text);
    }),
  );
});

test("beside an exact number, any JSON is read and laid out as the built-in functions do it", () => {
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: "binary" }), anyText, (value, text) => {
      const pretty = JSON.stringify([{ [text]: text, none: undefined }, value, 1], null, 2).replace(/1\n]$/, "1.0\n]");
      const parsed = parseExact(pretty);
      expect(parsed.slice(0, 2)).toEqual(JSON.parse(pretty).slice(0, 2));
      expect(stringifyExact(parsed, { pretty: true })).toBe(pretty);
      expect(stringifyExact({ parsed: atOnce(writingAhead(parsed)) })).toBe(stringifyExact({ parsed }));
    }),
  );
});

test("of two fields with one name the last counts, and a broken number is refused", () => {
  expect(stringifyExact(parseExact('{"a":1.0,"":2.0,"a":3.0}'))).toBe('{"a":3.0,"":2.0}');
  for (const text of ["[1.0,01]", "[1.0,1.]", "{1.0:1}", "[1.0,]"]) expect(() => parseExact(text)).toThrow(SyntaxError);
});

test("a digest that is made in many pieces is that of the whole sorted text", () => {
  const fields = Array.from({ length: 5_000 }, (_, index) => `"é😀${10_000 + index}":[1.0,{}]`);
  expect(digest(parseExact(`{${fields.toReversed()}}`))).toBe(sha256(`{${fields}}`));
});

test("the edge of a value reads as the whole does, at that edge", () => {
  const lists = fc.array(fc.jsonValue({ stringUnit: "binary" }));
  fc.assert(
    fc.property(lists, fc.integer({ min: 1, max: 40 }), fc.boolean(), (value, length, pretty) => {
      const [whole, start, end] = [value, edgeOf(value, length), edgeOf(value, length, "end")].map((each) =>
        stringifyExact(each, { pretty }),
      );
      expect([start.slice(0, length), end.slice(-length)]).toEqual([whole.slice(0, length), whole.slice(-length)]);
      expect([start.length > length, end.length > length]).toEqual([whole.length > length, whole.length > length]);
    }),
    { numRuns: 500 },
  );
  expect(edgeOf(Array(100_000).fill(1), 10)).toHaveLength(10);
});

test("the SDK carries large whole numbers as BigInt, and leaves strings alone", () => {
  fc.assert(
    fc.property(fc.bigInt({ min: 2n ** 53n }), anyText, (big, text) => {
      const value = { big, text: `${text}": 12345678901234567890`, list: [-big, 1.5] };
      expect(sdkJson.parse(sdkJson.stringify(value))).toEqual(value);
    }),
  );
});

test("a line for a list is bounded, whole and free of control characters", () => {
  fc.assert(
    fc.property(anyText, fc.integer({ min: 2, max: 8 }), (text, limit) => {
      const line = oneLine(text, limit);
      expect(line.length).toBeLessThanOrEqual(limit);
      expect(line).not.toMatch(/[\p{Cc}\p{Cs}]/u);
    }),
  );
});

test("an excerpt never cuts an emoji in half", () => {
  expect(excerpt("ab😀cd", 3)).toEqual({ text: "ab", hidden: 4, json: false });
});

test("an oversized output keeps its head and tail, and says that it was cut", () => {
  const { output, cut } = shortenOutput(`start${"\u0001".repeat(2_000_000)}end`);
  expect(cut).toBe(true);
  expect(output).toMatch(/^start[^[]+\[… \d+ characters cut …\][^[]+end$/);
  expect(JSON.stringify(output).length).toBeLessThan(7 * 1024 * 1024);
});

test("an output with more values than a body may hold is sent whole, as text", () => {
  const rows = Array(110_000).fill([]);
  expect(shortenOutput(rows)).toEqual({ output: JSON.stringify(rows), cut: false });
  expect(shortenOutput(rows.slice(60_000)).output).toHaveLength(50_000);
});

test.each([
  "//evil.example",
  "/\\evil.example",
  "https://evil.example",
  "/.//evil.example",
  "/\t/evil.example",
  "",
  undefined,
])("%j is no place to return to", (address) => expect(safeReturnPath(address)).toBe("/"));
