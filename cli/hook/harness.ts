import type { Sightings } from "@/lib/contract/evidence";
import type { JsonObject } from "@/lib/text/json";
import type { Answer, Decoded, EventKind, Origin, ToolCall } from "./events";

/** All that the hook knows of one harness. It is loaded on every tool call, so its heavier parts load on demand. */
export type Harness = {
  label: string;
  /** Where `connect` puts the hooks, from the project's folder. */
  settingsFile: string;
  /** The environment variable in which the harness names the project's folder, if it has one. */
  workspaceVariable?: string;
  /** How long people have without `--timeout`. With the grace, it must be under the harness's own default limit. */
  defaultWaitSeconds: number;
  /** Set if the harness sends no call ids and an allowance cannot carry words. A note then comes with the call's result. */
  remarksWaitForResult?: boolean;
  /** For a harness that also runs Claude Code's hooks: whether this event, which one of those got, is its own. */
  sentToClaudeHook?(input: JsonObject): boolean;
  /** `undefined` for an event that needs no answer. It throws if the input is not an event of this harness. */
  kindOf(input: JsonObject): EventKind | undefined;
  originOf(input: JsonObject): Origin;
  /** One decoder for each kind of event that the harness can send. */
  decode: Partial<Decoders> & Pick<Decoders, "call">;
  /** What to print, if anything. Without `input` the event was unreadable, and the answer must refuse a tool call. */
  encode(answer: Answer, input: JsonObject | undefined): object | undefined;
  loadTranscripts(): Promise<Transcripts>;
  loadInstaller(): Promise<Installer>;
};

export type Decoders = { [Kind in EventKind]: (input: JsonObject) => Decoded[Kind] };

/** If the turn could not be read, `sightings.missing` says why. */
export type TurnRecord = { interpretation?: string; lastWords?: string; sightings: Partial<Omit<Sightings, "tree">> };

/** A step is worth reporting without its transcript, so neither of these throws. */
export type Transcripts = {
  /** The turn that answers a prompt, as far as it has got. It began at `since`, if that time is known. */
  readTurn(path: string | undefined, turn: { prompt: string; since?: number }): TurnRecord;
  /** The error, if the transcript ends in a failure of the model's API. */
  apiErrorAtEnd(path: string | undefined): string | undefined;
};

export type HookOptions = { timeout: number; unattended?: boolean };

export type Installer = {
  /** Where `connect --global` puts the hooks. */
  userFile(): string;
  /** Every settings file whose hooks the harness runs in this folder. */
  filesFor(folder: string): string[];
  /** It throws if the file cannot be read. */
  isInstalled(file: string): boolean;
  install(file: string, command: string, options: HookOptions): void;
  uninstall(file: string): void;
  /** The text that an admin rolls out to many machines. */
  managedSettings(command: string, options: HookOptions): string;
  /** The command that runs before a tool call, the files that name it, and the events that lack it. It throws if a call could get past. */
  inspect(folder: string): { command: string; files: string[]; missing: [event: string, loss: string][] };
  /** What `connect` and `doctor` must tell the person, such as that the harness may not trust the hook. It throws if it is sure. */
  cautions?(folder: string): string[] | Promise<string[]>;
  /** The event that the harness would send before this call, with which `doctor` tries the hook. */
  eventBefore(call: ToolCall & { callId: string }, origin: Origin): object;
  isDenial(stdout: string): boolean;
};
