import { Credentials } from "@/components/settings/credentials";
import { Section } from "@/components/ui/page";

export function KeysSection() {
  return (
    <Section
      title="Your agent keys"
      about={
        <>
          Runs made with these keys are yours, in this project. Run{" "}
          <code className="whitespace-nowrap font-mono text-xs">holdpoint login</code> to give a machine one. A key can
          never decide.
        </>
      }
    >
      <Credentials kind="own_key" />
    </Section>
  );
}
