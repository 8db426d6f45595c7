import type { RuleEffect } from "@/lib/contract/policy";
import { HOLE, isResolved } from "@/lib/rules/calls/part";
import { basesOf, hasNamedWorkspace, isWindows, isWithin, placeOf, type Site } from "@/lib/rules/calls/site";
import { otherSpellings, withoutMount, withVolume } from "@/lib/rules/windows-paths";
import { toPosix } from "@/lib/rules/workspace";
import { type Test, wildcard } from "./wildcard";

/** One name in a path. `reaches` is set where the name is itself a glob. */
type Name = { exact: string; lower: string; reaches?: Test };

const segmentsOf = (text: string) => text.split("/").filter(Boolean);

function nameOf(exact: string): Name {
  const lower = exact.toLowerCase();
  const isGlob = /[*?]/.test(lower) && /[^*]/.test(lower);
  return { exact, lower, reaches: isGlob ? wildcard(lower.replaceAll("?", "*")) : undefined };
}

/** A path of a call. It is split at most once, however many rules there are. */
export class CallPath {
  readonly resolved: boolean;
  readonly #text: string;
  readonly #lower: string;
  readonly #isGlob: boolean;
  #names?: Name[];
  #depths?: number[];

  constructor(readonly path: string) {
    this.resolved = isResolved(path);
    this.#text = this.resolved ? path : path.replaceAll(HOLE, "");
    this.#lower = this.#text.toLowerCase();
    this.#isGlob = /[*?]/.test(path);
  }

  mayContain(lowerText: string): boolean {
    return this.#isGlob || this.#lower.includes(lowerText);
  }

  /** How many names lead to each folder from which a relative pattern may start. */
  baseDepths(site: Site): number[] {
    this.#depths ??= this.resolved ? basesOf(this.path, site).map((base) => segmentsOf(base).length) : [];
    return this.#depths;
  }

  get names(): Name[] {
    this.#names ??= segmentsOf(this.#text).map(nameOf);
    return this.#names;
  }
}

const ANY_DEPTH = "**";
type Step = typeof ANY_DEPTH | ((name: Name) => boolean);

function stepOf(segment: string, effect: RuleEffect): Step {
  if (segment === ANY_DEPTH) return ANY_DEPTH;
  if (effect === "allow") {
    const matches = wildcard(segment);
    return ({ exact }) => matches(exact);
  }
  const wanted = segment.toLowerCase();
  const matches = wildcard(wanted);
  const isPlain = !wanted.includes("*");
  // A glob in the call itself may reach what a rule forbids.
  return ({ lower, reaches }) => matches(lower) || (isPlain && reaches?.(wanted) === true);
}

/** A pattern covers what is under it, so names may be left over. */
function follows(steps: Step[], names: Name[], atAnyDepth: boolean): boolean {
  let step = 0;
  let at = 0;
  // After a mismatch, the latest `**` takes one more name and the steps after it start again.
  let retryStep = atAnyDepth ? 0 : -1;
  let retryAt = 0;
  for (let test = steps[0]; test; test = steps[step]) {
    const name = names[at];
    if (test === ANY_DEPTH) {
      retryStep = ++step;
      retryAt = at;
    } else if (!name) return false;
    else if (test(name)) {
      step++;
      at++;
    } else if (retryStep === -1) return false;
    else {
      step = retryStep;
      at = ++retryAt;
    }
  }
  return true;
}

type PathTest = (path: CallPath) => boolean;

export function pathTest(given: string, effect: RuleEffect, site: Site): PathTest {
  const asWritten = patternTest(given, effect, site);
  if (!isWindows(site)) {
    // One rule serves a team on several systems.
    if (effect === "allow" || !given.includes("\\")) return asWritten;
    const withSlashes = patternTest(withVolume(given), effect, site);
    return (path) => asWritten(path) || withSlashes(path);
  }
  if (effect === "allow") return patternTest(withoutMount(given), effect, site);
  // Where the home folder is not known, it may be anyone's.
  const home = site.home.replace(/~$/, "*");
  const respelt = patternTest(withoutMount(withVolume(given)), effect, { ...site, home });
  // A pattern such as /mnt/** names no one drive, so it is set against each way of writing the path.
  const underOtherName = ({ path }: CallPath) =>
    placeOf(path, site) === "outside" && otherSpellings(path).some((each) => asWritten(new CallPath(each)));
  return (path) => asWritten(path) || respelt(path) || (/^\/(mnt|cygdrive)\b/.test(given) && underOtherName(path));
}

function patternTest(given: string, effect: RuleEffect, site: Site): PathTest {
  const careful = effect !== "allow";
  const written = careful ? toPosix(given) : given;
  const pattern = written.replace(/^~(?=\/|$)/, site.home).replace(/^\.\/|(?<=.)\/$/g, "");
  const steps = segmentsOf(pattern).map((segment) => stepOf(segment, effect));
  // Most paths lack the pattern's longest plain piece, and so need not be split at all.
  const [piece = ""] = pattern
    .toLowerCase()
    .split(/[*/]/)
    .sort((a, b) => b.length - a.length);
  if (pattern.startsWith("/"))
    return (path) => path.resolved && path.mayContain(piece) && follows(steps, path.names, false);

  const atAnyDepth = pattern.startsWith(ANY_DEPTH) || !given.replace(/\/$/, "").includes("/");
  const { workspace } = site;
  const depth = segmentsOf(workspace ?? "").length;
  return (path) => {
    if (!path.mayContain(piece)) return false;
    // An allow rule reaches no further than the starting folder, so that a worktree cannot widen it.
    const fromBase = (skipped: number) => follows(steps, path.names.slice(skipped), atAnyDepth);
    if (careful && site.checkouts.length > 0 && path.baseDepths(site).some(fromBase)) return true;
    if (path.resolved && workspace && isWithin(path.path, workspace)) return fromBase(depth);
    // A relative pattern is about the workspace. Where nobody can tell whether a path lies in it, it might.
    return careful && (atAnyDepth || !hasNamedWorkspace(site) || !path.resolved) && follows(steps, path.names, true);
  };
}
