import {
  type SnapshotState,
  SUMMARY_LEVELS,
  SUMMARY_LIMITS,
  type SummaryLevel,
  type Task,
  type TaskStatus,
} from "@/lib/contract/contexts";
import { head, oneLine } from "@/lib/text/plain";
import { maskerFor, valueText } from "@/lib/wording/snapshot-text";

/** Lines are cut to this many characters before any item is left out, and grow again if there is room. */
const USUAL_LENGTH = 160;
/** No summary has room for more of one text. */
const MAX_LENGTH = 24_000;

type Section = {
  name: string;
  from: SummaryLevel;
  /** A lower rank is cut later. Sections of one rank give way in turns. */
  rank: number;
  size: number;
  line(index: number): string;
};

function sectionsOf(state: SnapshotState, active: Task | undefined, mask: ReturnType<typeof maskerFor>): Section[] {
  const section = <Item>(
    name: string,
    from: SummaryLevel,
    rank: number,
    items: Item[],
    write: (item: Item) => string,
  ): Section => ({
    name,
    from,
    rank,
    size: items.length,
    line: (index) => write(items[index] as Item),
  });
  const tasks = (name: string, status: TaskStatus, from: SummaryLevel, rank: number) => {
    const all = state.tasks.filter((task) => task.status === status && task !== active);
    // Among completed tasks, the latest tell the most, so they are kept longest.
    return section(name, from, rank, status === "completed" ? all.reverse() : all, taskText);
  };
  // Short variables are most often the ones that steer the work.
  const variables = Object.entries(state.variables).map(([name, value]) => ({
    name,
    value,
    isLong: valueText(value).length > USUAL_LENGTH,
  }));
  return [
    section("notes", "full", 1, state.notes ? [state.notes] : [], String),
    tasks("other tasks in progress", "in_progress", "compact", 1),
    tasks("blocked tasks", "blocked", "compact", 2),
    tasks("pending tasks", "pending", "compact", 2),
    section(
      "variables",
      "compact",
      2,
      variables.sort((a, b) => Number(a.isLong) - Number(b.isLong)),
      ({ name, value }) => `${name} = ${valueText(mask.value(value, name))}`,
    ),
    section("dependencies", "standard", 2, state.dependencies, ({ name, status }) => `${name}: ${status}`),
    tasks("completed tasks", "completed", "standard", 3),
    section("recent outputs", "full", 3, state.recent_outputs.toReversed(), String),
  ];
}

const taskText = ({ id, title }: Task) => `${title} [${id}]`;

/** The section of each item, most important first. */
function inOrderOfImportance(sections: Section[], most: number): Section[] {
  const places = sections.flatMap((section) =>
    Array.from({ length: Math.min(section.size, most) }, (_, index) => ({ section, index })),
  );
  return places.sort((a, b) => a.section.rank - b.section.rank || a.index - b.index).map(({ section }) => section);
}

/** The largest number from `known` to `most` that passes. It only ever returns `known`, or one that it has tried. */
function largest(known: number, most: number, passes: (value: number) => boolean): number {
  let [low, high] = [known, most + 1];
  while (high - low > 1) {
    // Doubling first, so that no text much longer than the limit is ever counted.
    const middle = Math.min(low * 2 + 8, Math.floor((low + high) / 2));
    if (passes(middle)) low = middle;
    else high = middle;
  }
  return low;
}

export function summarise(state: SnapshotState, level: SummaryLevel, countTokens: (text: string) => number) {
  const limit = SUMMARY_LIMITS[level];
  const mask = maskerFor(state);
  const active = state.tasks.find(({ status }) => status === "in_progress");
  const sections = sectionsOf(state, active, mask).filter(
    ({ from }) => SUMMARY_LEVELS.indexOf(from) <= SUMMARY_LEVELS.indexOf(level),
  );
  const order = inOrderOfImportance(sections, limit / 2);
  const facts = { Agent: state.agent, Phase: state.phase, ...(level === "full" && { Revision: state.revision }) };

  // Masked before it is cut, since half a secret has no shape to know it by.
  const cleaned = new Map<unknown, string>();
  const clean = (key: string, read: () => string) => {
    if (!cleaned.has(key)) cleaned.set(key, oneLine(mask.text(head(read(), MAX_LENGTH * 2)), MAX_LENGTH));
    return cleaned.get(key) ?? "";
  };

  function render(count: number, length: number) {
    let shortened = 0;
    const clip = (text: string, most = length) => {
      if (text.length <= most) return text;
      shortened++;
      return `${head(text, most)}…`;
    };
    const lines = Object.entries(facts).flatMap(([name, text]) =>
      text ? [`${name}: ${clip(clean(name, () => text))}`] : [],
    );
    lines.push(
      `Active task: ${
        active
          ? `${clip(
              clean("active", () => active.title),
              length * 3,
            )} [${clip(clean("id", () => active.id))}]`
          : "none"
      }`,
    );
    const left_out: Record<string, number> = {};
    for (const section of sections) {
      const { name, size, line } = section;
      const shown = order.slice(0, count).filter((each) => each === section).length;
      if (shown > 0) lines.push("", `${name.replace(/^./, (first) => first.toUpperCase())}:`);
      for (let index = 0; index < shown; index++) lines.push(`- ${clip(clean(`${name} ${index}`, () => line(index)))}`);
      if (shown < size) left_out[name] = size - shown;
    }
    const cuts = [
      ...Object.entries(left_out).map(([name, number]) => `${number} of the ${name}`),
      ...(shortened > 0 ? [`the end of ${shortened} of the texts`] : []),
    ];
    if (cuts.length > 0) lines.push("", `Left out: ${cuts.join(", ")}.`);
    return { text: lines.join("\n"), left_out, shortened };
  }

  const fits = (count: number, length: number) => countTokens(render(count, length).text) <= limit;
  // Eight characters of each heading fit the smallest summary, in any writing system.
  const start = fits(0, USUAL_LENGTH) ? USUAL_LENGTH : largest(8, USUAL_LENGTH, (length) => fits(0, length));
  // The whole state needs no line about what was left out, so it can fit even where one item less does not.
  const count =
    order.length <= limit / 2 && fits(order.length, start)
      ? order.length
      : largest(0, order.length, (each) => fits(each, start));
  const length = render(count, start).shortened > 0 ? largest(start, MAX_LENGTH, (each) => fits(count, each)) : start;
  const { text, left_out } = render(count, length);
  return { level, text, tokens: countTokens(text), limit, left_out };
}
