import type { Actions } from "./action-types";

type Wording = {
  /** Completes "… failed." */
  doing: string;
  /** Retry is offered only on the action's own screen, which shows its result or what it acts on. */
  needsScreen?: true;
};

/** `null` is for an action that changes nothing, whose failure matters only while its screen is open. */
const WORDING: Partial<Record<keyof Actions, Wording | null>> = {
  signOut: { doing: "Signing out", needsScreen: true },
  removeDemo: { doing: "Removing the demo", needsScreen: true },
  startDemo: { doing: "Starting the demo", needsScreen: true },
  decide: { doing: "Sending your answer", needsScreen: true },
  renew: { doing: "Asking again" },
  assign: { doing: "Handing the review over", needsScreen: true },
  comment: { doing: "Adding your comment", needsScreen: true },
  uncomment: { doing: "Removing the comment" },
  saveAway: { doing: "Saying whether you are away" },
  controlRun: { doing: "Changing the run's state" },
  sendMessage: { doing: "Sending your message to the agent" },
  withdrawMessage: { doing: "Withdrawing the message" },
  createTicket: { doing: "Creating the ticket" },
  followTicket: { doing: "Following the ticket" },
  deleteTicket: { doing: "Deleting the ticket" },
  writeHandoff: { doing: "Adding the handoff" },
  addInstruction: { doing: "Adding the instruction" },
  moveInstruction: { doing: "Moving the instruction" },
  removeInstruction: { doing: "Removing the instruction" },
  pruneSnapshots: { doing: "Pruning the snapshots" },
  deleteContext: { doing: "Deleting the context" },
  revokeGrant: { doing: "Revoking the grant" },
  adoptGrant: { doing: "Making a rule of the grant" },
  setPilot: { doing: "Starting or ending the pilot", needsScreen: true },
  savePolicy: { doing: "Saving the policy", needsScreen: true },
  restorePolicy: { doing: "Going back to an earlier policy", needsScreen: true },
  previewPolicy: null,
  tryCall: null,
  createProject: { doing: "Creating the project" },
  setBrake: { doing: "Changing the brake" },
  erase: { doing: "Erasing" },
  setRole: { doing: "Changing the member's role" },
  invite: { doing: "Inviting the person", needsScreen: true },
  reinvite: { doing: "Making a new sign-in link", needsScreen: true },
  renameMember: { doing: "Renaming the member" },
  restoreMember: { doing: "Restoring the member" },
  renameSelf: { doing: "Changing your name" },
  endSession: { doing: "Signing out the device" },
  endOtherSessions: { doing: "Signing out your other devices" },
  linkDevice: { doing: "Making a link for another device", needsScreen: true },
  setPassword: { doing: "Saving your password", needsScreen: true },
  removePassword: { doing: "Removing your password", needsScreen: true },
  saveGroups: { doing: "Saving the groups", needsScreen: true },
  saveTeam: { doing: "Saving the team", needsScreen: true },
  removeTeam: { doing: "Removing the team" },
  beginSlackLink: null,
  confirmSlackLink: { doing: "Linking your Slack account", needsScreen: true },
  unlinkSlack: { doing: "Unlinking your Slack account" },
  createChannel: { doing: "Adding the channel", needsScreen: true },
  changeChannel: { doing: "Changing the channel", needsScreen: true },
  removeChannel: { doing: "Removing the channel" },
  testChannel: { doing: "Testing the channel", needsScreen: true },
  chooseNotice: { doing: "Changing your notifications" },
  addDevice: { doing: "Turning on push", needsScreen: true },
  removeDevice: { doing: "Removing the device" },
  testDevice: { doing: "Testing the device", needsScreen: true },
  retryDelivery: { doing: "Sending the notification again" },
  createCredential: { doing: "Creating the key or token", needsScreen: true },
  rotateCredential: { doing: "Rotating the key or token", needsScreen: true },
  forgetAgent: { doing: "Forgetting the agent" },
  revokeCredential: { doing: "Revoking the key or token" },
};

const ANY_CHANGE: Wording = { doing: "Saving your change", needsScreen: true };

export const wordingOf = (name: keyof Actions): Wording | null =>
  name in WORDING ? (WORDING[name] ?? null) : ANY_CHANGE;
