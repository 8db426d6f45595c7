/** Addresses of the dashboard's pages. */
export const paths = {
  queue: (project: string) => `/p/${project}/reviews`,
  /** The lasting link to a review: it finds the project by itself. */
  review: (id: string) => `/reviews/${id}`,
  reviewInQueue: (project: string, id: string) => `/p/${project}/reviews?review=${id}`,
  runs: (project: string) => `/p/${project}/runs`,
  runsOfKey: (project: string, key: string) => `${paths.runs(project)}?key=${key}`,
  run: (project: string, run: string) => `/p/${project}/runs/${encodeURIComponent(run)}`,
  attempt: (project: string, run: string, position: number) => `${paths.run(project, run)}?at=${position}`,
  call: (project: string, run: string, call: string) =>
    `${paths.run(project, run)}?${new URLSearchParams({ tab: "conversation", call })}`,
  agents: (project: string) => `/p/${project}/agents`,
  connect: (project: string) => `${paths.agents(project)}/connect`,
  tickets: (project: string) => `/p/${project}/tickets`,
  /** The lasting link to a ticket, and the `task_url` of one that is kept here. */
  ticket: (id: string) => `/tickets/${id}`,
  ticketInProject: (project: string, id: string) => `/p/${project}/tickets/${id}`,
  contexts: (project: string) => `/p/${project}/contexts`,
  snapshot: (project: string, context: string, snapshot: string) =>
    `${paths.contexts(project)}?${new URLSearchParams({ context, snapshot })}`,
  grants: (project: string) => `/p/${project}/grants`,
  insights: (project: string) => `/p/${project}/insights`,
  pilot: (project: string) => `${paths.insights(project)}/pilot`,
  audit: (project: string) => `/p/${project}/audit`,
  settings: (project: string, tab?: string) => `/p/${project}/settings${tab ? `/${tab}` : ""}`,
  account: (project: string) => `/p/${project}/account`,
  signIn: (returnTo: string) => (returnTo === "/" ? "/sign-in" : `/sign-in?to=${encodeURIComponent(returnTo)}`),
  /** The account page, in whichever project the person was last. */
  ownAccount: "/account",
  sso: (to: string, account?: "another") => `/sign-in/sso?${new URLSearchParams({ to, ...(account && { account }) })}`,
  spentLink: "/sign-in?spent=1",
  /** Where a person confirms the code of `holdpoint login`. */
  device: (code?: string) => (code ? `/device?code=${code}` : "/device"),
  loginLink: (token: string) => `/sign-in/link?token=${token}`,
};

/** Set by the server on every page request, since a layout cannot otherwise learn its own address. */
export const REQUEST_PATH_HEADER = "x-holdpoint-path";

/** A path on this site, or "/". Browsers read "//host" and "/\host" as other sites. */
export function safeReturnPath(candidate: unknown): string {
  const base = "http://holdpoint.invalid";
  if (typeof candidate !== "string" || !candidate.startsWith("/") || !URL.canParse(candidate, base)) return "/";
  const url = new URL(candidate, base);
  return url.origin === base && !url.pathname.startsWith("//") ? url.pathname + url.search : "/";
}

export const LAST_PROJECT_COOKIE = "holdpoint.project";

/** Carries the page that someone wanted across a sign-in link, which cannot know it. */
export const RETURN_COOKIE = "holdpoint.return";
