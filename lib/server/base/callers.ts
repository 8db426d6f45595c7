import { MAX_CLIENTS_PER_KEY } from "@/lib/contract/agents";

/** `header` is the request's `Holdpoint-Client`, still as it was sent. */
export type Caller = { keyId: string; projectPk: number; header: string; runId?: string };

export type Callers = ReturnType<typeof createCallers>;

/** Gathers which clients have called, so that noting one costs its request no statement. */
export function createCallers() {
  const byKey = new Map<string, Map<string, Caller>>();
  return {
    note(caller: Caller): void {
      const ofKey = byKey.get(caller.keyId) ?? new Map<string, Caller>();
      const earlier = ofKey.get(caller.header);
      if (earlier || ofKey.size < MAX_CLIENTS_PER_KEY)
        ofKey.set(caller.header, { ...caller, runId: caller.runId ?? earlier?.runId });
      byKey.set(caller.keyId, ofKey);
    },
    /** Those noted since the last time. */
    take(): Caller[] {
      const noted = [...byKey.values()].flatMap((ofKey) => [...ofKey.values()]);
      byKey.clear();
      return noted;
    },
  };
}
