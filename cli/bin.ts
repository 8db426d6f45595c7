#!/usr/bin/env node
import { HARNESS_NAMES } from "./harnesses";
import { runHook } from "./hook/run-hook";

// The hook runs on every tool call, so it is answered here, before the rest of the command line is loaded.
const [command, word, ...flags] = process.argv.slice(2);
const harness = HARNESS_NAMES.find((name) => name === word);
if (command === "hook" && harness && !flags.includes("--help")) void runHook(harness, flags);
else void import("./main");
