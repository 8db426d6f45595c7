"use client";

import Link from "next/link";
import { useState, useTransition } from "react";
import { Doorway } from "@/components/shell/doorway";
import { Button } from "@/components/ui/button";
import { CopyBlock } from "@/components/ui/copy";
import { Select } from "@/components/ui/fields";
import { Field, Form } from "@/components/ui/form";
import { Failure } from "@/components/ui/states";
import { SteadyButton } from "@/components/ui/steady-button";
import { paths } from "@/lib/addresses/pages";
import type { ActionResult } from "@/lib/client/action-types";
import { unreachable } from "@/lib/client/api";
import { useHydrated } from "@/lib/client/clock";
import type { WaitingLogin } from "@/lib/contract/device-login";

type Reply = Promise<ActionResult<WaitingLogin>>;

type Props = {
  person: string;
  givenCode: string;
  /** Those in which the person may own a key. */
  projects: { slug: string; name: string }[];
  /** The project that this browser showed last, which is where someone who came from Connect wants the key. */
  lastProject: string | undefined;
  actions: {
    findLogin(code: string): Reply;
    confirmLogin(project: string, code: string): Reply;
    refuseLogin(code: string): Reply;
  };
};

type Stage = "found" | "confirmed" | "refused";

export function DeviceScreen({ person, givenCode, projects, lastProject, actions }: Props) {
  const [login, setLogin] = useState<WaitingLogin & { stage: Stage }>();
  const [project, setProject] = useState((projects.find(({ slug }) => slug === lastProject) ?? projects[0])?.slug);
  const [error, setError] = useState<Error | null>(null);
  const [isPending, startTransition] = useTransition();
  // Until then, sending the form would only load this page again.
  const hydrated = useHydrated();

  const goTo = (stage: Stage, send: () => Reply) =>
    startTransition(async () => {
      const result = await send().catch(() => undefined);
      setError(result?.ok ? null : result ? new Error(result.detail) : unreachable());
      if (result?.ok) setLogin({ ...result.data, stage });
    });

  if (!project) {
    return (
      <Doorway title="You cannot log in a machine">
        <p>
          You are a viewer in each of your projects. Ask an admin to make you a supervisor, or to let viewers own agent
          keys.
        </p>
      </Doorway>
    );
  }
  if (!login) {
    return (
      <Doorway title="Log in a machine">
        <p>Enter the code that your terminal shows. Never enter a code that someone else sent you.</p>
        <Form className="grid gap-4" onValues={({ code = "" }) => goTo("found", () => actions.findLogin(code))}>
          <Field
            required
            name="code"
            label="Code"
            maxLength={20}
            placeholder="XXXX-XXXX"
            spellCheck={false}
            className="font-mono uppercase tracking-widest"
            defaultValue={givenCode}
          />
          <Failure error={error} />
          <Button type="submit" variant="primary" size="large" disabled={isPending || !hydrated}>
            Continue
          </Button>
        </Form>
      </Doorway>
    );
  }
  if (login.stage === "refused") {
    return (
      <Doorway title="The login was refused">
        <p role="status" className="wrap-anywhere">
          {login.machine} gets no key, and its code no longer works.
        </p>
      </Doorway>
    );
  }
  if (login.stage === "confirmed") {
    return (
      <Doorway title="Go back to your terminal">
        <p role="status">The login is confirmed. Once your terminal says so, run this in your project's folder.</p>
        <CopyBlock text="holdpoint connect claude-code" />
        <Link href={paths.connect(project)} prefetch={false} className="underline">
          Connect another kind of agent
        </Link>
        <Link href={paths.account(project)} prefetch={false} className="underline">
          See or revoke your keys
        </Link>
      </Doorway>
    );
  }
  return (
    <Doorway title="Is this your machine?">
      <dl className="grid grid-cols-[auto_minmax(0,1fr)] items-baseline gap-x-4 gap-y-2 rounded-md border bg-page p-4 wrap-anywhere">
        <dt className="text-muted text-sm">Code</dt>
        <dd className="font-mono text-ink">{login.code}</dd>
        <dt className="text-muted text-sm">Calls itself</dt>
        <dd className="font-medium text-ink">{login.machine}</dd>
        <dt className="text-muted text-sm">Asked from</dt>
        <dd>{login.address}</dd>
      </dl>
      <p>
        It gets an agent key in the name of {person}. With it, an agent can read the project, report and ask, but never
        decide. Confirm only if you started this login yourself.
      </p>
      <div className="grid grid-cols-1 gap-1">
        <label htmlFor="project" className="caption">
          Project
        </label>
        <Select
          id="project"
          autoFocus
          disabled={isPending}
          value={project}
          options={projects.map(({ slug, name }) => [slug, name])}
          onChange={setProject}
        />
      </div>
      <Failure error={error} />
      <div className="grid grid-cols-2 gap-2">
        <SteadyButton
          size="large"
          disabled={isPending}
          onClick={() => goTo("refused", () => actions.refuseLogin(login.code))}
        >
          Refuse
        </SteadyButton>
        <SteadyButton
          size="large"
          variant="primary"
          disabled={isPending}
          onClick={() => goTo("confirmed", () => actions.confirmLogin(project, login.code))}
        >
          Confirm
        </SteadyButton>
      </div>
    </Doorway>
  );
}
