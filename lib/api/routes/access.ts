import { pageOf } from "@/lib/contract/fields";
import {
  Credential,
  CredentialInput,
  type Issued,
  LoginLink,
  NewKey,
  NewToken,
  Project,
  ProjectInput,
} from "@/lib/contract/projects";
import { createCredential, listCredentials, revokeCredential, rotateCredential } from "@/lib/server/credentials/manage";
import { keysOf, newKeysOf, ownKeysOf, revocableKeysOf, tokensOf } from "@/lib/server/credentials/owner";
import { issueLoginLink } from "@/lib/server/people/login-links";
import { createProject } from "@/lib/server/projects/create-project";
import { listProjects } from "@/lib/server/projects/list-projects";
import { IdParams, installRoute, ProjectParams, route } from "../route";

const KeyParams = ProjectParams.extend(IdParams.shape);

export const asKey = ({ credential, secret }: Issued) => ({ ...credential, key: secret });
const asToken = ({ credential, secret }: Issued) => ({ ...credential, token: secret });

export const accessRoutes = [
  installRoute({
    method: "GET",
    path: "/projects",
    summary: "List the projects that are open to you",
    reply: pageOf(Project),
    handle: (ctx) => listProjects(ctx),
  }),
  installRoute({
    method: "POST",
    path: "/projects",
    summary: "Create a project",
    body: ProjectInput,
    reply: Project,
    status: 201,
    handle: (ctx, { body }) => createProject(ctx, body),
  }),
  route({
    method: "GET",
    path: "/projects/{slug}/keys",
    summary: "List a project's agent keys",
    params: ProjectParams,
    reply: pageOf(Credential),
    handle: (ctx) => listCredentials(ctx, keysOf(ctx.actor)),
  }),
  route({
    method: "POST",
    path: "/projects/{slug}/keys",
    summary: "Create an agent key",
    params: ProjectParams,
    body: CredentialInput,
    reply: NewKey,
    status: 201,
    handle: (ctx, { body }) => createCredential(ctx, keysOf(ctx.actor), body.name).then(asKey),
  }),
  route({
    method: "POST",
    path: "/projects/{slug}/keys/{id}/rotate",
    summary: "Give a key a new secret",
    params: KeyParams,
    reply: NewKey,
    handle: (ctx, { params }) => rotateCredential(ctx, keysOf(ctx.actor), params.id).then(asKey),
  }),
  route({
    method: "DELETE",
    path: "/projects/{slug}/keys/{id}",
    summary: "Revoke a key",
    params: KeyParams,
    reply: Credential,
    handle: (ctx, { params }) => revokeCredential(ctx, keysOf(ctx.actor), params.id),
  }),
  route({
    method: "GET",
    path: "/keys",
    summary: "List the agent keys that you own",
    reply: pageOf(Credential),
    handle: (ctx) => listCredentials(ctx, ownKeysOf(ctx.actor)),
  }),
  route({
    method: "POST",
    path: "/keys",
    summary: "Create an agent key that you own",
    body: CredentialInput,
    reply: NewKey,
    status: 201,
    handle: (ctx, { body }) => createCredential(ctx, newKeysOf(ctx.actor), body.name).then(asKey),
  }),
  route({
    method: "DELETE",
    path: "/keys/{id}",
    summary: "Revoke an agent key that you own; such a key may also revoke itself",
    params: IdParams,
    reply: Credential,
    handle: (ctx, { params }) => revokeCredential(ctx, revocableKeysOf(ctx.actor), params.id),
  }),
  installRoute({
    method: "GET",
    path: "/tokens",
    summary: "List your personal tokens",
    reply: pageOf(Credential),
    handle: (ctx) => listCredentials(ctx, tokensOf(ctx.actor)),
  }),
  installRoute({
    method: "POST",
    path: "/tokens",
    summary: "Create a personal token",
    body: CredentialInput,
    reply: NewToken,
    status: 201,
    handle: (ctx, { body }) => createCredential(ctx, tokensOf(ctx.actor), body.name).then(asToken),
  }),
  installRoute({
    method: "DELETE",
    path: "/tokens/{id}",
    summary: "Revoke a personal token",
    params: IdParams,
    reply: Credential,
    handle: (ctx, { params }) => revokeCredential(ctx, tokensOf(ctx.actor), params.id),
  }),
  installRoute({
    method: "POST",
    path: "/login-links",
    summary: "Create a one-time sign-in link for yourself",
    reply: LoginLink,
    status: 201,
    handle: (ctx) => issueLoginLink(ctx),
  }),
];
