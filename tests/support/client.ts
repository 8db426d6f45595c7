import { randomBytes } from "node:crypto";

export const ADMIN_TOKEN = "test-admin-token-0123456789abcdef0123456789";
export const AGENT_KEY = "test-agent-key-0123456789abcdef0123456789ab";

export const unique = (prefix) => `${prefix}-${randomBytes(4).toString("hex")}`;

/** A bare HTTP client. `send` returns the whole reply; the verbs return the body and throw unless it succeeded. */
export function httpClient(url, bearer, project?) {
  async function send(method, path, body?, init = {}) {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: {
        ...(bearer && { Authorization: `Bearer ${bearer}` }),
        ...(project && { "Holdpoint-Project": project }),
      },
      body: body === undefined || typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body),
      ...init,
    });
    const text = await response.text();
    const isJson = /json$/.test(response.headers.get("content-type"));
    return { status: response.status, headers: response.headers, text, body: isJson && text ? JSON.parse(text) : text };
  }
  const verb = (method) => async (path, body?) => {
    const reply = await send(method, path, body);
    if (reply.status >= 300) throw new Error(`${method} ${path}: ${reply.status} ${reply.text.slice(0, 500)}`);
    return reply.body;
  };
  return { send, get: verb("GET"), post: verb("POST"), put: verb("PUT"), delete: verb("DELETE") };
}

/** A project of its own, with a key and the first admin. */
export async function newProject(url, name = "Test") {
  const slug = unique("p");
  const admin = httpClient(url, ADMIN_TOKEN, slug);
  await admin.post("/projects", { slug, name });
  const { id: keyId, key } = await admin.post(`/projects/${slug}/keys`, { name: "test-agent" });
  const agent = httpClient(url, key);
  return {
    url,
    slug,
    key,
    keyId,
    admin,
    agent,
    decide: (review, action, more = {}) => admin.post(`/reviews/${review.id}/decision`, { action, ...more }),
    pre: (step_id, more = {}, run = "run") => agent.post(`/runs/${run}/steps/pre`, commitment(step_id, more)),
    post: (step_id, more = {}, run = "run") => agent.post(`/runs/${run}/steps/post`, report(step_id, more)),
    /** Invites a person, and returns their sign-in link. */
    invite: (name, role, more = {}) => admin.post(`/projects/${slug}/members`, { name, role, ...more }),
    /** Proposes a shell command, or with `more` any other call. The reply also carries its `call_id`. */
    async propose(command, { run = "run", ...more } = {}) {
      const call = { call_id: unique("call"), tool: "Bash", args: { command }, cwd: "/home/dev/app", ...more };
      return { ...(await agent.post(`/runs/${run}/proposals`, call)), call_id: call.call_id };
    },
    observe: ({ call_id }, success, more = {}) => agent.post("/runs/run/observations", { call_id, success, ...more }),
    /** Proposes a command that is allowed, and reports its result. */
    async ran(command, success, more = {}) {
      return this.observe(
        await this.propose(command, more),
        success,
        success ? {} : { err_summary: `${command} broke` },
      );
    },
    /** A step that has drifted, and so waits for a person. */
    async drift(step_id, { pre = {}, post = {}, run = "run" } = {}) {
      await agent.post(`/runs/${run}/steps/pre`, commitment(step_id, pre));
      return (await agent.post(`/runs/${run}/steps/post`, report(step_id, { met_commitment: false, ...post }))).review;
    },
    /** Waits for the next pending review that `seen` does not hold, and adds it. */
    async nextReview(seen = new Set()) {
      for (;;) {
        const review = (await admin.get("/reviews?status=pending")).items.find(({ id }) => !seen.has(id));
        if (review) return seen.add(review.id) && review;
        await new Promise((resolve) => setTimeout(resolve, 20));
      }
    },
  };
}

export const commitment = (step_id, more = {}) => ({
  step_id,
  instruction: `Do ${step_id}`,
  interpretation: `I will do ${step_id}`,
  ...more,
});

export const report = (step_id, more = {}) => ({
  step_id,
  actual_output: `Did ${step_id}`,
  met_commitment: true,
  ...more,
});

/** Starts a run with `key`, as a client that names itself with this `Holdpoint-Client` header. */
export async function callAs({ url, key }, header, run = unique("run"), details = {}) {
  const headers = { Authorization: `Bearer ${key}`, "Holdpoint-Client": header };
  const { status, text } = await httpClient(url, key).send("PUT", `/runs/${run}`, details, { headers });
  if (status !== 200) throw new Error(text);
}
