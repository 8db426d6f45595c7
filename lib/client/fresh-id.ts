"use client";

import { useState } from "react";

// Not randomUUID, which a page served over plain HTTP does not have.
const randomId = () => [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("");

/** An id that stays the same through retries of one form, so that sending twice writes once. */
export const useFreshId = () => useState(randomId)[0];
