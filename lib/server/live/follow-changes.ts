import { HEARTBEAT_MS, type LiveUpdate } from "@/lib/contract/projects";
import { projectsOf } from "@/lib/server/access/enter-project";
import type { Principal } from "@/lib/server/base/actor";
import { ANYTHING } from "@/lib/server/base/bus";
import type { Services } from "@/lib/server/base/ctx";

const QUIET_MS = 150;

/**
 * Sends the ids of what changes in a person's projects: at once, then at most every QUIET_MS. An empty update is a heartbeat.
 * `recheck` is asked with each heartbeat, so that a stream does not outlive its session or role. Resolves when the stream ends.
 */
export async function followChanges(
  ctx: Services,
  recheck: () => Promise<Principal>,
  send: (update: LiveUpdate) => void,
  signal: AbortSignal,
): Promise<void> {
  const { bus, closing } = ctx;
  const loadSlugs = async () =>
    new Map((await projectsOf({ ...ctx, actor: await recheck() })).map(({ pk, slug }) => [pk, slug]));
  const { id } = await recheck();
  let slugs = await loadSlugs();
  const gathered = new Map<string, { runs: Set<string>; reviews: boolean }>();
  let quiet: NodeJS.Timeout | undefined;

  function flush(access?: boolean) {
    const projects = [...gathered].map(([slug, { runs, reviews }]) => [slug, { runs: [...runs], reviews }]);
    gathered.clear();
    send({ projects: Object.fromEntries(projects), access });
    clearTimeout(quiet);
    quiet = setTimeout(() => {
      quiet = undefined;
      if (gathered.size > 0) flush();
    }, QUIET_MS);
  }

  const unsubscribe = bus.subscribe((change) => {
    if (change.affects === id || change === ANYTHING) void renew(true);
    const slug = slugs.get(change.project);
    if (!slug) return;
    if (change.everything) return flush(true);
    const entry = gathered.get(slug) ?? { runs: new Set<string>(), reviews: false };
    if (change.run) entry.runs.add(change.run);
    entry.reviews ||= Boolean(change.review);
    gathered.set(slug, entry);
    quiet ??= setTimeout(flush);
  });
  flush();

  const { promise: ended, resolve: end } = deferred();
  async function renew(access?: boolean) {
    try {
      slugs = await loadSlugs();
      flush(access);
    } catch {
      end();
    }
  }
  const heartbeat = setInterval(renew, HEARTBEAT_MS);
  for (const reason of [signal, closing]) reason.addEventListener("abort", end);
  if (!signal.aborted && !closing.aborted) await ended;

  closing.removeEventListener("abort", end);
  clearInterval(heartbeat);
  clearTimeout(quiet);
  unsubscribe();
}

function deferred() {
  let resolve = () => {};
  const promise = new Promise<void>((done) => {
    resolve = done;
  });
  return { promise, resolve };
}
