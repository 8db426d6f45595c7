/** A text that a harness's event must have. */
export function required<Input>(input: Input, name: keyof Input & string): string {
  const value = input[name];
  if (typeof value !== "string" || !value) throw new Error(`The event on stdin has no ${name}.`);
  return value;
}
