import type { Program } from "../invocation";
import { agents } from "./agents";
import { builtins } from "./builtins";
import { clouds } from "./clouds";
import { compiled } from "./compiled";
import { containers } from "./containers";
import { databases } from "./databases";
import { documents } from "./documents";
import { files } from "./files";
import { forges } from "./forges";
import { git } from "./git";
import { inspectors } from "./inspectors";
import { javascript } from "./javascript";
import { keys } from "./keys";
import { linters } from "./linters";
import { mobile } from "./mobile";
import { network } from "./network";
import { python } from "./python";
import { scripting } from "./scripting";
import { shells } from "./shells";
import { system } from "./system";
import { byName } from "./table";
import { taskRunners } from "./task-runners";
import { terminals } from "./terminals";
import { text } from "./text";
import { utilities } from "./utilities";
import { windows } from "./windows";

const PROGRAMS = byName(
  // First, so that a family with more to say about one of these names wins.
  utilities,
  inspectors,
  linters,
  documents,
  mobile,
  terminals,
  agents,
  builtins,
  clouds,
  compiled,
  containers,
  databases,
  files,
  forges,
  git,
  javascript,
  keys,
  network,
  python,
  scripting,
  shells,
  system,
  taskRunners,
  text,
  windows,
);

/** "python3.12" is "python", and on a Mac "RM" is "rm". */
export function findProgram(name: string): Program | undefined {
  return PROGRAMS.get(name) ?? PROGRAMS.get(name.toLowerCase().replace(/-?[\d.]+$|\.(ext\d|xfs|vfat|btrfs)$/, ""));
}
