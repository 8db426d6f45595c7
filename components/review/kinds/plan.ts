import { type KindView, STOP } from "./kind";
import { AttemptBody, quote } from "./step";

export const plan: KindView = {
  question: ({ review }) => `Start ${quote(review.title)} this way?`,
  Body: AttemptBody,
  choices: [
    { action: "continue", key: "1", label: "Approve plan", consequence: "The agent starts the work as planned." },
    {
      action: "revise",
      key: "2",
      label: "Send back",
      consequence: "Nothing is done. The agent plans again, with your note.",
    },
    STOP,
  ],
};
