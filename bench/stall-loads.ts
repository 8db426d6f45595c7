// What one agent can send to hold up the rest. Each load may prepare, and returns the work during which the other agent is timed.
import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { signIn } from "./pages";

const MB = 1_000_000;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const inParallel = (count, atOnce, send) => pLimit(atOnce).map(times(count, Number), send);
const fill = (piece, length) => piece.repeat(length / piece.length);
/** Text that compresses about as badly as source code does. */
const words = (length) =>
  randomBytes(length / 2)
    .toString("hex")
    .replaceAll("f", " ");
const bash = (command, more = {}) => ({
  call_id: randomUUID(),
  tool: "Bash",
  args: { command },
  cwd: "/home/dev/app",
  ...more,
});

/** Bodies are put together from bytes, so that making them does not delay the timed agent, which is in this process. */
const withId = (id, rest) => Buffer.concat([Buffer.from(`{"call_id":"${id}",`), rest]);
const fields = (object) => Buffer.from(JSON.stringify(object).slice(1));

export const LOADS = {
  async backup({ send, admin }) {
    const rest = fields({ tool: "Read", success: true, output: words(50_000) });
    await inParallel(2_000, 8, (index) => send("/runs/backup/observations", withId(index, rest)));
    return () => admin.download("/backup");
  },

  async markdown({ server, slug, send, read }) {
    const { browser, page } = await signIn(server);
    const cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join("; ");
    await browser.close();
    const artifacts = [
      fill("*a **a ", 20_000) + fill("a** a* ", 20_000),
      fill("1. ", 6_000),
      fill("## Plan\n\n- Some **words** and `code`.\n\n", 3 * MB),
    ];
    return async () => {
      for (const stage_output of artifacts) {
        const { id } = await send(`/runs/${randomUUID()}/gates`, { request_id: "gate", stage: "plan", stage_output });
        for (const query of ["", `?review=${id}`]) await read(`/p/${slug}/reviews${query}`, { cookie });
      }
    };
  },

  async rules({ send, admin, slug }) {
    const rules = times(200, (index) => ({ effect: "deny", command: `rm keep${index}/*` }));
    await admin.put(`/projects/${slug}/policy`, { rules });
    const remove = (count) => bash(`rm ${times(count, (index) => `src/file${index}.ts`).join(" ")}`);
    return () => inParallel(4, 1, (index) => send("/runs/rules/proposals", remove(index % 2 ? 4_000 : 2_000)));
  },

  shell({ send }) {
    const commands = [
      `echo ${fill("$(", 20_000)}`,
      `cat ${fill("<<a ", 60_000)}\n`,
      `echo aaaaaaaa >f; ${"cat <f >>f; ".repeat(30)}`,
      `A=${fill("a", 30_000)}; B=${"$A".repeat(10_000)}`,
    ];
    return () => inParallel(8, 8, (index) => send(`/runs/shell${index}/proposals`, bash(commands[index % 4])));
  },

  proposals({ send }) {
    const rest = fields({ tool: "Write", args: { file_path: "a.txt", content: words(8 * MB) } });
    const bodies = times(32, (index) => withId(index, rest));
    return () => Promise.all(bodies.map((body, index) => send(`/runs/large${index}/proposals`, body, [429])));
  },

  json({ send }) {
    const outputs = [
      `{"price":1.0,"text":"${words(8 * MB)}"}`,
      `[${"1.0,".repeat(249_000)}1]`,
      `{${times(249_000, (index) => `"key${index}":1.0`)}}`,
      `[${"{},".repeat(2_600_000)}1]`,
    ];
    const bodies = outputs.map((output, index) =>
      withId(index, Buffer.from(`"tool":"Read","success":true,"output":${output}}`)),
    );
    return () => inParallel(4, 1, (index) => send("/runs/json/observations", bodies[index], index === 3 ? [413] : []));
  },

  fields({ send }) {
    const many = `{${times(249_000, (index) => `"key${index}":1.0`)}}`;
    const requests = [
      ["proposals", `"tool":"Write","args":${many}}`],
      ["proposals", `"tool":"mcp__crm__update","args":${many}}`],
      ["observations", `"tool":"Bash","args":{"command":"npm test"},"success":false,"output":${many}}`],
    ].map(([kind, rest], index) => [`/runs/fields/${kind}`, withId(index, Buffer.from(rest))]);
    return () => inParallel(3, 1, (index) => send(...requests[index]));
  },

  tokens({ send, admin }) {
    const unbroken = (length) => times(length, () => String.fromCharCode(0x4e00 + Math.random() * 20_000)).join("");
    const state = { notes: unbroken(24_000), tasks: times(20_000, (index) => ({ id: index, title: "Do it" })) };
    return async () => {
      await send("/contexts/main/snapshots", state);
      await admin.get("/contexts/main/summary?level=full");
    };
  },

  async export({ send, admin }) {
    const rest = fields({ tool: "Write", args: { file_path: "a.txt", content: words(MB) } });
    await inParallel(24, 1, (index) => send("/runs/export/proposals", withId(index, rest)));
    return () => admin.download("/runs/export/export");
  },

  uploads({ url, key }) {
    const most = Buffer.alloc(7.9 * MB, " ");
    const headers = { Authorization: `Bearer ${key}`, "Content-Length": 8 * MB };
    return async () => {
      const uploads = times(100, () => request(`${url}/api/v1/runs/uploads/proposals`, { method: "POST", headers }));
      for (const upload of uploads) upload.on("error", () => {}).write(most);
      await sleep(4_000);
      for (const upload of uploads) upload.destroy();
    };
  },

  async webhook({ send, admin, slug }) {
    const silent = createServer(() => {});
    await once(silent.listen(0, "127.0.0.1").unref(), "listening");
    const destination = { type: "webhook", url: `http://127.0.0.1:${silent.address().port}` };
    await admin.post(`/projects/${slug}/channels`, { name: "Never answers", destination });
    return async () => {
      await inParallel(50, 8, (index) => send(`/runs/webhook${index}/proposals`, bash("git push")));
      await sleep(3_000);
      silent.close().closeAllConnections();
    };
  },

  runaway({ send, admin }) {
    return async () => {
      await inParallel(5_000, 32, (index) => send("/runs/runaway/proposals", bash(`git push origin b${index}`)));
      await admin.post("/runs/runaway/stop", {});
      await inParallel(1_000, 32, (index) => send(`/runs/runaway${index}/proposals`, bash("git push")));
    };
  },

  tasks({ send }) {
    const failTest = async (index) => {
      const call = bash("npm test", { task_id: `task${index}` });
      await send("/runs/tasks/proposals", call);
      await send("/runs/tasks/observations", { call_id: call.call_id, success: false, err_summary: words(1_000) });
    };
    return async () => {
      await inParallel(1_000, 32, failTest);
      await inParallel(200, 32, () => send("/runs/tasks/proposals", bash("git status")));
    };
  },
};
