"use client";

import { useMutation } from "@tanstack/react-query";
import { BellRing } from "lucide-react";
import { useState } from "react";
import { LastResult } from "@/components/notifications/last-result";
import { Button } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm";
import { Failure } from "@/components/ui/states";
import { SteadyButton } from "@/components/ui/steady-button";
import { useAction } from "@/lib/client/actions";
import { rememberDevice, subscribe, unsubscribe, useDeviceId, usePushObstacle } from "@/lib/client/push";
import type { Device } from "@/lib/contract/personal-notices";

export function DeviceList({ devices, pushKey }: { devices: Device[]; pushKey: string }) {
  const [ownId, obstacle] = [useDeviceId(), usePushObstacle()];
  // Kept outside the rows, since a test that finds a subscription gone removes its row.
  const [failedTest, setFailedTest] = useState<{ device: Device; error: string }>();
  const isListed = (id?: string) => devices.some((device) => device.id === id);
  return (
    <>
      <h3 className="mt-2 font-medium text-sm">Devices with push</h3>
      <ul aria-label="Devices with push" className="divide-y border-y empty:hidden">
        {devices.map((device) => (
          <DeviceRow
            key={device.id}
            device={device}
            isThisOne={device.id === ownId}
            onTested={(error) => setFailedTest(error ? { device, error } : undefined)}
          />
        ))}
      </ul>
      {failedTest && !isListed(failedTest.device.id) && (
        <Failure error={new Error(`${failedTest.device.name} no longer has push. ${failedTest.error}`)} />
      )}
      {obstacle && <p className="text-muted text-sm">{obstacle}</p>}
      {!obstacle && !isListed(ownId) && <TurnOn pushKey={pushKey} onDone={() => setFailedTest(undefined)} />}
    </>
  );
}

function TurnOn({ pushKey, onDone }: { pushKey: string; onDone(): void }) {
  const add = useAction("addDevice");
  const turnOn = useMutation({
    async mutationFn(subscribing: Promise<PushSubscription>) {
      const subscription = await subscribing;
      const { id } = await add.mutateAsync([{ user_agent: navigator.userAgent, subscription: subscription.toJSON() }]);
      rememberDevice({ id, endpoint: subscription.endpoint });
      onDone();
    },
  });
  return (
    <>
      <Button
        className="justify-self-start"
        disabled={turnOn.isPending}
        onClick={() => turnOn.mutate(subscribe(pushKey))}
      >
        <BellRing className="size-3.5" />
        Turn on push for this device
      </Button>
      <Failure error={turnOn.error} />
    </>
  );
}

type RowProps = { device: Device; isThisOne: boolean; onTested(error: string | null): void };

function DeviceRow({ device: { id, name, service, last_result }, isThisOne, onTested }: RowProps) {
  const test = useAction("testDevice", { onSuccess: ({ error }) => onTested(error) });
  const remove = useAction("removeDevice", { onSuccess: () => void (isThisOne && unsubscribe()) });
  return (
    <li className="flex min-h-14 flex-wrap items-center gap-x-1.5 gap-y-1 py-2">
      <div className="min-w-0 flex-1 basis-56">
        <p className="truncate font-medium text-sm">{name}</p>
        <p className="text-muted text-xs wrap-anywhere">{`${isThisOne ? "This device · " : ""}Through ${service}`}</p>
        <p role="status" className="mt-0.5 flex items-center gap-1 text-muted text-xs">
          {test.isPending ? "Sending a test…" : <LastResult result={last_result} />}
        </p>
      </div>
      <div className="ml-auto flex items-center gap-1.5">
        <ConfirmButton
          quiet
          label={`Remove ${name}`}
          question={`Turn off push on “${name}”?`}
          consequence="It can be turned on again only from that device."
          confirm="Remove"
          onConfirm={() => remove.run(id)}
        >
          Remove
        </ConfirmButton>
        <SteadyButton disabled={test.isPending} onClick={() => test.run(id)}>
          Send a test
        </SteadyButton>
      </div>
      <div className="grid basis-full gap-1 wrap-anywhere empty:hidden">
        <Failure error={last_result?.error ? new Error(last_result.error) : null} />
        <Failure error={test.error ?? remove.error} />
      </div>
    </li>
  );
}
