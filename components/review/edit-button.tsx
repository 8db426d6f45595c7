"use client";

import { Pencil } from "lucide-react";
import type { ComponentProps } from "react";
import { Button } from "@/components/ui/button";
import { Kbd } from "@/components/ui/kbd";
import { useHotkeys } from "@/lib/client/hotkeys";

export function EditButton({
  onEdit,
  ...look
}: Pick<ComponentProps<typeof Button>, "variant" | "className"> & { onEdit(): void }) {
  useHotkeys({ e: onEdit });
  return (
    <Button aria-keyshortcuts="e" onClick={onEdit} {...look}>
      <Pencil className="size-3.5" />
      Edit <Kbd>e</Kbd>
    </Button>
  );
}
