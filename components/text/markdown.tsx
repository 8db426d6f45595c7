import { memo } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { spellOutHidden } from "./marked";

const BLOCK_SYNTAX = /^(#{1,6} \S|```|\|.*\|\s*$|[-*] \S|\d+\. \S)|\*\*[^*\s][^*\n]{0,200}\*\*|`[^`\n]{1,200}`/m;
// Link definitions draw nothing, and deep nesting is slow to parse: such text is shown as it is.
const UNSAFE_TO_DRAW = /\[[^\]\n]{1,200}\]:|[>*_[]{30}|(?:[>*+-] ){20}/;

/** Plain text is not parsed, because Markdown would eat the stars of `rm *.a *.b`. */
export function looksLikeMarkdown(text: string): boolean {
  return BLOCK_SYNTAX.test(text) && !UNSAFE_TO_DRAW.test(text);
}

const Heading: Components["h1"] = ({ children }) => <p className="font-semibold">{children}</p>;

const components: Components = {
  ...Object.fromEntries(["h1", "h2", "h3", "h4", "h5", "h6"].map((tag) => [tag, Heading])),
  img: ({ alt, src }) => `[image: ${[alt, src].filter(Boolean).join(", ")}]`,
  input: ({ checked }) => (checked ? "☑" : "☐"),
  // The address is always in view, so that a link's words cannot disguise it.
  a({ href = "", children }) {
    const address = /^https?:\/\//i.test(href) ? (
      <a href={href} target="_blank" rel="noreferrer nofollow" className="link">
        {href}
      </a>
    ) : (
      href
    );
    if (children === href) return address;
    return href ? (
      <>
        {children} ({address})
      </>
    ) : (
      children
    );
  },
};

/** HTML stays text, and no image is fetched. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={[[remarkGfm, { singleTilde: false }]]} components={components}>
        {spellOutHidden(text)}
      </ReactMarkdown>
    </div>
  );
});
