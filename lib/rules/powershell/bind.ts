import { textOf, together, type Value } from "./value";

/** An argument with its value worked out. */
export type Given = { parameter?: string; value?: Value; isOneWord?: boolean };

type Spec = { name: string; names: string[]; kind: "positional" | "valued" | "switch" };

type Binding = {
  specs: Spec[];
  values: Map<string, Value>;
  /** Arguments that the cmdlet is not known to take. */
  strays: string[];
};

const COMMON = `ErrorAction|ea= WarningAction|wa= InformationAction|infa= ProgressAction|proga= OutBuffer|ob= Verbose|vb Debug|db
  WhatIf|wi Confirm|cf OutVariable|ov= ErrorVariable|ev= WarningVariable|wv= InformationVariable|iv= PipelineVariable|pv=`;

function specsOf(parameters: string): Spec[] {
  return (parameters.match(/\S+/g) ?? []).map((spec) => {
    const names = spec.replace(/[@=]$/, "").split("|");
    const kind = spec.endsWith("@") ? "positional" : spec.endsWith("=") ? "valued" : "switch";
    return { name: names[0] ?? "", names: names.map((name) => name.toLowerCase()), kind };
  });
}

const COMMON_SPECS = specsOf(COMMON);

/** Gives each argument to its parameter, which may be named by any start of its name. */
export function bind(parameters: string, args: Given[]): Binding {
  const specs = [...specsOf(parameters), ...COMMON_SPECS];
  const given = new Map<string, Value[]>();
  const strays: string[] = [];
  const give = (name: string, value: Value) => given.get(name)?.push(value) ?? given.set(name, [value]);
  const positional: Value[] = [];
  for (let index = 0; index < args.length; index++) {
    const { parameter, value } = args[index] ?? {};
    if (parameter === undefined) {
      if (value) positional.push(value);
      continue;
    }
    const typed = parameter.toLowerCase();
    const spec =
      specs.find(({ names }) => names.includes(typed)) ??
      specs.find(({ names }) => names.some((name) => name.startsWith(typed)));
    const takesNext = spec && spec.kind !== "switch" && args[index + 1]?.parameter === undefined;
    const own = value ?? (takesNext ? args[++index]?.value : undefined);
    if (spec) give(spec.name, own ?? { items: ["true"] });
    else {
      strays.push(`-${parameter}`);
      if (value) positional.push(value);
    }
  }
  const open = specs.filter(({ name, kind }) => kind === "positional" && !given.has(name));
  const rest = specs.find(({ name }) => name === "Rest");
  for (const [index, value] of positional.entries()) {
    const spec = open[index] ?? rest;
    if (spec) give(spec.name, value);
    else strays.push(textOf(value));
  }
  return { specs, values: new Map([...given].map(([name, values]) => [name, together(values)])), strays };
}

/**
 * The arguments in one spelling, however they were typed: whole names in the table's order, and forward slashes in
 * paths. Those that can go by position come last, and without their names unless `named`.
 */
export function plainArguments({ specs, values, strays }: Binding, named = false): string[] {
  const leading: string[] = [];
  const trailing: string[] = [];
  let byPosition = !named;
  for (const [index, { name, kind }] of specs.entries()) {
    if (specs.findIndex((spec) => spec.name === name) < index) continue;
    const typed = values.get(name)?.items;
    if (kind === "positional") byPosition &&= typed !== undefined;
    if (!typed) continue;
    const items = /Path|Destination/.test(name) ? typed.map((item) => item.replaceAll("\\", "/")) : typed;
    if (kind === "positional" && byPosition) trailing.push(...items);
    else if (kind !== "switch") leading.push(`-${name}`, ...items);
    else leading.push(items.join() === "true" ? `-${name}` : `-${name}:${items.join()}`);
  }
  return [...leading, ...trailing, ...strays];
}
