import fc from "fast-check";
import { expect, test } from "vitest";
import { headlineOf } from "@/lib/rules/calls/headline";
import { parseExact } from "@/lib/text/json";

test.each([
  ['{"order_id":"A-3","amount":4800}', "refund · order A-3 · 4,800"],
  ['{"orderId":12345,"totalPrice":9007199254740993.50}', "refund · order 12345 · total price 9,007,199,254,740,993.50"],
  ['{"item_ids":["a","b"],"tag":["x"],"urgent":true}', "refund · 2 items · tag x · urgent true"],
  ['{"to":"B","address":{"zip":1}}', "refund · to B · …"],
  ['{"user":"ada","password":"hunter22","api_key":["abcdef"]}', "refund · user ada · …"],
])("%s reads as words", (json, words) => expect(headlineOf("refund", parseExact(json))).toBe(words));

test("any arguments make one short line that starts with the tool", () => {
  fc.assert(
    fc.property(fc.dictionary(fc.string({ unit: "binary" }), fc.jsonValue()), (args) => {
      expect(headlineOf("pay", args)).toMatch(/^pay[^\n]{0,197}$/);
    }),
  );
});
