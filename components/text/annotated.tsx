"use client";

import { createContext, Fragment, type ReactNode, useContext } from "react";

/** A passage of an agent's text to mark where it stands, and what to put after it. */
export type Annotation = { quote: string; className: string; after: ReactNode };

export const Annotations = createContext<readonly Annotation[]>([]);

/** Text is drawn a line or a table cell at a time, so a quote is looked for by its longest such piece. */
function needleOf(quote: string): string {
  const pieces = quote.split(/[\n|]/).map((piece) => piece.trim().replace(/^(?:#{1,6}|[-*+]|\d{1,9}[.)]) +/, ""));
  return pieces.reduce((longest, piece) => (piece.length > longest.length ? piece : longest), "");
}

/** A `whole` piece cannot be cut, so a mark takes all of it or none. */
type Piece = { text: string; whole: boolean };

/** Draws the pieces of a text in order, with each annotated passage marked. */
export function Annotated<Part extends Piece>({ pieces, draw }: { pieces: Part[]; draw(piece: Part): ReactNode }) {
  const annotations = useContext(Annotations);
  const text = annotations.length > 0 ? pieces.map((piece) => piece.text).join("") : "";
  const found = annotations.flatMap((annotation) => {
    const needle = needleOf(annotation.quote);
    const from = needle ? text.indexOf(needle) : -1;
    return from === -1 ? [] : { ...annotation, from, to: from + needle.length };
  });
  const edges = [...new Set(found.flatMap(({ from, to }) => [from, to]))].sort((a, b) => a - b);

  let offset = 0;
  return pieces.flatMap((piece) => {
    const start = offset;
    offset += piece.text.length;
    const ends = [...(piece.whole ? [] : edges.filter((edge) => edge > start && edge < offset)), offset];
    return ends.map((to, index) => {
      const from = ends[index - 1] ?? start;
      if (from === to) return null;
      const drawn = draw({ ...piece, text: piece.text.slice(from - start, to - start) });
      const covering = found.filter((each) => each.from < to && each.to > from);
      return (
        <Fragment key={from}>
          {covering[0] ? <mark className={covering[0].className}>{drawn}</mark> : drawn}
          {covering.map((each, place) => each.to <= to && <Fragment key={place}>{each.after}</Fragment>)}
        </Fragment>
      );
    });
  });
}
