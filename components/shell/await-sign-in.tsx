"use client";

import { useRouter } from "next/navigation";
import { useEffect } from "react";
import { RETURN_COOKIE } from "@/lib/addresses/pages";
import { remember } from "@/lib/client/cookies";

/** A sign-in link may be opened in this tab or in another. Either way, the person gets to the page that they wanted. */
export function AwaitSignIn({ returnTo }: { returnTo: string }) {
  const router = useRouter();
  useEffect(() => {
    remember(RETURN_COOKIE, returnTo, 15 * 60);
    const recheck = () => router.refresh();
    addEventListener("focus", recheck);
    return () => removeEventListener("focus", recheck);
  }, [returnTo, router]);
  return null;
}
