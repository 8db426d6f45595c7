import { Problem } from "@/lib/contract/problem";
import type { Principal, Standing } from "@/lib/server/base/actor";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import { sameJson } from "@/lib/text/json";

class StandingChanged extends Problem {
  constructor() {
    super(
      "conflict",
      "The policy, the brake or your role changed while this was handled. Nothing was stored; send it again.",
    );
  }
}

const MAX_TRIES = 8;

/** Does a caller's work, and does it again from the start if their standing changes before it commits. */
export async function withStanding<Who extends Principal, Result>(
  services: Services,
  identify: () => Promise<Who>,
  work: (ctx: Ctx<Who>) => Promise<Result>,
): Promise<Result> {
  for (let tries = 1; ; tries++) {
    const version = services.access.version;
    const who = await identify();
    const standing: Standing = {
      version,
      async confirm() {
        const now = services.access.version;
        if (!sameJson(await identify(), who)) throw new StandingChanged();
        standing.version = now;
      },
    };
    try {
      return await work({ ...services, actor: { ...who, standing } });
    } catch (error) {
      if (tries === MAX_TRIES || !(error instanceof StandingChanged)) throw error;
    }
  }
}
