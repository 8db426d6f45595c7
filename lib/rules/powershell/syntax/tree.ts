/** A script, reduced to what bears on its effects: `if`, `try` and `switch` all become code that may run. */
export type Node = { span?: [number, number] } & (
  | { type: "text"; value: string; bare?: boolean }
  | { type: "template"; parts: Node[] }
  | { type: "variable"; name: string; splat?: boolean }
  /** A `tight` one is written `a,b`, which a native program gets as one word. */
  | { type: "list"; items: Node[]; tight?: boolean }
  | { type: "table"; entries: [Node, Node][] }
  | { type: "type"; name: string }
  | { type: "cast"; name: string; operand: Node }
  | { type: "member"; target: Node; name: Node; isStatic: boolean; args?: Node[] }
  | { type: "index"; target: Node; index: Node }
  | { type: "operation"; operator: string; operands: Node[] }
  | { type: "assignment"; target: Node; operator: string; value: Node }
  | { type: "command"; name: Node; args: Argument[]; dotSourced: boolean }
  | { type: "redirected"; inner: Node; redirects: Redirect[] }
  | { type: "pipeline"; stages: Node[] }
  | { type: "chain"; first: Node; links: Link[] }
  | { type: "sequence" | "array" | "test"; body: Node[] }
  /** The first branch of an `if` has its condition as `when`. */
  | { type: "maybe"; body: Node[]; when?: Node }
  | { type: "loop"; body: Node[]; each?: { name: string; of: Node } }
  | { type: "function"; name: string; block: Block }
  | Block
);

export type Of<Type extends Node["type"]> = Extract<Node, { type: Type }>;

export type Parameter = { name: string; isSwitch: boolean; initial?: Node };

export type Block = { type: "block"; parameters: Parameter[]; body: Node[] };

/** `-Name`, `-Name:value`, or a value by itself. */
export type Argument = { parameter?: string; value?: Node };

/** What follows `&&` or `||`. */
export type Link = { operator: string; node: Node };

export type Redirect = { operator: string; target: Node; span: [number, number] };

export const text = (value: string): Node => ({ type: "text", value });
