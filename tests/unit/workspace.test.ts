import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { classCall } from "@/lib/rules/calls/class-call";
import { checkoutsFor, fixedStart } from "@/lib/rules/checkouts";
import { assess, routeAlone } from "@/lib/rules/recovery/assess";
import { replay } from "@/lib/rules/recovery/replay";

const [ROOT, BESIDE, NESTED, SCRATCH] = [
  "/home/dev/shop",
  "/home/dev/shop-fix",
  "/home/dev/shop/tmp/try",
  "/tmp/job/a",
];
const ALONE = { workspace: `${ROOT}/web` };
const REPOSITORY = { ...ALONE, checkouts: [ROOT, BESIDE, NESTED, SCRATCH] };

const write = (file_path) => ({ tool: "Write", args: { file_path, content: "" } });
const bash = (command) => ({ tool: "Bash", args: { command } });
const route = (call, rules = [], where = REPOSITORY) =>
  routeAlone(assess(typeof call === "string" ? bash(call) : call, { ...where, agent: "", rules }), rules).verdict.route;

describe("in a repository with worktrees", () => {
  test.each([
    "touch ../api/a.go",
    `cd ${BESIDE} && npm install && rm -rf node_modules && git commit -am Fix`,
    `${BESIDE}/scripts/generate.sh`,
    'cd "$(git rev-parse --show-toplevel)" && touch a',
    `mv a.ts ${BESIDE}/web/`,
    `rm ${ROOT}/*.log`,
    "git worktree add ../../shop-tax -b tax",
    "git worktree add ../../.worktrees/tax",
    "git worktree add -b tax ../../shop-tax && cd ../../shop-tax && npm install",
    "mkdir -p ~/.claude/agent-memory/tester && touch ~/.claude/agent-memory/tester/MEMORY.md",
    "rm ~/.claude/projects/-shop/memory/old.md",
  ])("%s passes", (command) => expect(route(command)).toBe("allow"));

  test.each([
    "touch /home/dev/shop-other/a",
    ...[ROOT, BESIDE, NESTED, SCRATCH, `${ROOT}/tmp`, `${ROOT}/tmp/*`, "/tmp/job", "/tmp/j*", `${NESTED}/src`].map(
      (path) => `rm -rf ${path}`,
    ),
    `echo gitdir: /home/dev/other/.git > ${BESIDE}/.git`,
    "echo /home/dev/other/.git > ../.git/worktrees/a/gitdir",
    "git worktree repair",
    `git worktree move ${BESIDE} ~/.config/autostart`,
    "git worktree add ~/.config/autostart",
    "git worktree add ~/bin",
    "git worktree add /opt/a",
    "git -C ~/other worktree add ../other-fix",
    "git worktree add ~/other; touch ~/other/a",
    "git worktree add ~/other || touch ~/other/a",
    "git worktree add ~/other && true || touch ~/other/a",
    "git status || git worktree add ~/other && touch ~/other/a",
    "! git worktree add ~/other && touch ~/other/a",
    "git worktree add ~/other | cat && touch ~/other/a",
    "git worktree add -h ~/other && touch ~/other/a",
    "touch ../.claude/hooks/before.sh",
    "touch ~/.claude/settings.json",
    "touch ~/.claude/plans/../CLAUDE.md",
    "rm -rf ~/.claude/projects/-shop/memory",
  ])("%s is held", (command) => expect(route(command)).toBe("review"));

  test("a home, settings or system folder is never a checkout", () => {
    for (const top of [
      "/home/dev",
      "/",
      "/etc/nginx",
      "/home/dev/.config",
      "/home/dev/.config/autostart",
      "/home/dev/Documents",
    ])
      expect(route(write(`${top}/a`), [], { ...ALONE, checkouts: [top] })).toBe("review");
    const kept = "/home/dev/.codex/worktrees/a";
    expect(route(write(`${kept}/a`), [], { ...ALONE, checkouts: [kept] })).toBe("allow");
  });

  test("checkouts on Windows are found in any spelling", () => {
    const where = { workspace: "D:\\shop\\web", checkouts: ["D:/shop", "E:\\Fix"] };
    expect(["/d/shop/a", "e:\\fix\\a", "E:\\fixes\\a"].map((path) => route(write(path), [], where))).toEqual([
      "allow",
      "allow",
      "review",
    ]);
  });
});

describe("the way back", () => {
  const where = { workspace: ROOT };
  test.each([
    "cd /opt && ls && cd - && touch a",
    "pushd /opt; pushd /etc; popd; popd; touch a",
    "git stash && cd web && go vet; cd .. && git stash pop",
  ])("is known in %s", (command) => expect(route(command, [], where)).toBe("allow"));

  test.each([
    "cd - && touch a",
    "popd; touch a",
    `cd /opt; cd ${ROOT}; cd -; touch a`,
    "cd web; OLDPWD=/opt; cd -; touch a",
    "pushd /opt; pushd /etc; popd; touch a",
    "pushd /opt; popd -n; touch a",
    "pushd /opt; pushd +1; popd; touch a",
    "pushd /opt; true && popd; touch a",
    "cd .. && git add -A",
    "true && cd web; cd .. && touch a",
  ])("is not taken for granted in %s", (command) => expect(route(command, [], where)).toBe("review"));
});

test("a worktree in macOS's /tmp goes by both of its names", () => {
  expect(route("rm -rf /tmp/fix", [], { ...ALONE, checkouts: ["/private/tmp/fix"] })).toBe("review");
});

describe("rules", () => {
  test.each([`${ROOT}/web`, ROOT, BESIDE, `${BESIDE}/web`, NESTED])("that deny lead from %s", (base) => {
    expect(route(write(`${base}/db/a.sql`), [{ effect: "deny", path: "db/**" }])).toBe("deny");
    expect(route(`rm ${base}/db/a.sql`, [{ effect: "deny", command: "rm db/a.sql" }])).toBe("deny");
    expect(route(write(`${base}/lib/db/a.sql`), [{ effect: "deny", path: "db/**" }])).toBe("allow");
  });

  test("that deny reach into a worktree that the same call makes", () => {
    expect(route("git worktree add ~/new && touch ~/new/db/a", [{ effect: "deny", path: "db/**" }])).toBe("deny");
  });

  test("never loosen because the workspace has grown", () => {
    const names = fc.array(fc.constantFrom("web", "db", "tmp", "try", "shop", ".env"), { minLength: 1, maxLength: 3 });
    const paths = fc.tuple(fc.constantFrom(ROOT, BESIDE, "/home/dev"), names).map((parts) => parts.flat().join("/"));
    const patterns = fc.tuple(fc.constantFrom("", "**/", "*/"), names).map(([start, rest]) => start + rest.join("/"));
    const consent = (effect, pattern, path, where) =>
      assess(bash(`rm -r ${path}; cat ${path}`), { ...where, agent: "", rules: [{ effect, path: pattern }] }).weigh();
    fc.assert(
      fc.property(patterns, paths, (pattern, path) => {
        if (consent("deny", pattern, path, ALONE).denying)
          expect(consent("deny", pattern, path, REPOSITORY).denying).toBeDefined();
        if (consent("allow", pattern, path, REPOSITORY).allowing) expect(path.startsWith(ALONE.workspace)).toBe(true);
      }),
      { numRuns: 500 },
    );
  });
});

test("the root is fixed with the workspace, and only its own repository's worktrees count", () => {
  const checkout = { git_dir: `${ROOT}/.git`, root: ROOT, worktrees: [BESIDE] };
  const start = fixedStart({}, { ...ALONE, checkout });
  expect(checkoutsFor(start, checkout)).toEqual([ROOT, BESIDE]);
  expect(checkoutsFor(start, { git_dir: "/srv/a/.git", root: "/srv/a", worktrees: ["/srv/a"] })).toEqual([ROOT]);
  expect(checkoutsFor(fixedStart(ALONE, { ...ALONE, checkout }), checkout)).toBeUndefined();
  for (const root of ["/home/dev", BESIDE, "shop"])
    expect(fixedStart({}, { ...ALONE, checkout: { ...checkout, root } })).toEqual(ALONE);
});

test.each([
  ["git worktree add ../shop-fix", true, undefined, 0],
  ["git fetch && git worktree add -b fix ../shop-fix origin/main 2>&1", true, undefined, 0],
  ["git worktree add ../shop-fix | tail", true, "Preparing worktree (new branch 'a')\nHEAD is now at 1234567 A", 0],
  ["git worktree add ../shop-fix", false, undefined, 1],
  ["git worktree add ../shop-fix || true", true, "Preparing worktree (new branch 'a')\nfatal: already exists", 1],
  ["echo git worktree add ../shop-fix", true, undefined, 1],
])("a recording gains a worktree only by proof: %s, %s", (command, success, output, held) => {
  const calls = [{ ...bash(command), success, output }, write(`${BESIDE}/a`)];
  const played = replay(calls.map((call) => ({ ...call, session: "a", workspace: ROOT })));
  expect(played.held.filter(({ tool }) => tool === "Write")).toHaveLength(held);
});

test("a worktree's top is what git says there", () => {
  const { parts } = classCall(bash(`cd ${BESIDE}/web && touch "$(git rev-parse --show-toplevel)/a"`), REPOSITORY);
  expect(parts.at(-1).path).toBe(`${BESIDE}/a`);
});
