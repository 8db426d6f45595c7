export const PILOT_IS_ON =
  "Calls are not being held. This project is in a pilot, which only records what would have been asked or denied.";

export const PILOT_WARNING =
  "Update Holdpoint on every machine whose hook runs with --unattended. With that flag, an older hook takes the pilot's pass for a yes, so risky calls would run without the harness's own prompt.";

/** As `allowed_by` in evidence. */
export const BY_PILOT = "The pilot, with no review";
