import type { Rule } from "@/lib/contract/policy";

type Blank = "tool" | "amount" | "domain";

export type StartingPoint = {
  name: string;
  about: string;
  /** What differs from team to team. One without a `usual` value must be filled in. */
  blanks: { name: Blank; label: string; usual?: string }[];
  rules(filled: Record<Blank, string>): Rule[];
};

export const STARTING_POINTS = {
  coding: {
    name: "A coding agent",
    about: "It pushes to its own branches freely, asks before main, and never forces a push or opens a .env file.",
    blanks: [],
    rules: () => [
      { effect: "allow", command: "git push origin agent/*" },
      { effect: "ask", command: "git push origin main", risk: "high" },
      { effect: "deny", command: "git push --force*", note: "Push a new commit instead." },
      { effect: "deny", path: ".env", note: "Read .env.example for the names of settings." },
    ],
  },
  payments: {
    name: "Payments",
    about: "Small amounts pass, up to a limit. Larger ones ask, and the largest are marked as high risk.",
    blanks: [
      { name: "tool", label: "Tool that pays", usual: "refund" },
      { name: "amount", label: "Argument with the amount", usual: "amount" },
    ],
    rules: ({ tool, amount: arg }) => [
      { effect: "allow", tool, when: [{ arg, op: "lte", value: 50 }], limit: { max: 30, window_seconds: 3_600 } },
      { effect: "ask", tool, when: [{ arg, op: "gt", value: 1_000 }], risk: "high" },
    ],
  },
  mail: {
    name: "Mail",
    about: "Mail within your domain passes, up to a limit. Mail with any outside recipient asks.",
    blanks: [
      { name: "tool", label: "Tool that sends", usual: "send_email" },
      { name: "domain", label: "Your domain" },
    ],
    rules: ({ tool, domain }) => [
      {
        effect: "allow",
        tool,
        when: [{ arg: "to", op: "domain_in", value: [domain] }],
        limit: { max: 100, window_seconds: 3_600 },
      },
      // An allow rule cannot name cc or bcc, since it would then not match a mail without them.
      ...["to", "cc", "bcc"].map(
        (arg): Rule => ({ effect: "ask", tool, when: [{ arg, op: "domain_not_in", value: [domain] }] }),
      ),
    ],
  },
} satisfies Record<string, StartingPoint>;
