import { z } from "zod";

export const DEMO_PROJECT = { slug: "demo", name: "Demo" };

/** In the order in which they play. Each is one run. */
export const DEMO_SCENES = ["report", "push", "refund", "recovery", "gate"] as const;
export type DemoScene = (typeof DEMO_SCENES)[number];

export const demoRunId = (scene: DemoScene, take: string): string => `demo-${scene}-${take}`;

export const sceneOfRun = (id: string): DemoScene | undefined =>
  DEMO_SCENES.find((scene) => id.startsWith(demoRunId(scene, "")));

/** The agent whose refunds the demo's one rule is about. */
export const DEMO_SUPPORT_AGENT = "demo-support";

export const DemoState = z.object({
  scene: z.enum(DEMO_SCENES).nullable().describe("The scene that is playing; null once the demo has ended"),
  review_id: z.string().nullable().describe("The review on which that scene waits"),
  ticket_id: z.string().nullable().describe("The ticket on which the last scene handed its work over"),
});
export type DemoState = z.infer<typeof DemoState>;

export const DemoRemoved = z.object({
  project_removed: z.boolean().describe("False if people have put anything of their own in the demo's project"),
});
export type DemoRemoved = z.infer<typeof DemoRemoved>;
