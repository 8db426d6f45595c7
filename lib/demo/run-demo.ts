import { DEMO_SCENES, type DemoScene, demoRunId } from "@/lib/contract/demo";
import { SCENE_TEXT } from "@/lib/wording/demo";
import { Holdpoint, StoppedError } from "@/sdk";
import { hasCode, messageOf } from "@/sdk/errors";
import { Transport } from "@/sdk/transport";
import { gate } from "./scenes/gate";
import { push } from "./scenes/push";
import { recovery } from "./scenes/recovery";
import { refund } from "./scenes/refund";
import { report } from "./scenes/report";
import { type Scene, Stage } from "./stage";

const SCENES: Record<DemoScene, Scene> = { report, push, refund, recovery, gate };

type DemoOptions = { url: string; key: string; signal?: AbortSignal; say?: (line: string) => void };

/**
 * Plays scripted agents that touch nothing, and that really wait for each decision. Stopping a run ends only its scene,
 * and a card that nobody answers ends the demo. Resolves to whether every run was completed.
 */
export async function runDemo({ say = () => {}, ...connection }: DemoOptions): Promise<boolean> {
  const [holdpoint, transport] = [new Holdpoint(connection), new Transport(connection)];
  const take = Date.now().toString(36);
  let allCompleted = true;
  for (const [index, name] of DEMO_SCENES.entries()) {
    const { title, advice } = SCENE_TEXT[name];
    say(`\n${index + 1} of ${DEMO_SCENES.length}: ${title}. ${advice}`);
    const run = await holdpoint.run(demoRunId(name, take), SCENES[name].details);
    let isUnanswered = false;
    try {
      await SCENES[name].play(new Stage({ holdpoint, transport, run, say }));
      await run.end("completed");
    } catch (error) {
      if (!hasCode(error, "stopped") && !hasCode(error, "attempts_exhausted")) throw error;
      say(messageOf(error));
      await run.end("aborted");
      isUnanswered = error instanceof StoppedError && error.details.review?.status === "expired";
    }
    const { status } = await run.info();
    say(`The run is ${status}.`);
    allCompleted &&= status === "completed";
    if (isUnanswered) break;
  }
  return allCompleted;
}
