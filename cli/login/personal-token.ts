/** An agent inherits the environment of `program`, which starts the hook or the proxy. */
export function refusePersonalToken(program: string): void {
  if (process.env.HOLDPOINT_TOKEN)
    throw new Error(
      `HOLDPOINT_TOKEN is set, and with a personal token the agent could decide its own reviews. Start ${program} without it.`,
    );
}
