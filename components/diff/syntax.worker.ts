import { parseDiff } from "./parse-diff";
import { colourDiff } from "./syntax";

addEventListener("message", ({ data: { path, diff } }: MessageEvent<{ path: string; diff: string }>) => {
  postMessage(colourDiff(path, parseDiff(diff)));
});
