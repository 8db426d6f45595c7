import { eq } from "drizzle-orm";
import { channels, clients, deliveries } from "@/db/schema";
import { CHANNEL } from "./access-table";
import { unique } from "./client";
import { SPEC } from "./tickets";

/** One of everything, for a route to be aimed at. */
export async function objects(t, viewer) {
  await t.agent.put("/runs/run", {});
  await t.pre("a");
  const call = await t.propose("git push origin fix", { call_id: "c" });
  await t.decide(call.review, "continue_task");
  const channel = await t.admin.post(`/projects/${t.slug}/channels`, { ...CHANNEL, kinds: ["question"] });
  const [{ pk }] = await t.db.select().from(channels).where(eq(channels.id, channel.id));
  const delivery = {
    id: unique("msg"),
    channelPk: pk,
    runPk: 0,
    type: "review.opened",
    reviewIds: [],
    status: "failed",
    error: "Lost",
  };
  await t.db.insert(deliveries).values(delivery);
  await t.admin.put(`/projects/${t.slug}/teams/finance`, { members: [] });
  const client = { id: unique("agent"), keyId: t.keyId, harness: "codex", machine: unique("laptop"), version: "" };
  await t.db.insert(clients).values(client);
  const { ticket_id, task_url } = await t.agent.post("/tickets", SPEC);
  return {
    tickets: ticket_id,
    snapshots: (await t.agent.post("/contexts/app/snapshots", {})).id,
    instructions: (await t.agent.post("/contexts/app/instructions", { instruction: "Go" })).id,
    task_url,
    reviews: call.review.id,
    comments: (await t.admin.post(`/reviews/${call.review.id}/comments`, { text: "Seen" })).id,
    grants: (await t.agent.get("/grants")).items[0].id,
    messages: (await t.admin.post("/runs/run/messages", { text: "Hello" })).id,
    keys: t.keyId,
    agents: client.id,
    members: (await t.invite("Guest", "viewer")).person_id,
    channels: channel.id,
    deliveries: delivery.id,
    tokens: (await viewer.post("/tokens", { name: "t" })).id,
  };
}

/** The values for a route's parameters that name those objects. */
export function parametersOf(template, t, ids) {
  return {
    run: "run",
    context: "app",
    slug: t.slug,
    name: "finance",
    step_id: "a",
    position: 1,
    version: 0,
    call_id: "c",
    comment_id: ids.comments,
    field: template.includes("calls") ? "args" : "instruction",
    id: ids[/(\w+)\/\{id\}/.exec(template)?.[1]],
  };
}

export const fillPath = (template, values) =>
  template.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(String(values[name]).toWellFormed()));
