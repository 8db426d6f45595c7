import { json } from "node:stream/consumers";
import { localServer } from "./local-server";

const TOKEN = "github-test-token";

/**
 * A stand-in for GitHub's issues, with its paging, limits and ids. Push to `faults` to disturb the next request that
 * matches: `{on, status, headers, after, before}`. With `after` the write is kept all the same.
 */
export async function github() {
  const issues = new Map();
  const state = { association: "COLLABORATOR", permissions: {}, faults: [], requests: [] };

  function addIssue(repository = "acme/shop", more = {}) {
    const number = issues.size + 1;
    const html_url = `https://github.com/${repository}/issues/${number}`;
    const issue = {
      id: 5_000_000_000 + number,
      number,
      html_url,
      title: "Add currencies",
      body: null,
      state: "open",
      ...more,
    };
    const made = { issue, url: html_url, comments: [], blockers: [] };
    issues.set(`/repos/${repository}/issues/${number}`.toLowerCase(), made);
    return Object.assign(made, {
      comment(body, author_association = "OWNER", login = "someone") {
        const comment = {
          html_url: `${html_url}#issuecomment-${made.comments.length + 1}`,
          body,
          author_association,
          user: { login },
        };
        made.comments.push(comment);
        return comment;
      },
    });
  }

  function answer(method, url, body) {
    if (url.pathname === "/user") return [200, { login: "our-bot" }];
    const [, login] = /^\/repos\/[^/]+\/[^/]+\/collaborators\/([^/]+)\/permission$/.exec(url.pathname) ?? [];
    // On a public repository every account may read.
    if (login) return [200, { permission: state.permissions[login] ?? "read" }];
    if (body?.body?.length > 65_536) return [422, { message: "Body is too long" }];
    const [, repository, number, rest] = /^\/repos\/([^/]+\/[^/]+)\/issues(\/\d+)?(.*)/.exec(url.pathname) ?? [];
    if (repository && !number && method === "POST") return [201, addIssue(repository, body).issue];
    const found = issues.get(`/repos/${repository}/issues${number}`.toLowerCase());
    if (!found) return [404, { message: "Not Found" }];
    if (!rest) return [200, found.issue];
    if (rest === "/dependencies/blocked_by") {
      if (![...issues.values()].some(({ issue }) => issue.id === body.issue_id)) return [404, { message: "Not Found" }];
      found.blockers.push(body.issue_id);
      return [201, found.issue];
    }
    if (method === "POST") return [201, found.comment(body.body, state.association, "our-bot")];
    const [size, page] = [
      Math.min(url.searchParams.get("per_page") ?? 30, 100),
      Number(url.searchParams.get("page") ?? 1),
    ];
    const more = found.comments.length > page * size ? { Link: `<${url.pathname}?page=${page + 1}>; rel="next"` } : {};
    return [200, found.comments.slice((page - 1) * size, page * size), more];
  }

  const server = await localServer(async (request, response) => {
    const line = `${request.method} ${request.url}`;
    state.requests.push(line);
    const body = request.method === "POST" ? await json(request) : undefined;
    const index = state.faults.findIndex(({ on }) => on.test(line));
    const [fault] = index === -1 ? [] : state.faults.splice(index, 1);
    fault?.before?.();
    let reply = [401, { message: "Bad credentials" }];
    if (
      request.headers.authorization === `Bearer ${TOKEN}` &&
      request.headers["user-agent"] &&
      (!fault?.status || fault.after)
    )
      reply = answer(request.method, new URL(request.url, "http://github"), body);
    const [status, content, headers] = fault?.status ? [fault.status, { message: "A fault" }, fault.headers] : reply;
    response.writeHead(status, { "Content-Type": "application/json", ...headers }).end(JSON.stringify(content));
  });
  const settings = {
    HOLDPOINT_GITHUB_API_URL: server.url,
    HOLDPOINT_GITHUB_TOKEN: TOKEN,
    HOLDPOINT_GITHUB_REPOS: "acme/*",
  };
  return Object.assign(state, server, { addIssue, issues, settings });
}

/** A stand-in for `gh api --include`, which holds the token itself. */
export const ghScript = (url) => `#!${process.execPath}
const args = process.argv.slice(2);
const [method, body] = [args[args.indexOf("--method") + 1], args.includes("--input") ? require("node:fs").readFileSync(0) : undefined];
fetch("${url}/" + args.at(-1), { method, body, headers: { Authorization: "Bearer ${TOKEN}" } }).then(async (reply) => {
  const headers = [...reply.headers].map(([name, value]) => name + ": " + value + "\\r\\n").join("");
  process.stdout.write("HTTP/2.0 " + reply.status + " " + reply.statusText + "\\n" + headers + "\\r\\n" + (await reply.text()));
  process.exitCode = reply.ok ? 0 : 1;
});`;
