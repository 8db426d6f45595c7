"use client";

import { Play } from "lucide-react";
import { useRouter } from "next/navigation";
import { Button } from "@/components/ui/button";
import { Failure } from "@/components/ui/states";
import { paths } from "@/lib/addresses/pages";
import { useAction } from "@/lib/client/actions";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useViewer } from "@/lib/client/viewer";

export function DemoButton({ variant }: { variant: "primary" | "plain" | "quiet" }) {
  const router = useRouter();
  const { person } = useViewer();
  const isPlaying = Boolean(useResource(resources.overview()).data?.demo?.scene);
  const start = useAction("startDemo", { onSuccess: (project) => router.push(paths.queue(project)) });
  if (!person.isAdmin || isPlaying) return null;
  return (
    <>
      <Button
        variant={variant}
        size={variant === "quiet" ? "normal" : "large"}
        disabled={start.isPending}
        onClick={() => start.run()}
      >
        <Play className="size-3.5" />
        Start the demo
      </Button>
      <Failure error={start.error} />
    </>
  );
}
