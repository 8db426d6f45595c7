import type { ComponentProps } from "react";
import { Select } from "@/components/ui/fields";
import type { Role } from "@/lib/contract/projects";
import { ROLE_TEXT } from "@/lib/wording/labels";

type Props = Omit<ComponentProps<typeof Select>, "options" | "onChange"> & { onChange(role: Role): void };

export function RoleSelect({ onChange, ...props }: Props) {
  return (
    <Select
      className="w-32 shrink-0"
      options={ROLE_TEXT}
      onChange={(role) => role && onChange(role as Role)}
      {...props}
    />
  );
}
