import { MAX_SENT_WORDS, type ModelUsage, type Sightings, type Words } from "@/lib/contract/evidence";
import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { head, plural } from "@/lib/text/plain";
import { stringOr } from "./transcript-lines";

const MAX_MESSAGE_CHARACTERS = 20_000;
const MAX_TURN_CHARACTERS = 500_000;
const MAX_MODELS = 50;

const COUNTS = ["input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens"] as const;

const tokens = (value: unknown) =>
  Number.isSafeInteger(value) && Number(value) > 0 ? Math.min(Number(value), 1e9) : 0;

/** What the agent and its sub-agents said and spent in one turn. */
export class TurnSightings {
  private readonly words: Words[] = [];
  /** For each agent, its words that no call has followed yet. */
  private readonly unfollowed = new Map<string | undefined, Words[]>();
  private readonly messages = new Map<string, ModelUsage>();
  /** The ids of the sub-agents that reported calls of their own. */
  readonly delegates = new Set<string>();

  say(text: string, { timestamp, source_agent }: Pick<Words, "timestamp" | "source_agent">): void {
    const kept = text.length > MAX_MESSAGE_CHARACTERS ? `${head(text, MAX_MESSAGE_CHARACTERS)}…` : text;
    const words = { text: kept, timestamp, source_agent };
    this.words.push(words);
    const waiting = this.unfollowed.get(source_agent);
    if (waiting) waiting.push(words);
    else this.unfollowed.set(source_agent, [words]);
  }

  call(id: string, sourceAgent: string | undefined): void {
    for (const words of this.unfollowed.get(sourceAgent) ?? []) words.before_call_id = id;
    this.unfollowed.delete(sourceAgent);
  }

  /** A message has a line for each of its blocks, and each line repeats its usage as far as it had got. */
  spend(line: JsonObject, { id, model, usage }: JsonObject): void {
    if (!isJsonObject(usage)) return;
    const [read, written] = [tokens(usage.cache_read_input_tokens), tokens(usage.cache_creation_input_tokens)];
    const key = stringOr(id) ?? stringOr(line.requestId) ?? stringOr(line.uuid) ?? `#${this.messages.size}`;
    this.spendOn(key, {
      model,
      input_tokens: tokens(usage.input_tokens) + read + written,
      output_tokens: usage.output_tokens,
      cache_read_tokens: read,
      cache_write_tokens: written,
    });
  }

  /** The tokens of one reply, as its transcript gives them. The input includes the cached. One `key` counts once. */
  spendOn(key: string, given: { [Field in keyof ModelUsage]?: unknown }): void {
    const spent = {
      model: head(stringOr(given.model) ?? "unknown", 200),
      input_tokens: tokens(given.input_tokens),
      output_tokens: tokens(given.output_tokens),
      cache_read_tokens: tokens(given.cache_read_tokens),
      cache_write_tokens: tokens(given.cache_write_tokens),
    };
    const earlier = this.messages.get(key);
    if (earlier) for (const count of COUNTS) spent[count] = Math.max(spent[count], earlier[count]);
    this.messages.set(key, spent);
  }

  private usage(): ModelUsage[] {
    const totals = new Map<string, ModelUsage>();
    for (const spent of this.messages.values()) {
      const total = totals.get(spent.model);
      if (total) for (const count of COUNTS) total[count] += spent[count];
      else totals.set(spent.model, { ...spent });
    }
    return [...totals.values()].slice(0, MAX_MODELS);
  }

  /** The newest that fit in one request, since a card shows the agent's last words. */
  private newestWords(): Words[] {
    const inOrder = this.words.every(({ timestamp }) => timestamp)
      ? this.words.toSorted((a, b) => Date.parse(a.timestamp ?? "") - Date.parse(b.timestamp ?? ""))
      : this.words;
    let room = MAX_TURN_CHARACTERS;
    const newest = inOrder.slice(-MAX_SENT_WORDS);
    const lastLeftOut = newest.findLastIndex(({ text }) => {
      room -= text.length;
      return room < 0;
    });
    return newest.slice(lastLeftOut + 1);
  }

  /** `recorded` holds the ids of the sub-agents whose own lines were read. */
  toSightings(recorded: ReadonlySet<string>): Sightings {
    const words = this.newestWords();
    const unrecorded = [...this.delegates].filter((id) => !recorded.has(id)).length;
    const missing = [
      words.length < this.words.length &&
        `The agent said too much to keep, so its first ${plural(this.words.length - words.length, "message")} were left out.`,
      unrecorded > 0 &&
        `No transcript was found for ${plural(unrecorded, "sub-agent")}, whose work may be missing here.`,
    ];
    return { words, usage: this.usage(), missing: missing.filter((sentence) => sentence !== false) };
  }
}
