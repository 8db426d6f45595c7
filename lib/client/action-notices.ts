"use client";

import { useSyncExternalStore } from "react";
import { tryStorage } from "./storage";

/** Tells a person that something they sent did not work, or is not known to have worked. */
export type ActionNotice = {
  /** A later send with the same key replaces the notice. */
  key: string;
  personId: string;
  text: string;
  /** Where the person can check, or send it again. */
  link: { href: string; label: string };
  retry?: () => void;
  /** No reply came, so the action may have worked after all. */
  unconfirmed: boolean;
  /** Recorded but not listed: the send is still under way, or its own screen is showing the failure. */
  held?: boolean;
};

const STORAGE_KEY = "holdpoint.failed-actions";
const NONE: ActionNotice[] = [];
const listeners = new Set<() => void>();
let notices: ActionNotice[] | undefined;

/** Kept for the tab, so that a reload or a new sign-in loses none. What the earlier page held is then listed. */
function read(): ActionNotice[] {
  notices ??= tryStorage(() => JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]") as ActionNotice[]) ?? NONE;
  return notices;
}

function write(next: ActionNotice[]): void {
  notices = next;
  tryStorage(() => sessionStorage.setItem(STORAGE_KEY, JSON.stringify(next.map(({ held: _, ...notice }) => notice))));
  for (const listener of listeners) listener();
}

const without = (key: string) => read().filter((notice) => notice.key !== key);

export const postNotice = (notice: ActionNotice) => write([...without(notice.key), notice]);

export const dismissNotice = (key: string) => write(without(key));

/** For a screen that can see that the action did work. */
export const dismissUnconfirmed = (key: string) =>
  write(read().filter((notice) => notice.key !== key || !notice.unconfirmed));

/** Lists a held notice, because the screen that showed its failure has gone. */
export const releaseNotice = (key: string) =>
  write(read().map((notice) => (notice.key === key ? { ...notice, held: false } : notice)));

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export function useActionNotices(personId: string): ActionNotice[] {
  return useSyncExternalStore(subscribe, read, () => NONE).filter(
    (notice) => notice.personId === personId && !notice.held,
  );
}
