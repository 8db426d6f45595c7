import { CallBody } from "./call";
import { type KindView, STOP } from "./kind";
import { AttemptBody, quote } from "./step";

/** A plan is either a step's, held before it starts, or one that a tool call carries. */
export const plan: KindView = {
  question: ({ review, call }) => (call ? "Go on with this plan?" : `Start ${quote(review.title)} this way?`),
  Body: (props) => (props.card.call ? <CallBody {...props} /> : <AttemptBody {...props} />),
  choices: (_draft, { call }) => [
    {
      action: "continue",
      key: "1",
      label: "Approve plan",
      consequence: call ? "The agent makes this call, and follows the plan." : "The agent starts the work as planned.",
    },
    {
      action: "revise",
      key: "2",
      label: "Send back",
      consequence: "Nothing is done. The agent plans again, with your note.",
    },
    STOP,
  ],
};
