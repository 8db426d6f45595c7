"use client";

import { Pencil } from "lucide-react";
import { type ComponentProps, useRef } from "react";
import { flushSync } from "react-dom";
import { Button } from "@/components/ui/button";
import { Kbd } from "@/components/ui/kbd";
import { useCardKeys } from "./attention";

/** Opens the card's editor, which is marked `data-editor`. An editor that comes back with a draft does not take the focus. */
export function EditButton({
  onEdit,
  ...look
}: Pick<ComponentProps<typeof Button>, "variant" | "className"> & { onEdit(): void }) {
  const button = useRef<HTMLButtonElement>(null);
  function edit() {
    const article = button.current?.closest("article");
    flushSync(onEdit);
    article?.querySelector<HTMLElement>("[data-editor]")?.focus();
  }
  // Not a letter, since any letter begins the note.
  useCardKeys({ "=": edit });
  return (
    <Button ref={button} aria-keyshortcuts="=" onClick={edit} {...look}>
      <Pencil className="size-3.5" />
      Edit <Kbd>=</Kbd>
    </Button>
  );
}
