import { Account, EndedSessions, RenameInput, Session } from "@/lib/contract/account";
import { pageOf } from "@/lib/contract/fields";
import { getAccount, renameSelf } from "@/lib/server/people/account";
import { endOwnSessions, listSessions } from "@/lib/server/people/sessions";
import { IdParams, installRoute } from "../route";

export const accountRoutes = [
  installRoute({
    method: "GET",
    path: "/account",
    summary: "Read your account",
    reply: Account,
    handle: (ctx) => getAccount(ctx),
  }),
  installRoute({
    method: "PATCH",
    path: "/account",
    summary: "Change your name",
    body: RenameInput,
    reply: Account,
    handle: (ctx, { body }) => renameSelf(ctx, body.name),
  }),
  installRoute({
    method: "GET",
    path: "/account/sessions",
    summary: "List the browsers in which you are signed in",
    reply: pageOf(Session),
    handle: (ctx) => listSessions(ctx),
  }),
  installRoute({
    method: "DELETE",
    path: "/account/sessions",
    summary: "End all your sessions and unused sign-in links",
    reply: EndedSessions,
    handle: (ctx) => endOwnSessions(ctx),
  }),
  installRoute({
    method: "DELETE",
    path: "/account/sessions/{id}",
    summary: "End one of your sessions",
    params: IdParams,
    reply: EndedSessions,
    handle: (ctx, { params }) => endOwnSessions(ctx, params.id),
  }),
];
