/** What the hook adds to each prompt. `interpretationOf` reads the answer back by its three labels. */
export const COMMITMENT_REQUEST =
  "This session is supervised in Holdpoint. Before you change anything, write three short lines that begin with " +
  '"Understood:" (what you were asked for), "Will deliver:" (what you expect to hand back) and "Will leave alone:" ' +
  "(what you will not touch), and then carry on without waiting for a reply.";
