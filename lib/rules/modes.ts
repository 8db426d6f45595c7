import { MODES, type Mode } from "@/lib/contract/runs";

export function tighter(a: Mode, b: Mode): Mode {
  return MODES.indexOf(a) >= MODES.indexOf(b) ? a : b;
}
