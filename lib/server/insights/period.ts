export const DAY_MS = 86_400_000;

/** When a period of whole days in UTC begins, if today is its last. */
export const startOfPeriod = (days: number): string =>
  new Date((Math.floor(Date.now() / DAY_MS) - days + 1) * DAY_MS).toISOString();
