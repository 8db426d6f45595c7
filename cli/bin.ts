#!/usr/bin/env node
import { runHook } from "./claude-code/hook";

// The hook runs on every tool call, so it is answered here, before the rest of the command line is loaded.
const [command, host, ...flags] = process.argv.slice(2);
if (command === "hook" && host === "claude-code" && !flags.includes("--help")) void runHook(flags);
else void import("./main.js");
