import postgres from "postgres";
import { expect, onTestFinished, test } from "vitest";
import { ADMIN_TOKEN, httpClient, newProject } from "../support/client";
import { slackStandIn } from "../support/slack";
import { started } from "../support/started";
import { freshStorage } from "../support/storage";

const until = (read) => expect.poll(read, { timeout: 60_000 });

test.runIf(process.env.TEST_DATABASE_URL)(
  "a click at one replica and an answer at the other have one winner",
  async () => {
    const slack = await slackStandIn();
    onTestFinished(slack.close);
    const { DATABASE_URL } = await freshStorage();
    const env = {
      ...slack.env,
      DATABASE_URL,
      HOLDPOINT_SECRET: "s".repeat(32),
      HOLDPOINT_INIT_ADMIN_TOKEN: ADMIN_TOKEN,
    };
    const servers = [];
    for (const count of [1, 2]) {
      servers.push(await started({ env }));
      await until(() => slack.sockets.length).toBe(count);
    }
    const t = await newProject(servers[0].url);
    const sql = postgres(DATABASE_URL, { max: 2 });
    onTestFinished(() => sql.end({ timeout: 0 }));
    await t.invite("Ana", "supervisor");
    await sql`insert into slack_links (person_id, workspace_id, user_id, user_name) select id, 'T1', 'U1', 'ana' from people where name = 'Ana'`;
    const destination = { type: "slack_app", channel: "#agents", decide: true };
    await t.admin.post(`/projects/${t.slug}/channels`, { name: "Agents", destination });
    async function card(run) {
      const { review } = await t.propose("", { tool: "tune_widget", args: { order: "A-3" }, run });
      const message = () =>
        slack.messages.find(({ channel, text }) => channel === "C-agents" && text.includes(review.id));
      await until(message).toBeDefined();
      return { path: `/reviews/${review.id}`, message };
    }

    for (const [socket, order] of [
      ["click", "answer"],
      ["answer", "click"],
    ].entries()) {
      const { path, message } = await card(`run-${socket}`);
      const dashboard = httpClient(servers[1 - socket].url, ADMIN_TOKEN, t.slug);
      const acts = {
        click: () => slack.click("U1", message(), "Allow once", { socket }),
        answer: () => dashboard.send("POST", `${path}/decision`, { action: "revise" }),
      };
      // Both wait at the run's lock, in this order. The click is acknowledged meanwhile.
      const holder = await sql.reserve();
      await holder`begin`;
      await holder`select from runs where id = ${`run-${socket}`} for update`;
      const sent = {};
      for (const [index, act] of order.entries()) {
        sent[act] = acts[act]();
        await until(
          () =>
            sql`select from pg_stat_activity where datname = current_database() and wait_event in ('transactionid', 'tuple')`,
        ).toHaveLength(index + 1);
      }
      await sent.click;
      await holder`commit`;
      holder.release();
      const clickWins = order[0] === "click";
      expect((await sent.answer).status).toBe(clickWins ? 409 : 200);
      await until(() => message().text).toContain(clickWins ? "Approved by Ana in Slack" : "Sent back by Admin");
      await until(() => slack.told).toEqual(
        clickWins ? [] : [{ user: "U1", words: expect.stringContaining("Sent back by Admin") }],
      );
    }

    const { path, message } = await card("refused");
    await slack.click("U1", message(), "Try another way", { socket: 0 });
    await until(() => slack.forms).toHaveLength(1);
    await slack.submit("U1", slack.forms[0], "Use the other table", { socket: 1 });
    await until(async () => (await t.admin.get(path)).message).toBe("Use the other table");
    expect((await servers[0].stop()).code).toBe(0);
  },
);
