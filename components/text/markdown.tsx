import { memo, type ReactNode } from "react";
import { Annotated } from "./annotated";
import { type Block, type Span, toBlocks, toSpans } from "./markdown-blocks";
import { Marked } from "./marked";

function Syntax({ children }: { children: ReactNode }) {
  return <span className="font-normal text-muted">{children}</span>;
}

function Enclosed({ text, by }: { text: string; by: string }) {
  return (
    <>
      <Syntax>{by}</Syntax>
      <Marked text={text.slice(by.length, -by.length)} code={by === "`"} />
      <Syntax>{by}</Syntax>
    </>
  );
}

function drawSpan({ type, text }: Span & { whole: boolean }) {
  if (type === "code")
    return (
      <code className="rounded bg-fill font-mono text-xs">
        <Enclosed text={text} by="`" />
      </code>
    );
  if (type === "strong")
    return (
      <strong className="font-semibold">
        <Enclosed text={text} by="**" />
      </strong>
    );
  // Only an address is a link, so that no words can disguise where it leads.
  if (type === "address")
    return (
      <a href={text} target="_blank" rel="noreferrer nofollow" className="link">
        {text}
      </a>
    );
  return <Marked text={text} />;
}

function Inline({ text }: { text: string }) {
  return (
    <Annotated pieces={toSpans(text).map((span) => ({ ...span, whole: span.type !== "plain" }))} draw={drawSpan} />
  );
}

function Table({ header, rows }: Extract<Block, { type: "table" }>) {
  return (
    <table className="text-sm">
      <thead>
        <tr>
          {header.map((cell, column) => (
            <th key={column} className="border-b py-1 pr-4 text-left font-medium text-muted">
              <Inline text={cell} />
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row}>
            {cells.map((cell, column) => (
              <td key={column} className="border-b py-1 pr-4 align-top">
                <Inline text={cell} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** An empty line between paragraphs is drawn at half height. */
function Lines({ text }: { text: string }) {
  return text.split("\n").map((line, index) => (
    <p key={index} className="min-h-2">
      <Inline text={line} />
    </p>
  ));
}

function Drawn({ block }: { block: Block }) {
  switch (block.type) {
    case "heading":
      return (
        <p className="font-semibold">
          <Syntax>{block.marker}</Syntax>
          <Inline text={block.text} />
        </p>
      );
    case "item":
      return (
        <p className="flex">
          <span className="shrink-0 whitespace-pre text-soft">{block.marker}</span>
          <span className="min-w-0">
            <Inline text={block.text} />
          </span>
        </p>
      );
    case "code":
      return (
        <pre className="whitespace-break-spaces rounded-md bg-fill px-2 py-1 font-mono text-xs leading-5">
          <Syntax>
            <Marked text={`${block.opening}\n`} code />
          </Syntax>
          <Marked text={block.text} code />
          <Syntax>
            <Marked text={`\n${block.closing}`} code />
          </Syntax>
        </pre>
      );
    case "table":
      return <Table {...block} />;
    case "lines":
      return <Lines text={block.text} />;
  }
}

/** Styles Markdown and keeps its characters in view. HTML stays text, and no image is fetched. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  return (
    <div className="whitespace-break-spaces wrap-anywhere">
      {toBlocks(text).map((block, index) => (
        <Drawn key={index} block={block} />
      ))}
    </div>
  );
});
