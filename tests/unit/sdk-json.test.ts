import fc from "fast-check";
import { expect, test } from "vitest";
import { parse, stringify } from "@/sdk/json";
import { copyArguments, withPlainNumbers, withTypesOf } from "@/sdk/values";

const throughJson = (value) => parse(stringify(value));

test("an edit that changes nothing gives the function what it would have got", () => {
  const leaf = fc.oneof(
    fc.jsonValue(),
    fc.bigInt(),
    fc.date({ min: new Date(0), max: new Date(4e12), noInvalidDate: true }),
  );
  const property = fc.property(fc.dictionary(fc.string(), fc.oneof(leaf, fc.array(leaf.filter(Boolean)))), (given) => {
    const { args, value } = copyArguments(given);
    expect(withTypesOf(value, throughJson(args))).toEqual(value);
  });
  fc.assert(property);
});

test("every number that JavaScript can print passes as an edit, unchanged", () => {
  const property = fc.property(fc.double({ noNaN: true, noDefaultInfinity: true }).filter(Boolean), (amount) => {
    expect(withPlainNumbers(throughJson({ amount }))).toEqual({ amount });
  });
  fc.assert(property);
});

test.each(["9007199254740993", "12345678901234567.89", "1e-999", "-1E+400"])("%s would be rounded", (digits) => {
  expect(() => withPlainNumbers(parse(`{"a":[${digits}]}`))).toThrow(`would get ${digits} as`);
});

test("another spelling of a number is the same number", () => {
  expect(withPlainNumbers(parse("[1.500000000000000000, 15e-001, 1000000000000000000000]"))).toEqual([1.5, 1.5, 1e21]);
});
