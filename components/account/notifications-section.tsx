"use client";

import { useState } from "react";
import { Section } from "@/components/ui/page";
import { Pending } from "@/components/ui/states";
import { useAction } from "@/lib/client/actions";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useProject } from "@/lib/client/viewer";
import { CAUSES, type NoticeChoice, type PersonalNotices } from "@/lib/contract/personal-notices";
import { CAUSE_TEXT, PLACE_TEXT } from "@/lib/wording/personal-notices";
import { DeviceList } from "./device-list";

export function NotificationsSection() {
  const query = useResource(resources.personalNotices(useProject()));
  return (
    <Section title="Notifications" about="What you hear about, and where. Your choices hold in all your projects.">
      {query.data ? (
        <>
          <Choices places={query.data.places} />
          <DeviceList devices={query.data.devices} pushKey={query.data.push_key} />
        </>
      ) : (
        <Pending query={query} />
      )}
    </Section>
  );
}

function Choices({ places }: Pick<PersonalNotices, "places">) {
  return (
    <>
      <table className="w-full border-b text-sm">
        <thead>
          <tr className="text-muted text-xs">
            <th className="py-1.5 text-left font-medium">Tell me about</th>
            {places.map(({ place }) => (
              <th key={place} className="w-12 font-medium md:w-20">
                {PLACE_TEXT[place].label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {CAUSES.map((cause) => (
            <ChoiceRow key={cause} cause={cause} places={places} />
          ))}
        </tbody>
      </table>
      <ul className="grid gap-0.5 text-muted text-xs empty:hidden">
        {places.map(({ place, lacks }) => {
          const { lacksChannel, lacksAddress } = PLACE_TEXT[place];
          return lacks && <li key={place}>{lacks === "address" ? lacksAddress : lacksChannel}</li>;
        })}
      </ul>
    </>
  );
}

function ChoiceRow({ cause, places }: Pick<NoticeChoice, "cause"> & Pick<PersonalNotices, "places">) {
  return (
    <tr className="border-t">
      <th scope="row" className="py-2 text-left font-normal">
        {CAUSE_TEXT[cause]}
      </th>
      {places.map(({ place, causes }) => (
        <td key={place}>
          <ChoiceBox place={place} cause={cause} wanted={causes.includes(cause)} />
        </td>
      ))}
    </tr>
  );
}

function ChoiceBox({ place, cause, wanted }: NoticeChoice) {
  const choose = useAction("chooseNotice", { showsNoError: true });
  const [sending, setSending] = useState<boolean>();
  function change(next: boolean) {
    setSending(next);
    choose.mutate([{ place, cause, wanted: next }], { onSettled: () => setSending(undefined) });
  }
  return (
    <label className="grid h-10 cursor-pointer place-items-center">
      <input
        type="checkbox"
        className="size-4 accent-ink"
        aria-label={`${PLACE_TEXT[place].label}: ${CAUSE_TEXT[cause]}`}
        checked={sending ?? wanted}
        onChange={({ target }) => change(target.checked)}
      />
    </label>
  );
}
