// Apart from the schemas, because the hook needs these names and must not load Zod.

/** From the loosest to the tightest. */
export const MODES = ["unsupervised", "supervised", "human"] as const;
export type Mode = (typeof MODES)[number];
