import { win32 } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { classCall } from "@/lib/rules/calls/class-call";
import { locate, placeOf, siteOf } from "@/lib/rules/calls/site";
import { assess, routeAlone } from "@/lib/rules/recovery/assess";
import { canBeWorkspace } from "@/lib/rules/workspace";

const WINDOWS = { workspace: "D:\\work\\Shop" };
const site = siteOf(WINDOWS);
const at = (path, { cwd, home } = site) => locate(path, cwd, home);
const write = (file_path) => ({ tool: "Write", args: { file_path, content: "" } });
const bash = (command) => ({ tool: "Bash", args: { command } });
const hazards = (call, where = WINDOWS) => classCall(call, where).parts.flatMap(({ hazard }) => hazard ?? []);
const route = (rule, call) => routeAlone(assess(call, { ...WINDOWS, agent: "", rules: [rule] }), [rule]).verdict.route;

test.each([
  ["src\\a.ts", "/d:/work/Shop/src/a.ts"],
  ["..\\..\\..\\..\\tmp\\a", "/d:/tmp/a"],
  ["\\Windows\\a", "/d:/Windows/a"],
  ["d:a.ts", "/d:/work/Shop/a.ts"],
  ["D:", "/d:"],
  ["/d/../c/Windows", "/c:/Windows"],
  ["\\\\nas\\team\\..\\..\\a", "/unc:/nas/team/a"],
  ["//nas/team/a", "/unc:/nas/team/a"],
  ["\\\\?\\UNC\\nas\\team\\a", "/unc:/nas/team/a"],
  ["~\\notes", "/c:/Users/~/notes"],
  ["%temp%\\a", "/c:/Users/~/AppData/Local/Temp/a"],
  ["$env:SystemRoot\\a", "/c:/Windows/a"],
  [".env. ", "/d:/work/Shop/.env"],
  [".env::$DATA", "/d:/work/Shop/.env"],
  ["/tmp/a", "/tmp/a"],
])("%s leads to %s", (path, wanted) => expect(at(path)).toBe(wanted));

test.each(["E:notes", "%OUT%\\a", "$env:OUT\\a"])("%s cannot be known", (path) =>
  expect(placeOf(at(path), site)).toBe("unresolved"),
);

describe("every spelling of a path", () => {
  const STARTS = ["D:\\", "d:/", "/d/", "/D/", "/mnt/d/", "/cygdrive/d/", "\\\\?\\D:\\", "\\\\localhost\\d$\\", "/d:/"];
  const spellings = (path) =>
    fc.tuple(fc.constantFrom(...STARTS), fc.infiniteStream(fc.nat(3))).map(([start, dice]) => {
      const roll = () => dice.next().value;
      const names = path.split("/").map((name) => (roll() === 0 ? name.toUpperCase() : name));
      return start + names.reduce((sofar, name) => sofar + ["/", "\\", "\\.\\", "/x\\..\\"][roll()] + name);
    });

  test.each([
    ["work/shop/src/a.ts", []],
    ["work/shop-old/a.ts", ["outside"]],
    ["work/a.ts", ["outside"]],
    ["work/shop/.claude/settings.json", ["gate"]],
    ["work/shop/.git/hooks/pre-commit", ["history"]],
    ["Users/dev/AppData/Local/Temp/a.txt", []],
  ])("to %s is classed alike", (path, wanted) => {
    fc.assert(
      fc.property(spellings(path), (spelt) => {
        expect(hazards(write(spelt))).toEqual(wanted);
        expect(hazards(bash(`echo a > '${spelt}'`))).toEqual(wanted);
      }),
    );
  });

  test("of the workspace is held when it is deleted", () => {
    fc.assert(fc.property(spellings("work/shop"), (spelt) => hazards(bash(`rm -rf '${spelt}'`)).includes("delete")));
  });

  test("meets a deny rule, however that is spelt", () => {
    const patterns = ["db/**", "db\\**", "D:\\work\\shop\\db", "/d/work/shop/db/**", "/mnt/d/work/shop/db"];
    fc.assert(
      fc.property(fc.constantFrom(...patterns), spellings("work/shop/db/a.sql"), (path, spelt) => {
        expect(route({ effect: "deny", path }, write(spelt))).toBe("deny");
      }),
    );
  });
});

test("a path leads where Node says that it does on Windows", () => {
  const names = fc.array(fc.constantFrom("a", "B c", "..", ".", "d", "tmp"), { minLength: 1, maxLength: 8 });
  const starts = fc.constantFrom("", "\\", "c:\\", "d:/", "\\\\nas\\team\\");
  fc.assert(
    fc.property(starts, names, fc.constantFrom("/", "\\"), (start, parts, slash) => {
      const path = start + parts.join(slash);
      const wanted = win32.resolve("d:\\work\\Shop", path).replaceAll("\\", "/").replace(/\/$/, "");
      expect(at(path)).toBe(wanted.startsWith("//") ? `/unc:${wanted.slice(1)}` : `/${wanted}`);
    }),
  );
});

test("any text gives a path that leads to itself, or one that cannot be known", () => {
  const pieces = fc.constantFrom("\\", "/", "..", ".", "d", "D:", "?", "mnt", "~", "%TEMP%", "UNC", " ", "$", "a");
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 10 }), (text) => {
      const path = at(text.join(""));
      expect(placeOf(at(path), site)).toBe(placeOf(path, site));
    }),
    { numRuns: 2_000 },
  );
});

test("Linux keeps its own /d, /mnt/d, case and backslashes", () => {
  for (const workspace of ["/d/shop", "/mnt/d/shop"]) {
    expect(hazards(write(`${workspace}/a\\..\\..\\b`), { workspace })).toEqual([]);
    for (const path of ["D:\\shop\\a", "/d/SHOP/a", "/mnt/d/SHOP/a", "/cygdrive/d/shop/a"])
      expect(hazards(write(path), { workspace })).toEqual(["outside"]);
  }
  expect(hazards(write("/mnt/d/shop/a"), { workspace: "/d/shop" })).toEqual(["outside"]);
  expect(hazards(write("D:\\shop\\a"), { workspace: "/d/shop", cwd: "D:\\shop" })).toEqual([]);
});

test("Git Bash knows Windows's variables, and NUL is no file", () => {
  expect(hazards(bash('echo a > "$TEMP/a"; rm -rf "$LOCALAPPDATA/Temp/job"; cd /c; ls > NUL'))).toEqual([]);
  expect(hazards(bash('rm -rf "$TEMP"'))).toEqual(["delete"]);
  expect(hazards(bash('echo a > "$APPDATA/a"'))).toEqual(["outside"]);
  expect(hazards(bash("cat /c/Users/dev/.npmrc"))).toEqual(["secrets"]);
});

test("Windows's own folders are no workspace, and no grant covers them", () => {
  const own = [
    "C:\\",
    "c:\\WINDOWS\\System32",
    "C:\\ProgramData\\a",
    "C:\\Users\\dev",
    "C:\\Users\\dev\\AppData\\Roaming",
  ];
  const more = ["/c/Users/dev", "/mnt/c/Users/dev", "\\\\nas\\team", "\\\\wsl$\\Ubuntu\\etc\\a", "C:\\Users\\dev\\.\\"];
  expect([...own, ...more].filter(canBeWorkspace)).toEqual([]);
  for (const folder of ["C:\\dev\\app", "/mnt/c/dev/app", "\\\\nas\\team\\app", "\\\\wsl$\\Ubuntu\\home\\dev\\app"])
    expect(hazards(write(`${folder}/a.ts`), { workspace: folder })).toEqual([]);
  const scopeFor = (folder) => classCall(write(`${folder}\\a.txt`), WINDOWS).parts[0].scope;
  expect(own.filter(scopeFor)).toEqual([]);
  expect(scopeFor("D:\\reports")).toBeDefined();
});

test("a deny rule with backslashes also holds on Linux", () => {
  const rules = [{ effect: "deny", path: "db\\**" }];
  expect(assess(write("db/a"), { workspace: "/srv/shop", agent: "", rules }).weigh().denying).toBeDefined();
});

test("rules that were written for one spelling keep their reach", () => {
  expect(route({ effect: "deny", path: "/mnt/**" }, write("/mnt/e/a"))).toBe("deny");
  expect(route({ effect: "deny", path: "/mnt/**" }, write("a"))).toBe("allow");
  expect(route({ effect: "deny", path: "~/notes/**" }, write("C:\\Users\\dev\\notes\\a"))).toBe("deny");
  expect(route({ effect: "deny", command: "rm /e/data" }, bash("cd /e && rm data"))).toBe("deny");
  expect(route({ effect: "allow", path: "/e/out/**" }, write("/e/out/a"))).toBe("allow");
  expect(route({ effect: "allow", path: "/e/out/**" }, write("/e/out/..\\a"))).toBe("review");
  expect(route({ effect: "allow", path: "E:\\out\\**" }, write("E:\\out\\a"))).toBe("review");
});
