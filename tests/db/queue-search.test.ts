import { expect, test } from "vitest";
import { setUp } from "../support/api-server";

test("the queue's search finds a review by each of its fields", async () => {
  const t = await setUp();
  const plan = { hold: true, predicted_output: "alfa", approach: "bravo", assumptions: ["one", "charlie"] };
  const args = { rows: Array(5_000).fill("x".repeat(50)), body: "y".repeat(5_000), to: { city: "delta" }, sum: 90_417 };
  const call = { call_id: "c", tool: "refund", args, diagnosis: "echo" };
  const gate = { request_id: "g", stage: "plan", stage_output: "Text", facts: { foxtrot: "golf" } };
  const questions = [{ text: "Where?", options: ["Here", "hotel"] }];
  const wanted = [
    [(await t.pre("a", plan)).review, "alfa bravo charlie"],
    [(await t.agent.post("/runs/run/proposals", call)).review, "delta 90417 echo"],
    [await t.agent.post("/runs/run/gates", gate), "foxtrot golf"],
    [await t.agent.post("/runs/run/questions", { request_id: "q", questions }), "hotel"],
  ];
  for (const [{ id }, words] of wanted)
    for (const word of words.split(" "))
      expect((await t.admin.get(`/reviews?q=${word}`)).items, word).toMatchObject([{ id }]);
});
