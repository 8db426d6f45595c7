import { MODES, type Mode } from "@/lib/contract/modes";

export function tighter(a: Mode, b: Mode): Mode {
  return MODES.indexOf(a) >= MODES.indexOf(b) ? a : b;
}
