"use client";

import { useRef } from "react";
import { ApiError } from "./api";
import { useFreshId } from "./fresh-id";

/**
 * Gives the `request_id` for a form's next send, from the error of its last. It stays the same through retries, until
 * the person has been told that an earlier try used it up. Sending once more after that is meant as a new request.
 */
export function useRequestId(): (lastError: Error | null) => string {
  const id = useFreshId();
  const usedUp = useRef(0);
  return (lastError) => {
    if (lastError instanceof ApiError && lastError.fieldErrors.some(({ path }) => path === "request_id"))
      usedUp.current++;
    return `${id}-${usedUp.current}`;
  };
}
