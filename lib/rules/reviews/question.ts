import { invalidField } from "@/lib/contract/problem";
import { type Question, QuestionRequest } from "@/lib/contract/reviews";
import { plural } from "@/lib/text/plain";
import { type KindRules, stopRun } from "./kind";

// An answer need not be one of the options: the right one is often one that the agent did not think of.
function checkAnswers(questions: Question[], answers: string[][], hasNote: boolean): void {
  if (answers.length !== questions.length) {
    throw invalidField("answers", `Give one list for each question: ${plural(questions.length, "list")}.`);
  }
  for (const [index, answer] of answers.entries()) {
    const path = `answers.${index}`;
    if (answer.length > 1 && !questions[index]?.multiple) throw invalidField(path, "This question takes one answer.");
    if (!hasNote && !answer.some((text) => text.trim()))
      throw invalidField(path, "Answer every question, or add a note.");
  }
}

export const question: KindRules = {
  actions: ["answer", "stop"],
  unanswered: "stop",
  approvesNothing: true,
  resolve({ action, note, answers }, request) {
    if (action !== "answer") return stopRun(note);
    if (!answers) {
      if (!note) throw invalidField("answers", "Give answers, or a note.");
      return { outcome: "proceed", message: note };
    }
    const { questions } = QuestionRequest.parse(request);
    checkAnswers(questions, answers, Boolean(note));
    const pairs = questions.map(({ text }, index) => `${text}\n${answers[index]?.join(", ") || "(no answer)"}`);
    return { outcome: "proceed", message: [...pairs, ...(note ? [note] : [])].join("\n\n") };
  },
};
