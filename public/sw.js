// Shows push messages and opens their cards. It handles no requests and caches nothing, so no page is ever stale.

self.addEventListener("install", () => self.skipWaiting());

function readMessage({ data }) {
  try {
    return data.json();
  } catch {
    // Safari withdraws the permission from a site whose push shows nothing.
    return { title: "Holdpoint", body: "Open Holdpoint to see what is waiting.", url: self.location.origin };
  }
}

self.addEventListener("push", (event) => {
  const { title, body, url } = readMessage(event);
  // A later message about the same card replaces the earlier one.
  const options = { body, tag: url, renotify: true, icon: "/icon-192.png", data: { url } };
  event.waitUntil(self.registration.showNotification(title, options));
});

/** A window that shows something else is left alone, since it may hold a draft. */
async function openCard(url) {
  const { pathname, search } = new URL(url);
  const windows = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const showing = windows.find((client) => client.url.endsWith(pathname + search));
  return showing ? showing.focus() : self.clients.openWindow(url);
}

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openCard(event.notification.data.url));
});
