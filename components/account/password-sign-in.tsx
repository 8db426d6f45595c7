"use client";

import { useActionState } from "react";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/form";
import { Failure } from "@/components/ui/states";
import { PASSWORD_LENGTH } from "@/lib/contract/account";

export type SignInAttempt = { username?: string; failure?: string };

type Props = { returnTo: string; signIn(last: SignInAttempt, form: FormData): Promise<SignInAttempt> };

export function PasswordSignIn({ returnTo, signIn }: Props) {
  const [{ username, failure }, send, isPending] = useActionState(signIn, {});
  return (
    <form action={send} className="grid grid-cols-1 gap-3 text-ink">
      <input type="hidden" name="to" value={returnTo} />
      <Field required name="username" label="E-mail or username" autoComplete="username" defaultValue={username} />
      <Field
        required
        name="password"
        type="password"
        label="Password"
        autoComplete="current-password"
        maxLength={PASSWORD_LENGTH.max}
      />
      <Failure error={failure && !isPending ? new Error(failure) : null} />
      <Button type="submit" variant="primary" size="large" disabled={isPending}>
        Sign in
      </Button>
    </form>
  );
}
