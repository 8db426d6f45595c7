import { HOLE, isResolved } from "@/lib/rules/calls/part";
import { isSecretVariable } from "@/lib/rules/calls/secret-names";
import type { ShellState } from "@/lib/rules/shell/state";
import { known, nothing, unknown, type Value } from "./value";

const keyOf = (name: string) =>
  `$${name
    .toLowerCase()
    .replace(/^(global|script|local|private|using|variable):/, "")
    .replace(/^psitem$/, "_")}`;

export const environmentName = (name: string) => /^env:[\\/]?(.*)$/is.exec(name)?.[1]?.toUpperCase();

export function environmentValue(name: string, state: ShellState): Value {
  const value = state.variables.get(name);
  if (value !== undefined && isResolved(value)) return known(value);
  return { items: [value ?? `${HOLE}$${name}`], secret: isSecretVariable(name) ? name : undefined };
}

let handles = 0;

/**
 * The shell's state holds only text, which it compares after a branch. So it gets a handle for each value, under a
 * name that no variable of Bash or of the environment can have.
 */
export class Variables {
  readonly #values = new Map<string, Value>();
  /** A variable whose value was lost in a branch may still hold the secret that it was given. */
  readonly #secrets = new Map<string, Value>();

  constructor(readonly home: string) {}

  get(name: string, state: ShellState): Value {
    const inEnvironment = environmentName(name);
    if (inEnvironment !== undefined) return environmentValue(inEnvironment, state);
    const key = keyOf(name);
    if (key === "$null") return nothing();
    if (key === "$true" || key === "$false") return known(key.slice(1));
    if (key === "$pid") return known("0");
    if (key === "$home") return known(this.home);
    if (key === "$pwd") return { items: state.cwds, files: true, loose: state.cwds.length > 1 };
    if (key === "$profile") return { items: [`${this.home}/.config/powershell/profile.ps1`], files: true };
    return this.#values.get(state.variables.get(key) ?? "") ?? unknown(`$${name}`, this.#secrets.get(key));
  }

  set(name: string, value: Value | undefined, state: ShellState): void {
    if (!value) return void state.variables.delete(keyOf(name));
    if (value.secret) this.#secrets.set(keyOf(name), value);
    const handle = `${HOLE}${handles++}`;
    this.#values.set(handle, value);
    state.variables.set(keyOf(name), handle);
  }

  forgetAll(state: ShellState): void {
    for (const key of state.variables.keys()) if (/^\$./.test(key)) state.variables.delete(key);
  }
}
