import { describeHarness } from "@/lib/wording/agents";

type Setting = { url: string; project: { slug: string; name: string }; key: string | undefined };

/** Text between backticks in `about` is shown as code. The step that `makesKey` has its `code` once there is a key. */
export type Step = { title: string; about?: string; code?: string; makesKey?: true };

export type Recipe = { label: string; caveat?: string; steps(setting: Setting): Step[] };

const logIn = ({ url, project }: Setting): Step[] => [
  { title: "Install the client", about: "It needs Node 20.19 or later.", code: `npm install -g ${url}/client.tgz` },
  {
    title: "Log in",
    about: `Open the link that it prints, and choose the project ${project.name}. The machine gets a key in your name.`,
    code: `holdpoint login ${url}`,
  },
];

type Particulars = { where?: string; trust?: Step };

function codingAgent(
  harness: string,
  { where = "in the folder where the agent starts", trust }: Particulars = {},
): Recipe {
  const label = describeHarness(harness);
  return {
    label,
    steps: (setting) => [
      ...logIn(setting),
      {
        title: `Connect ${label}`,
        about: `Run this ${where}. Add \`--global\` to cover every folder.`,
        code: `holdpoint connect ${harness} --project ${setting.project.slug}`,
      },
      ...(trust ? [trust] : []),
      {
        title: "Check that calls are held",
        about: `Run this in the same folder. Then start a new ${label} session, and give it a task.`,
        code: `holdpoint doctor ${harness}`,
      },
    ],
  };
}

const makeKey = ({ url, key }: Setting): Step => ({
  title: "Give the agent a key",
  about: key
    ? "Run this where the agent starts. The key is shown only now, as Holdpoint keeps just a hash of it."
    : "The key is in your name. An agent can report and ask with it, and never decide.",
  code: key && `export HOLDPOINT_URL=${url}\nexport HOLDPOINT_KEY=${key}`,
  makesKey: true,
});

const TYPESCRIPT = `import { Holdpoint } from "holdpoint/sdk";

const run = await new Holdpoint().run(\`hello-\${Date.now()}\`, { goal: "Say hello" });
await run.end();`;

const PYTHON = `import time
from holdpoint import Holdpoint

run = Holdpoint().run(f"hello-{int(time.time())}", goal="Say hello")
run.end()`;

const HTTP = `curl -X PUT "$HOLDPOINT_URL/api/v1/runs/hello-$(date +%s)" \\
  -H "Authorization: Bearer $HOLDPOINT_KEY" \\
  -H "Holdpoint-Client: harness=http&machine=$(uname -n)" \\
  -d '{"goal": "Say hello"}'`;

/** By the harness that the client will name in its first call. */
export const RECIPES = {
  "claude-code": codingAgent("claude-code"),
  codex: codingAgent("codex", {
    trust: {
      title: "Trust the hooks",
      about:
        "Start `codex` there, trust the folder, type `/hooks`, and trust Holdpoint's hooks. Until then Codex skips them silently, and nothing is held.",
    },
  }),
  gemini: codingAgent("gemini", {
    trust: {
      title: "Trust the folder",
      about:
        "Start `gemini` there, and trust the folder when it asks. In a folder that it does not trust, no hook runs, and nothing is held.",
    },
  }),
  copilot: codingAgent("copilot", {
    where: "at the top of the repository",
    trust: {
      title: "Trust the folder",
      about:
        "Start `copilot` there, and have it remember that you trust the folder. Until then it skips the folder's hooks silently, and nothing is held.",
    },
  }),
  cursor: {
    ...codingAgent("cursor"),
    caveat: "These hooks follow Cursor's documentation, and were not tried against the real program.",
  },
  "mcp-proxy": {
    label: "MCP server",
    steps: (setting) => [
      ...logIn(setting),
      {
        title: "Put the proxy in front of the server",
        about:
          "In your MCP client's settings, start the server this way, with its name in those settings as `NAME` and its own command as `COMMAND`. For an HTTP server, put `--url URL` in place of `-- COMMAND`.",
        code: `holdpoint mcp-proxy --project ${setting.project.slug} --name NAME -- COMMAND`,
      },
      { title: "Make a first call", about: "Restart the MCP client, and have it use one of the server's tools." },
    ],
  },
  typescript: {
    label: describeHarness("typescript"),
    steps: (setting) => [
      { title: "Install the SDK", code: `npm install ${setting.url}/client.tgz` },
      makeKey(setting),
      { title: "Make a first call", about: "Save this as `hello.mjs`, and run `node hello.mjs`.", code: TYPESCRIPT },
    ],
  },
  python: {
    label: describeHarness("python"),
    steps: (setting) => [
      {
        title: "Install the SDK",
        about: "Run this in a clone of Holdpoint's repository. It needs Python 3.10 or later.",
        code: "pip install ./sdk/python",
      },
      makeKey(setting),
      { title: "Make a first call", about: "Save this as `hello.py`, and run `python hello.py`.", code: PYTHON },
    ],
  },
  http: {
    label: describeHarness("http"),
    steps: (setting) => [makeKey(setting), { title: "Make a first call", code: HTTP }],
  },
} satisfies Record<string, Recipe>;

export type Choice = keyof typeof RECIPES;

export const CHOICES = Object.keys(RECIPES) as Choice[];
