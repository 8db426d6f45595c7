import { HOLE, type Part, risky } from "./part";
import { sendingStatements } from "./statements";

// A server on this machine often holds the only copy of its data, so a request that wipes it counts there too.

export type Request = { method: string; urls: readonly string[]; bodies: readonly string[]; isRepeated?: boolean };

const WIPES =
  /^_?(reset|clear|purge|flush(all|db)?|truncate|wipe|drop|nuke|(delete|remove|clear|destroy|reset|purge|drop)[-_]?(all|many|by[-_]query|bulk|batch|db|database|data|series)|(bulk|batch|mass)[-_]?(delete|remove|destroy))$/i;
/** One item of these is itself a store of many. */
const STORES = /^(collections|indexes|indices|databases|dbs?|tables|buckets|queues|topics|streams|schema)$/i;
const NAMES_MANY = /^_?(all|bulk|batch|everything|data|contents)$|\*|,|\[\w+-\w+\]/i;

const isPlural = (segment: string) => /^[a-z_-]+[^su]s$|^(people|children|_doc)$/i.test(segment);

function segmentsOf(url: string): string[] {
  const [path = ""] = url.replace(/^(\w+:\/\/)?[^/]*/, "").split(/[?#]/);
  return path.split("/").filter((segment) => segment !== "" && !/^(api|rest|v\d+)$/.test(segment));
}

function namesCollection(url: string): boolean {
  const segments = segmentsOf(url);
  const [last = "", before = "", store = ""] = segments.toReversed();
  if (NAMES_MANY.test(last) || STORES.test(before)) return true;
  if (/[?&](\w+_)?id=(eq\.)?[^&,.]+(&|$)/.test(url) || /^(session|logout|cache|token)$/.test(last)) return false;
  // At a server's top is a whole index or database. Under /api, a name in the singular is one thing, such as a cart.
  if (segments.length <= 1 && (last === "" || !url.includes("/api/"))) return true;
  return isPlural(last) && (!isPlural(before) || STORES.test(store));
}

/** What a mock server or a test build offers, so that each test starts afresh. */
const FOR_TESTS = /^(__\w+|_?(tests?|testing|e2e|mocks?|mockserver))$/i;
const WHOLE_SERVICE = /^_?(admin|db|database|data|store|system|dev|debug|internal|all)?$/i;

function namesWipe(url: string): boolean {
  const segments = segmentsOf(url);
  const [last = "", before = ""] = segments.toReversed();
  if (!WIPES.test(last) || /password|\/(auth|cache|\d+)\//i.test(url)) return false;
  // A game or a timer is reset too, and a cart is cleared.
  return (
    !/^_?(reset|clear)$/i.test(last) ||
    (!segments.some((segment) => FOR_TESTS.test(segment)) && (WHOLE_SERVICE.test(before) || isPlural(before)))
  );
}

/** As in a POST to `points/delete` with a filter, which takes all that match. */
const deletesMatches = ({ urls, bodies }: Request) =>
  bodies.some((body) => /<delete>\s*<query>|"delete"\s*:\s*\{\s*"query"/.test(body)) ||
  (urls.some((url) => /^(delete|remove)$/.test(segmentsOf(url).at(-1) ?? "")) &&
    bodies.some((body) => /"(filter|where|query|predicate|all|delete_?all)"\s*:/i.test(body)));

function deletesInBulk(request: Request): boolean {
  const { method, urls, isRepeated } = request;
  if (/^(GET|HEAD|OPTIONS)$/i.test(method)) return false;
  if (urls.some(namesWipe) || deletesMatches(request)) return true;
  if (method.toUpperCase() === "DELETE") return Boolean(isRepeated) || urls.length > 1 || urls.some(namesCollection);
  return Boolean(isRepeated) && urls.some((url) => segmentsOf(url).some((each) => /^(delete|destroy)$/.test(each)));
}

const decoded = (text: string) =>
  text.replaceAll("+", " ").replace(/%([0-7][\da-f])/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));

/** What a request would destroy, wherever it goes. */
export function destroyedBy(request: Request): Part[] {
  const [url = ""] = request.urls;
  // A search engine's `q` is prose. A database's `query` is run even when it comes in a GET.
  const queries = request.urls.flatMap((each) => each.match(/(?<=[?&](query|sql|statement)=)[^&]+/g) ?? []);
  const where = (url.replace(/^(\w+:\/\/)?([^/@]*@)?/, "").split("?")[0] ?? "").replaceAll(HOLE, "");
  return [
    ...sendingStatements([...request.bodies, ...queries].map(decoded)),
    ...(deletesInBulk(request) ? [risky("database", `Deletes many records at once, through ${where}`)] : []),
  ];
}
