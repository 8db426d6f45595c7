import { PGlite, type PGliteOptions } from "@electric-sql/pglite";

/** Postgres's codes for a full disk, and for a server that has crashed. */
const [DISK_FULL, CRASHED] = ["53100", "57P02"];

/**
 * PGlite, made to fail when Postgres panics, as it does when it cannot write its log to a full disk.
 *
 * PGlite's own loop swallows the abort and calls into the dead engine for ever, so that no timer or signal handler runs
 * again. It has no public way out. The loop calls `stackRestore` after each error, so a panic makes that throw.
 * tests/process/full-disk.test.ts fails if an upgrade changes this.
 */
export class Engine extends PGlite {
  /** Once this is set, the engine must not be entered again. What was committed is recovered at the next start. */
  failure?: Error;

  constructor(path: string, options: PGliteOptions = {}) {
    super(path, {
      ...options,
      onStderr: (line) => {
        const cause = /\bPANIC: +(.*)/.exec(line)?.[1];
        if (cause) this.#stop(cause);
        return false;
      },
    });
  }

  #stop(cause: string): void {
    this.failure ??= Object.assign(new Error(`The embedded database has stopped until the next start: ${cause}`), {
      code: /No space left|quota/i.test(cause) ? DISK_FULL : CRASHED,
    });
    const fail = () => {
      throw this.failure;
    };
    Object.assign(this.mod ?? {}, { stackRestore: fail, _PostgresSendReadyForQueryIfNecessary: fail });
  }

  override execProtocolRawSync(message: Uint8Array) {
    if (this.failure) throw this.failure;
    return super.execProtocolRawSync(message);
  }
}
