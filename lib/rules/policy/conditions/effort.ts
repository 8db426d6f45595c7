/** A unit is about one step of a regular expression. All of them together take a few tenths of a second. */
const UNITS_PER_CALL = 5_000_000;

export class TooMuchEffort extends Error {}

/** Bounds the work that all conditions together may spend on one call, whose arguments an agent chose. */
export class Effort {
  #left = UNITS_PER_CALL;

  /** Call it before the work. What is refused costs nothing, so one long text leaves the other arguments comparable. */
  spend(units: number): void {
    if (units > this.#left) throw new TooMuchEffort();
    this.#left -= units;
  }
}
