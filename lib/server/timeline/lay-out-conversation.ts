/** A longer stretch of reads takes several entries, so that a page stays small. */
export const MAX_FOLDED_READS = 40;

export type StepOutline = { pk: number; position: number; startedAt: number; reportedAt: number | null };

export type CallOutline = {
  id: string;
  attemptPk: number | null;
  /** For a call outside any step: the position that it follows. */
  afterPosition: number;
  at: number;
  /** A routine read that did not fail. */
  folds: boolean;
  /** The task and the name of the sub-agent that made it, if one did. */
  task: string;
  subAgent: string | null;
};

/** An entry of the conversation, before its content is read. */
export type Slot<Moment> =
  | { type: "prompt" | "report"; step: StepOutline }
  | { type: "calls"; calls: CallOutline[]; step: StepOutline | null; nested: boolean }
  | { type: "sub_agent"; first: CallOutline; count: number }
  | { type: "moment"; moment: Moment };

function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Each sub-agent's calls are gathered where it began, since those of parallel sub-agents arrive shuffled. */
function layOutCalls(calls: readonly CallOutline[], step: StepOutline | null): Slot<never>[] {
  const slots: Slot<never>[] = [];
  function add(call: CallOutline, nested: boolean) {
    const last = slots.at(-1);
    const fold = last?.type === "calls" && last.nested === nested && last.calls[0]?.folds ? last.calls : undefined;
    if (call.folds && fold && fold.length < MAX_FOLDED_READS) fold.push(call);
    else slots.push({ type: "calls", calls: [call], step, nested });
  }
  const tasks = groupBy(calls, (call) => call.subAgent && call.task);
  for (const call of calls) {
    const ofSubAgent = call.subAgent ? tasks.get(call.task) : undefined;
    if (!ofSubAgent) add(call, false);
    else if (ofSubAgent[0] === call) {
      slots.push({ type: "sub_agent", first: call, count: ofSubAgent.length });
      for (const each of ofSubAgent) add(each, true);
    }
  }
  return slots;
}

/** Null where no moment may come before the slot: inside a sub-agent's work. */
function timeOf(slot: Slot<never>): number | null {
  if (slot.type === "prompt") return slot.step.startedAt;
  if (slot.type === "report") return slot.step.reportedAt;
  if (slot.type === "sub_agent") return slot.first.at;
  return slot.type === "calls" && !slot.nested ? (slot.calls[0]?.at ?? null) : null;
}

/** The order of a run's story. Each list arrives oldest first. */
export function layOutConversation<Moment extends { at: string }>(run: {
  steps: readonly StepOutline[];
  calls: readonly CallOutline[];
  moments: readonly Moment[];
}): Slot<Moment>[] {
  const ofStep = groupBy(run.calls, (call) => call.attemptPk);
  const loose = groupBy(ofStep.get(null) ?? [], (call) => Math.min(call.afterPosition, run.steps.length));
  const work = [
    ...layOutCalls(loose.get(0) ?? [], null),
    ...run.steps.flatMap((step, index): Slot<never>[] => [
      { type: "prompt", step },
      ...layOutCalls(ofStep.get(step.pk) ?? [], step),
      { type: "report", step },
      ...layOutCalls(loose.get(index + 1) ?? [], null),
    ]),
  ];

  const slots: Slot<Moment>[] = [];
  let next = 0;
  function addMomentsBefore(time: number) {
    for (let moment = run.moments[next]; moment && Date.parse(moment.at) < time; moment = run.moments[++next])
      slots.push({ type: "moment", moment });
  }
  for (const slot of work) {
    addMomentsBefore(timeOf(slot) ?? Number.NEGATIVE_INFINITY);
    slots.push(slot);
  }
  addMomentsBefore(Number.POSITIVE_INFINITY);
  return slots;
}
