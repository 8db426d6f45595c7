"use client";

// A highlighter's regular expressions can take minutes over text that was made for it. So it runs in a worker, which
// is loaded when the first diff opens and ended if it takes too long. A diff is readable without colours.

import { useEffect, useState } from "react";
import type { Token } from "./syntax";

/** Long enough to download the highlighter on a slow connection. */
const PATIENCE_MS = 8_000;

let worker: Worker | undefined;
let queue: Promise<unknown> = Promise.resolve();

function askWorker(path: string, diff: string): Promise<Token[][]> {
  return new Promise((resolve) => {
    worker ??= new Worker(new URL("./syntax.worker.ts", import.meta.url));
    const timer = setTimeout(giveUp, PATIENCE_MS);
    function giveUp() {
      clearTimeout(timer);
      worker?.terminate();
      worker = undefined;
      resolve([]);
    }
    worker.onerror = giveUp;
    worker.onmessage = ({ data }: MessageEvent<Token[][]>) => {
      clearTimeout(timer);
      resolve(data);
    };
    worker.postMessage({ path, diff });
  });
}

/** The tokens of each line of a diff, once they are known. */
export function useSyntax(path: string, diff: string): Token[][] | undefined {
  const [coloured, setColoured] = useState<{ diff: string; tokens: Token[][] }>();
  useEffect(() => {
    let wanted = true;
    queue = queue
      .then(async () => {
        const tokens = wanted && (await askWorker(path, diff));
        if (tokens && wanted) setColoured({ diff, tokens });
      })
      // A browser may refuse to start a worker, which leaves the diff plain.
      .catch(() => {});
    return () => {
      wanted = false;
    };
  }, [path, diff]);
  return coloured?.diff === diff ? coloured.tokens : undefined;
}
