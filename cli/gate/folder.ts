import { randomUUID } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@/cli/output";
import { decodeText } from "@/lib/formats/decode";
import {
  type GateFile,
  type GateResponse,
  readFileName,
  readGateRequest,
  readGateResponse,
  writeGateRequest,
  writeGateResponse,
} from "@/lib/formats/gate-files";
import { parseFields } from "@/lib/formats/yaml";

export type Request = {
  stem: string;
  stage: string;
  phase: number | undefined;
  time: string;
  path: string;
  responsePath: string | undefined;
  state: "waiting" | "answered" | "dead";
};

function readFile<Value>(path: string, read: (text: string) => Value): Value {
  try {
    return read(decodeText(readFileSync(path)));
  } catch (error) {
    throw new Error(`Cannot read ${path}. ${messageOf(error)}`);
  }
}

/** A repository's gate files. */
export class GateFolder {
  readonly path: string;

  constructor(readonly repo: string) {
    if (!statSync(repo, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${repo} is not a folder.`);
    this.path = join(repo, "knowledge", "checkpoints");
  }

  /** Oldest first. Only the newest can be waiting. */
  requests(): Request[] {
    const files = (existsSync(this.path) ? readdirSync(this.path) : []).flatMap((name) => {
      const named = readFileName(name);
      return named ? [{ ...named, path: join(this.path, name) }] : [];
    });
    const responses = new Map(
      files.filter((file) => file.isResponse).map(({ stem, path }) => [stem.toLowerCase(), path]),
    );
    const requests = files.filter((file) => !file.isResponse).sort((a, b) => (a.time < b.time ? -1 : 1));
    return requests.map(({ stem, stage, phase, time, path }, index) => {
      const responsePath = responses.get(stem.toLowerCase());
      const state = responsePath
        ? "answered"
        : index < requests.length - 1 || this.#abortedSince(path)
          ? "dead"
          : "waiting";
      return { stem, stage, phase, time, path, responsePath, state };
    });
  }

  /** An abort that was written well before the request belongs to an earlier run, and does not count. */
  #abortedSince(requestPath: string): boolean {
    const state = join(this.repo, "knowledge", "graph", "pipeline_state.json");
    try {
      return (
        readFile(state, parseFields).aborted === true && statSync(state).mtimeMs > statSync(requestPath).mtimeMs - 2_000
      );
    } catch {
      // The state file is absent, or is being rewritten.
      return false;
    }
  }

  read = (request: Request): GateFile => readFile(request.path, (text) => readGateRequest(text, request));

  readResponse = (path: string): GateResponse => readFile(path, readGateResponse);

  /** Returns the new request's name. */
  ask(gate: GateFile): string {
    // Only the newest request can wait, so this one's name must sort last, even if another was written under a faster clock.
    const newest =
      Date.parse(
        this.requests()
          .at(-1)
          ?.time.replace(/T(\d\d)-(\d\d)-(\d\d).*/, "T$1:$2:$3") ?? "",
      ) || 0;
    const { stem, text } = writeGateRequest(gate, new Date(Math.max(Date.now(), newest + 1_000)));
    mkdirSync(this.path, { recursive: true });
    if (!this.#publish(`${stem}.yaml`, text)) throw new Error(`${stem}.yaml already exists.`);
    return stem;
  }

  /** False if something else has answered first. */
  respond(stem: string, response: GateResponse): boolean {
    return this.#publish(`${stem}_response.yaml`, writeGateResponse(response));
  }

  /** A hard link makes the whole file appear at once, and unlike a rename it never replaces another. */
  #publish(name: string, text: string): boolean {
    const temporary = join(this.path, `.${randomUUID()}.tmp`);
    writeFileSync(temporary, text, { flush: true });
    try {
      linkSync(temporary, join(this.path, name));
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
      throw new Error(`Cannot write ${name} in ${this.path}, which must allow hard links. ${messageOf(error)}`);
    } finally {
      rmSync(temporary);
    }
  }
}

/** Tells a file that is still being written from one that is done. */
export function hasSettled(path: string, quietMs: number): boolean {
  return Math.abs(Date.now() - statSync(path).mtimeMs) >= quietMs;
}
