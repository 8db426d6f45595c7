import fc from "fast-check";
import { expect, test } from "vitest";
import { advance, arrivalsOf, firstRows, withArrivals } from "@/components/queue/steady-rows";

const PAGE = 4;
const review = (n, more = {}) => ({ id: `r${n}`, created_at: String(n).padStart(4, "0"), decision: null, ...more });
const ids = (reviews) => reviews.map(({ id }) => id);

test("in a waiting list of many pages no row moves, and exactly the arrivals are new", () => {
  const risk = fc.integer({ min: 0, max: 2 });
  const events = fc.array(
    fc.oneof(fc.record({ arrive: risk }), fc.record({ close: fc.nat() }), fc.constant({ more: true })),
    { maxLength: PAGE },
  );
  fc.assert(
    fc.property(fc.array(risk, { minLength: PAGE + 1, maxLength: 14 }), events, (risks, events) => {
      let all = risks.map((risk, n) => review(n, { risk }));
      let made = all.length;
      let pages = 1;
      function read() {
        const complete = all.length <= pages * PAGE;
        const items = all.toSorted((a, b) => a.risk - b.risk).slice(0, pages * PAGE);
        return { items, complete, newest: complete ? undefined : all.toReversed().slice(0, PAGE) };
      }
      let steady = firstRows(read());
      for (const event of events) {
        if ("arrive" in event) all.push(review(made++, { risk: event.arrive }));
        else if ("close" in event) all = all.toSpliced(event.close % all.length, 1);
        else pages++;
        const before = ids(steady.rows);
        if (!all.some(({ id }) => before.includes(id))) return;
        steady = advance(steady, read(), { waiting: true, personName: "me" });
        expect(ids(steady.rows).slice(0, before.length)).toEqual(before);
        const arrived = all.filter(({ created_at }) => Number(created_at) >= risks.length);
        expect(ids(arrivalsOf(steady)).sort()).toEqual(ids(arrived).sort());
        expect(ids(withArrivals(steady).rows)).toEqual(expect.arrayContaining(ids(arrived)));
      }
    }),
  );
});

test("a person's own decision is not held back", () => {
  const by = (n, name) => review(n, { decision: { decided_by: { name } } });
  const before = firstRows({ items: [by(1, "me")], complete: true });
  const after = advance(
    before,
    { items: [by(3, "other"), by(2, "me"), by(1, "me")], complete: true },
    { waiting: false, personName: "me" },
  );
  expect([ids(after.rows), ids(arrivalsOf(after))]).toEqual([["r2", "r1"], ["r3"]]);
});
