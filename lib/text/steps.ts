/** Work that yields wherever it may be paused, so that the server can serve others meanwhile. */
export type Steps<Result> = Generator<void, Result, void>;

/** Does all the steps at once. */
export function atOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
