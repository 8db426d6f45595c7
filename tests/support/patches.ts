export const patchOf = (...lines: string[]) => ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n");

/** Each way in which a harness sends a patch. */
export const PATCH_CALLS = [
  (command) => ({ tool: "apply_patch", args: { command } }),
  (input) => ({ tool: "apply_patch", args: { input } }),
  (patch) => ({ tool: "apply_patch", args: { patch } }),
  (patch) => ({ tool: "apply_patch", args: patch }),
  (patch) => ({ tool: "shell", args: { command: ["apply_patch", patch] } }),
  (patch) => ({ tool: "Bash", args: { command: `apply_patch <<'PATCH'\n${patch}\nPATCH` } }),
];
