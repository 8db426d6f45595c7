"use client";

import { use, useEffect, useEffectEvent, useSyncExternalStore } from "react";
import { ActionsContext } from "./actions";
import { useResource } from "./api";
import { resources } from "./resources";
import { tryStorage } from "./storage";
import { useProject } from "./viewer";

const DEVICE_KEY = "holdpoint.device";
const CHANGED = "holdpoint-device";

type Stored = { id: string; endpoint: string };

const readDevice = (): Stored | undefined =>
  tryStorage(() => JSON.parse(localStorage.getItem(DEVICE_KEY) ?? "null") ?? undefined);

export function rememberDevice(device: Stored | undefined): void {
  tryStorage(() =>
    device ? localStorage.setItem(DEVICE_KEY, JSON.stringify(device)) : localStorage.removeItem(DEVICE_KEY),
  );
  dispatchEvent(new Event(CHANGED));
}

function onChange(listener: () => void) {
  const leave = new AbortController();
  // A permission is changed outside the page, which then gets the focus back.
  for (const event of ["storage", "focus", CHANGED]) addEventListener(event, listener, { signal: leave.signal });
  return () => leave.abort();
}

const onServer = () => undefined;

/** The id under which this browser last turned push on. The server may have removed it since. */
export const useDeviceId = () => useSyncExternalStore(onChange, () => readDevice()?.id, onServer);

function findObstacle(): string | undefined {
  if (!isSecureContext)
    return "Push needs HTTPS, and this page was opened without it. Ask your admin for an https address.";
  if (!("serviceWorker" in navigator && "PushManager" in window && "Notification" in window)) {
    // An iPad says that it is a Mac.
    const isIos = /iPhone|iPad|Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 1;
    return isIos
      ? "On an iPhone or iPad, push works only from the Home Screen, and needs iOS 16.4. Tap Share, then Add to Home Screen, and open Holdpoint from there."
      : "This browser has no push. A private window usually has none.";
  }
  return Notification.permission === "denied"
    ? "Notifications from this site are blocked. Allow them in the browser's settings for the site, then come back."
    : undefined;
}

/** Why push cannot work in this browser, if it cannot. */
export const usePushObstacle = () => useSyncExternalStore(onChange, findObstacle, onServer);

const currentSubscription = async () =>
  (await navigator.serviceWorker.getRegistration())?.pushManager.getSubscription();

/** Call it straight from a tap, or Safari does not ask for the permission. */
export async function subscribe(publicKey: string): Promise<PushSubscription> {
  const permission = await Notification.requestPermission();
  dispatchEvent(new Event(CHANGED));
  if (permission !== "granted") throw new Error("Push stays off, because notifications were not allowed.");
  try {
    await navigator.serviceWorker.register("/sw.js");
    const { pushManager } = await navigator.serviceWorker.ready;
    // An earlier subscription may have lapsed, or be for a key that the server has replaced.
    await (await pushManager.getSubscription())?.unsubscribe();
    return await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: publicKey });
  } catch (error) {
    throw new Error(`This browser could not subscribe to its push service. It said: ${(error as Error).message}`);
  }
}

export async function unsubscribe(): Promise<void> {
  rememberDevice(undefined);
  // The server sends nothing more either way.
  await currentSubscription()
    .then((subscription) => subscription?.unsubscribe())
    .catch(() => undefined);
}

/** Once for each page load, makes the server and this browser agree on whether it is a device, and whose. */
export function useDeviceUpkeep(): void {
  const [actions, project] = [use(ActionsContext), useProject()];
  const reconcile = useEffectEvent(async () => {
    const device = readDevice();
    if (!device || !actions) return;
    const kept = await actions.keepDevice(project, device.id);
    if (!kept.ok) return;
    if (kept.data && (await currentSubscription())?.endpoint === device.endpoint) return;
    if ((await actions.removeDevice(project, device.id)).ok) await unsubscribe();
  });
  // After a failure, the next page load tries again.
  useEffect(() => void reconcile().catch(() => undefined), []);
}

/** Whether push announces new cards in this browser, so that the page must not announce them too. */
export function useIsPushed(): boolean {
  const id = useDeviceId();
  const notices = useResource(resources.personalNotices(useProject()), { enabled: id !== undefined }).data;
  const causes = notices?.places.find(({ place }) => place === "push")?.causes ?? [];
  const isListed = notices?.devices.some((device) => device.id === id) ?? false;
  return isListed && (causes.includes("for_me") || causes.includes("every"));
}
