import type { SyntaxNode } from "unbash";

const EXISTS = /^-[efs]$/;

/** The file that a test looks for, as in `[ -f .env ]`, and the test's result when the file is not there. */
export function fileTestIn(node: SyntaxNode | undefined): { file: string; whenAbsent: boolean } | undefined {
  if (node?.type === "CompoundList") return node.commands.length === 1 ? fileTestIn(node.commands[0]) : undefined;
  if (node?.type === "Statement") return fileTestIn(node.command);
  if (node?.type === "TestCommand") return fileTestIn(node.expression);
  if (node?.type === "TestUnary")
    return EXISTS.test(node.operator) ? { file: node.operand.value, whenAbsent: false } : undefined;
  if (node?.type === "TestNot") {
    const test = node.negations.length === 1 ? fileTestIn(node.operand) : undefined;
    return test && { ...test, whenAbsent: !test.whenAbsent };
  }
  if (node?.type === "Command" && node.name?.value === "ls" && node.args.length === 1 && node.args[0]?.type === "Word")
    return { file: node.args[0].value, whenAbsent: false };
  if (node?.type !== "Command" || !/^(test|\[)$/.test(node.name?.value ?? "")) return undefined;
  const words = node.args.map((arg) => (arg.type === "Word" ? arg.value : "")).filter((word) => word !== "]");
  const whenAbsent = words[0] === "!";
  const [operator = "", file, another] = words.slice(whenAbsent ? 1 : 0);
  return EXISTS.test(operator) && file && another === undefined ? { file, whenAbsent } : undefined;
}
