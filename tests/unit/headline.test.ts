import fc from "fast-check";
import { expect, test } from "vitest";
import { parseExact } from "@/lib/text/json";
import { effectInWords, headlineOf, summaryInWords } from "@/lib/wording/headline";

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

test.each([
  ['{"order_id":"A-3","amount":4800}', "order A-3 · 4,800"],
  ['{"order_id":"A-3","items":["a","b","c…', "order A-3 · …"],
  ['{"note":"a very lo…', '{"note":"a very lo…'],
  ['{"filter":{"a":1}}', '{"filter":{"a":1}}'],
  ['{"a":1,"b":2}; ls', '{"a":1,"b":2}; ls'],
  ["git status", "git status"],
])("the summary %s reads %s", (summary, words) => expect(summaryInWords(summary)).toBe(words));

test("an effect reads as its call's row in the queue", () => {
  expect(effectInWords('refund {"order":"A-3","amount":4800}')).toBe("refund · order A-3 · 4,800");
  expect(effectInWords("Pushed to origin")).toBe("Pushed to origin");
});
