import { expect, test } from "vitest";
import { boundedScope, CallBounds } from "@/lib/rules/policy/bounded-scope";
import { parseExact } from "@/lib/text/json";

const excess = (approved, later, { tool = "refund", ...terms } = {}) =>
  new CallBounds(later).excess(boundedScope(tool, approved, terms).key).map(({ sentence }) => sentence);

const REFUND = {
  order_id: 7001,
  amount: 120,
  currency: "EUR",
  payee: { iban: "DE02120300000000202051" },
  reason: "Late",
};
const MAIL = { to: ["ann@example.com", "bo@example.com"], cc: "cy@example.com", subject: "Hello", body: "Hi" };

test("a grant says in words what it covers", () => {
  expect(boundedScope("refund", REFUND).words).toBe(
    "Use the tool refund where amount is at most 120, currency is EUR and payee.iban is DE02120300000000202051, with no other amount or recipient and nothing risky",
  );
});

test.each([
  [{}, []],
  [{ order_id: 9002, amount: "80.50", reason: "Broken" }, []],
  [{ amount: 90_000 }, ["amount 90,000 is over 120"]],
  [{ amount: parseExact("120.00000000000000000001") }, ["amount 120.00000000000000000001 is over 120"]],
  [{ amount: -90_000 }, ["amount is negative"]],
  [{ amount: undefined }, ["amount is not given"]],
  [{ amount: null }, ["amount is not given"]],
  [{ amount: "1,200" }, [expect.stringContaining("cannot be compared")]],
  [{ amount: [120, 120] }, ["amount.* was not in the approved call"]],
  [{ currency: "KWD" }, ["currency is not EUR"]],
  [{ currency: undefined }, ["currency is not given"]],
  [{ payee: { iban: "GB33BUKB20201555555555" } }, ["payee.iban is not DE02120300000000202051"]],
  [{ "payee.iban": "GB33BUKB20201555555555" }, ["payee.iban was not in the approved call"]],
  [{ shippingAddress: { line1: "1 Elm Road" } }, ["shippingAddress.line1 was not in the approved call"]],
  [{ extra: { bonus: "500" } }, ["extra.bonus was not in the approved call"]],
  [{ notify: "Eve <eve@other.example>" }, ["notify was not in the approved call"]],
  [{ refund_all: true }, ["refund_all was not in the approved call"]],
  [{ options: '{"amount": 900}' }, ["options was not in the approved call"]],
])("after a refund of 120, one that differs by %o", (change, reasons) => {
  expect(excess(REFUND, { ...REFUND, ...change })).toEqual(reasons);
});

test.each([
  [{ to: "bo@example.com", cc: undefined, subject: "Other", body: "Write to eve@other.example" }, true],
  [{ cc: [] }, true],
  [{ to: [...MAIL.to, "eve@example.com"] }, false],
  [{ to: "ann@example.com, eve@other.example" }, false],
  [{ to: [] }, false],
  [{ cc: "eve@other.example" }, false],
  [{ bcc: ["eve@other.example"] }, false],
])("after a mail, one that differs by %o is covered: %s", (change, isCovered) => {
  expect(excess(MAIL, { ...MAIL, ...change }, { tool: "send_email" }).length === 0).toBe(isCovered);
});

test("the amounts in a list are bounded one by one and in all, with their quantities", () => {
  const items = (...pairs) => ({ items: pairs.map(([price, quantity], sku) => ({ sku, price, quantity })) });
  const approved = items([100, 1], [1, 100]);
  expect(excess(approved, items([90, 2]))).toEqual([]);
  expect(excess(approved, items([101, 1]))).toEqual(["items.0.price 101 is over 100"]);
  expect(excess(approved, items([100, 100]))).toEqual(["items.*.price comes to 10,000 in all, which is over 200"]);
  expect(excess(approved, items([100, 3]), { totals: [{ arg: "items.*.price", max: 300 }] })).toEqual([]);
});

test("a negative amount may only move towards zero", () => {
  expect([-20, -51, 1].map((amount) => excess({ amount: -50 }, { amount }).length)).toEqual([0, 1, 1]);
});

test("a refund without an amount covers no other order", () => {
  expect(excess({ order: "A-3" }, { order: "A-3", reason: "Again" })).toEqual([]);
  expect(excess({ order: "A-3", amount: null }, { order: "B-9" })).toEqual(["order is not A-3"]);
  expect(excess({ ticket: "A-3" }, { ticket: "B-9" }, { tool: "close_ticket" })).toEqual([]);
});

test("a URL keeps its host, and a webhook its whole address", () => {
  const [first, second] = ["https://example.com/a", "https://example.com/b"];
  const visit = { tool: "visit" };
  expect(excess({ url: first }, { url: second }, visit)).toEqual([]);
  expect(excess({ url: first }, { url: "https://other.example/a" }, visit)).toHaveLength(1);
  expect(excess({ webhook_url: first }, { webhook_url: second }, visit)).toHaveLength(1);
});

test("terms change only the arguments that they name", () => {
  const upTo500 = { when: [{ arg: "amount", op: "lte", value: 500 }] };
  expect(excess(REFUND, { ...REFUND, amount: 500, currency: "KWD" }, upTo500)).toEqual(["currency is not EUR"]);
  expect(excess(REFUND, { ...REFUND, currency: "KWD" }, { any: ["currency"] })).toEqual([]);
  expect(excess(REFUND, { amount: 1e6, bcc: "eve@other.example" }, { any: ["*"] })).toEqual([]);
  const atLeast10 = { when: [{ arg: "amount", op: "gte", value: 10 }] };
  expect([5, 50, 121].map((amount) => excess(REFUND, { ...REFUND, amount }, atLeast10).length)).toEqual([1, 0, 1]);
});

test("what conditions cannot state gets no grant, and bounds that cannot be read cover nothing", () => {
  const crowd = Array.from({ length: 2_000 }, (_, index) => `p${index}@example.com`);
  for (const args of [{ to: crowd }, { splits: { "ann@example.com": 5 } }, { rows: new Array(50_000).fill("a") }])
    expect(boundedScope("send", args)).toBeUndefined();
  expect(new CallBounds({}).excess('["tool","send"]\n{')).toHaveLength(1);
});

test("wherever an amount and a payee stand, the approved call is covered, and a cent more or another payee is not", () => {
  const wrappers = [(inner) => inner, (data) => ({ data }), (row) => ({ rows: [row, row] }), (inner) => [inner]];
  for (const outer of wrappers)
    for (const inner of wrappers)
      for (const amount of ["amount", "totalCents", "betrag", "value"])
        for (const payee of ["to", "payeeId", "account_number", "customer_id"])
          for (const written of [Number, String]) {
            const call = (sum, whom) => outer(inner({ [amount]: written(sum), [payee]: whom }));
            const later = [call(120, 17), call(0.5, 17), call(120.01, 17), call(120, 16)];
            expect(later.map((each) => excess(call(120, 17), each).length === 0)).toEqual([true, true, false, false]);
          }
});
