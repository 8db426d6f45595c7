"use client";

import { useState } from "react";

const unsaved = new Map<string, unknown>();

const askBeforeLeaving = (event: Event) => event.preventDefault();

/** Changes that last through a visit to another page. While there are any, closing the tab asks first. */
export function useUnsaved<Value>(key: string): [Value | undefined, (value: Value | undefined) => void] {
  const [value, setValue] = useState(() => unsaved.get(key) as Value | undefined);
  function change(next: Value | undefined) {
    setValue(next);
    if (next === undefined) unsaved.delete(key);
    else unsaved.set(key, next);
    (unsaved.size > 0 ? addEventListener : removeEventListener)("beforeunload", askBeforeLeaving);
  }
  return [value, change];
}
