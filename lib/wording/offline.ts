export const OFFLINE_IS_ON =
  "While Holdpoint is away, hooks pass routine calls for up to an hour, and report them later.";

export const OFFLINE_WITH_BUDGETS =
  "This policy has a budget, which any call could exceed. So hooks still deny them all.";

/** As `allowed_by` in evidence. */
export const BY_OFFLINE_HOOK = "The hook, while Holdpoint was away";
