import { expect, test } from "vitest";
import { setUp } from "../support/api-server";

const QUEUE = "/contexts/app/instructions";

test("a change of priority moves an instruction, until it has left the queue", async () => {
  const t = await setUp();
  await t.agent.post(QUEUE, { instruction: "First" });
  const { id } = await t.agent.post(QUEUE, { instruction: "Second" });
  const change = (body, which = id) => t.admin.send("PATCH", `${QUEUE}/${which}`, body);
  for (const _ of [1, 2]) expect((await change({ priority: 5 })).body).toMatchObject({ id, priority: 5 });
  expect(await t.events("instruction.changed")).toHaveLength(1);
  for (const body of [{}, { priority: 1.5 }, { priority: 2 ** 31 }]) expect((await change(body)).status).toBe(422);
  expect((await change({ priority: 1 }, "ins_none")).status).toBe(404);
  expect((await t.agent.post(`${QUEUE}/pop`, {})).item.instruction).toBe("Second");
  expect((await change({ priority: 1 })).status).toBe(409);
});
