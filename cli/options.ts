import { type Command, InvalidArgumentError } from "commander";
import { MAX_TIMEOUT_SECONDS } from "@/lib/contract/limits";

export const wholeNumber = (min: number, max: number) => (text: string) => {
  if (!/^-?\d+$/.test(text) || Number(text) < min || Number(text) > max)
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  return Number(text);
};

export const seconds = wholeNumber(1, MAX_TIMEOUT_SECONDS);

export const collect = (value: string, earlier: string[] = []) => [...earlier, value];

/** A command that talks to a server and prints data. */
export const clientCommand = (parent: Command, usage: string, description: string) =>
  parent
    .command(usage)
    .description(description)
    .option("--project <slug>", "the project, when acting as a person (default: default)")
    .option("--json", "print the API's reply and nothing else");
