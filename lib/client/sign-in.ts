import { paths } from "@/lib/addresses/pages";

let leaving = false;

function leaveForSignIn(returnTo: string): void {
  leaving = true;
  // The browser's Back button can restore this page with its state.
  addEventListener("pagehide", () => (leaving = false), { once: true });
  location.assign(paths.signIn(returnTo));
}

/** Whoever signs in next starts at home, not on the last person's page. */
export const leaveAfterSignOut = () => leaveForSignIn("/");

/** Every open request learns that the session ended, and a second navigation would cancel the first. */
export function goToSignIn(): void {
  if (!leaving) leaveForSignIn(location.pathname + location.search);
}
