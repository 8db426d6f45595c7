import { Doorway } from "@/components/shell/doorway";
import { ButtonLink } from "@/components/ui/button";

export default function NotFound() {
  return (
    <Doorway title="Nothing here">
      <p>This page does not exist, or belongs to a project that you are not in.</p>
      <ButtonLink href="/" size="large">
        Go to the queue
      </ButtonLink>
    </Doorway>
  );
}
