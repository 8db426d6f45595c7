import { wordSet } from "./part";

// What the words in the name of a task, a subcommand or a tool say that it does.

export const wordsOf = (name: string) =>
  name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter(Boolean);

/** These destroy, spend or reach outside, whoever owns the program. */
const GRAVE = wordSet(`delete del remove rm destroy drop purge wipe nuke erase truncate prune reset flush shred teardown
  uninstall kill terminate revoke rollback deploy redeploy undeploy publish unpublish release ship promote provision
  deprovision decommission push upload send broadcast email tweet pay payout charge refund transfer withdraw buy sell
  purchase reboot shutdown forget evict invite`);

/** These change something, which may be anywhere when the program is a stranger. */
const CHANGING = wordSet(`add append apply approve archive assign attach ban block book cancel clean cleanup clear close
  commit copy create deactivate disable discard dismiss edit empty enable exec execute expire force forward
  grant import insert install invoke launch link lock login logout mark merge migrate modify move mv notify overwrite
  patch pause post put reject rename reopen repair replace reply restart restore resume retry revert rotate run save scale
  schedule seed set share sign start stop submit subscribe suspend switch sync toggle trash trigger unlink unlock unset
  unsubscribe update upgrade upsert write yank yes`);

export const isGrave = (word: string) => GRAVE.has(word);

export const isDeed = (word: string) => GRAVE.has(word) || CHANGING.has(word);

export const namesSecrets = (word: string) =>
  /^(secret|token|password|passwd|credential|cred|key|apikey|vault|env|var|variable|cookie)s?$|^(auth|decrypt|reveal|unmask|mnemonic|otp|totp)$/.test(
    word,
  );
