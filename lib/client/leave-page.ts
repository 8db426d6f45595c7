import { paths } from "@/lib/addresses/pages";

let leaving = false;

function leaveFor(address: string): void {
  leaving = true;
  // The browser's Back button can restore this page with its state.
  addEventListener("pagehide", () => (leaving = false), { once: true });
  location.assign(address);
}

/** Whoever signs in next starts at home, not on the last person's page. */
export const leaveAfterSignOut = () => leaveFor(paths.signIn("/"));

/** Several requests can learn at once that the page must go, and a second navigation would cancel the first. */
function leaveOnce(address: string): void {
  if (!leaving) leaveFor(address);
}

export const goToSignIn = () => leaveOnce(paths.signIn(location.pathname + location.search));

export const goHome = () => leaveOnce("/");
