import type { StagePlace } from "@/lib/contract/gates";

// A gate's series is its stage and phase, so that the strip can be drawn without reading any artifact.

/** The number 1 and the text "1" name the same phase. */
export const seriesOf = ({ stage, phase }: StagePlace) =>
  JSON.stringify(phase === undefined ? [stage] : [stage, String(phase)]);

export function placeOf(series: string): StagePlace {
  const [stage, phase] = JSON.parse(series);
  return { stage, phase };
}

export const gateIdentity = (requestId: string) => `gate:${requestId}`;
