import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { program } from "@/cli/program";
import { ROUTES } from "@/lib/api/routes";
import { ServerSettings } from "@/lib/install/settings";
import { PAGES } from "../support/manual";

// `npm run docs` rewrites the generated parts.

const read = (file) => readFileSync(file, "utf8");
const code = (text) => `\`${text.replaceAll("|", "\\|")}\``;

function expectPageToEnd(page, heading, generated) {
  const written = read(page).split(heading)[0];
  return expect(`${written}${heading}\n${generated}\n`).toMatchFileSnapshot(join("../..", page));
}

test("the API's page lists every route, with its query and its fields", () => {
  const names = (schema) => Object.keys((schema?.shape ? schema : schema?.out)?.shape ?? {});
  const rows = ROUTES.map(({ method, path, summary, query, body }) => {
    const takes = [...names(query).map((name) => `?${name}`), ...names(body)];
    return `| ${code(`${method} ${path}`)} | ${summary} | ${takes.map(code).join(" ")} |`;
  });
  return expectPageToEnd(
    "docs/api.md",
    "## Routes\n",
    ["| Route | Does | Takes |", "| --- | --- | --- |", ...rows].join("\n"),
  );
});

test("the command line's page lists every command and option", () => {
  const help = program.createHelp();
  const leaves = (command) => (command.commands.length > 0 ? command.commands.flatMap(leaves) : [command]);
  const names = (command) => (command.parent ? [...names(command.parent), command.name()] : []);
  const sections = program.commands.map((group) => {
    const rows = leaves(group).flatMap((command) => {
      const operands = command.registeredArguments.map((each) =>
        each.required ? `<${each.name()}>` : `[${each.name()}]`,
      );
      const shared = command.options.filter(({ long }) => ["--project", "--json", "--context"].includes(long));
      const usage = [...names(command), ...operands, ...shared.map(({ long }) => `[${long}]`)].join(" ");
      const options = command.options.filter((option) => !shared.includes(option));
      return [
        `| **${code(usage)}** | ${command.description()} |`,
        ...options.map(
          (option) =>
            `| &emsp;${code(option.flags)} | ${option.mandatory ? "required: " : ""}${help.optionDescription(option)} |`,
        ),
      ];
    });
    return [
      `### ${[group.name(), ...group.aliases()].join(", or ")}`,
      "",
      "| Command and options | Meaning |",
      "| --- | --- |",
      ...rows,
    ].join("\n");
  });
  return expectPageToEnd("docs/cli.md", "## Commands\n", sections.join("\n\n"));
});

test.each([".env.example", "docs/settings.md"])("%s lists every setting", (file) => {
  const listed = new Set(read(file).match(/\w+/g));
  expect(Object.keys(ServerSettings.shape).filter((name) => !listed.has(name))).toEqual([]);
});

test.each(PAGES)("every link and file that %s names is there", (page) => {
  const anchorsOf = (file) =>
    (read(file).match(/^#+ .*/gm) ?? []).map((line) =>
      line
        .toLowerCase()
        .replace(/^#+ |[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, path, anchor]) => {
    const file = path ? join(dirname(page), path) : page;
    return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
  });
  const files = [...read(page).matchAll(/`((?:app|bench|cli|components|db|lib|sdk|tests)\/[\w/.-]+\.tsx?)`/g)];
  expect([...broken, ...files.filter(([, file]) => !existsSync(file))].map(([text]) => text)).toEqual([]);
});

test("the manual's index has every page", () => {
  const unlisted = readdirSync("docs").filter((name) => !read("docs/README.md").includes(`(${name})`));
  expect(unlisted).toEqual(["README.md", "card.png"]);
});
