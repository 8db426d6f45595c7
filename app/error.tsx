"use client";

import { Doorway } from "@/components/shell/doorway";
import { Button } from "@/components/ui/button";

export default function PageFailed() {
  return (
    <Doorway title="This page could not load">
      <p>Nothing was decided or changed. The server or its database may be restarting.</p>
      <Button size="large" onClick={() => location.reload()}>
        Try again
      </Button>
    </Doorway>
  );
}
