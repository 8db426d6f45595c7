import { z } from "zod";
import { RenameInput } from "@/lib/contract/account";
import { Channel, ChannelChange, Delivery } from "@/lib/contract/channels";
import { pageOf } from "@/lib/contract/fields";
import {
  GroupRoles,
  GroupRolesReply,
  Invitation,
  InviteInput,
  Member,
  NewLinkInput,
  RoleInput,
} from "@/lib/contract/members";
import { PersonalNotices } from "@/lib/contract/personal-notices";
import { Team, TeamInput, TeamName } from "@/lib/contract/teams";
import { getPersonalNotices } from "@/lib/server/notifications/choices";
import { ChannelInput } from "@/lib/server/notifications/destinations";
import { listTroubledDeliveries, retryDelivery } from "@/lib/server/notifications/failures";
import {
  changeChannel,
  createChannel,
  listChannels,
  removeChannel,
  testChannel,
} from "@/lib/server/notifications/manage";
import { renameMember } from "@/lib/server/people/account";
import { getGroupRoles, putGroupRoles } from "@/lib/server/people/groups";
import { invite, reinvite } from "@/lib/server/people/invitations";
import { listMembers, setRole } from "@/lib/server/people/members";
import { restoreMember } from "@/lib/server/people/restore";
import { listTeams, putTeam, removeTeam } from "@/lib/server/teams/manage";
import { IdParams, ProjectParams, route } from "../route";

const ItemParams = ProjectParams.extend(IdParams.shape);
const TeamParams = ProjectParams.extend({ name: TeamName });
const Membership = Member.pick({ id: true, role: true });

export const teamRoutes = [
  route({
    method: "GET",
    path: "/projects/{slug}/members",
    summary: "List a project's people",
    params: ProjectParams,
    reply: pageOf(Member),
    handle: (ctx) => listMembers(ctx),
  }),
  route({
    method: "POST",
    path: "/projects/{slug}/members",
    summary: "Invite someone by link",
    params: ProjectParams,
    body: InviteInput,
    reply: Invitation,
    status: 201,
    handle: (ctx, { body }) => invite(ctx, body),
  }),
  route({
    method: "PUT",
    path: "/projects/{slug}/members/{id}",
    summary: "Give a role to the person with this id or e-mail address",
    params: ItemParams,
    body: RoleInput,
    reply: Membership,
    handle: (ctx, { params, body }) => setRole(ctx, params.id, body.role),
  }),
  route({
    method: "DELETE",
    path: "/projects/{slug}/members/{id}",
    summary: "Remove a person from a project",
    params: ItemParams,
    reply: Membership,
    handle: (ctx, { params }) => setRole(ctx, params.id, null),
  }),
  route({
    method: "POST",
    path: "/projects/{slug}/members/{id}/link",
    summary: "Make a new sign-in link for an invited member",
    params: ItemParams,
    body: NewLinkInput,
    reply: Invitation,
    status: 201,
    handle: (ctx, { params, body }) => reinvite(ctx, params.id, body),
  }),
  route({
    method: "PATCH",
    path: "/projects/{slug}/members/{id}",
    summary: "Rename a member",
    params: ItemParams,
    body: RenameInput,
    reply: Member.pick({ id: true, name: true }),
    handle: (ctx, { params, body }) => renameMember(ctx, params.id, body.name),
  }),
  route({
    method: "POST",
    path: "/projects/{slug}/members/{id}/restore",
    summary: "Let a removed person's SSO groups count again",
    params: ItemParams,
    reply: Membership,
    handle: (ctx, { params }) => restoreMember(ctx, params.id),
  }),
  route({
    method: "GET",
    path: "/projects/{slug}/groups",
    summary: "Read which SSO groups give which role",
    params: ProjectParams,
    reply: GroupRolesReply,
    handle: (ctx) => getGroupRoles(ctx),
  }),
  route({
    method: "PUT",
    path: "/projects/{slug}/groups",
    summary: "Replace which SSO groups give which role",
    params: ProjectParams,
    body: GroupRoles,
    reply: GroupRolesReply,
    handle: (ctx, { body }) => putGroupRoles(ctx, body),
  }),
  route({
    method: "GET",
    path: "/projects/{slug}/teams",
    summary: "List a project's teams",
    params: ProjectParams,
    reply: pageOf(Team),
    handle: (ctx) => listTeams(ctx),
  }),
  route({
    method: "PUT",
    path: "/projects/{slug}/teams/{name}",
    summary: "Make a team, or replace its members and groups",
    params: TeamParams,
    body: TeamInput,
    reply: Team,
    handle: (ctx, { params, body }) => putTeam(ctx, params.name, body),
  }),
  route({
    method: "DELETE",
    path: "/projects/{slug}/teams/{name}",
    summary: "Remove a team",
    params: TeamParams,
    reply: Team,
    handle: (ctx, { params }) => removeTeam(ctx, params.name),
  }),
  route({
    method: "GET",
    path: "/projects/{slug}/channels",
    summary: "List notification channels",
    params: ProjectParams,
    reply: pageOf(Channel),
    handle: (ctx) => listChannels(ctx),
  }),
  route({
    method: "POST",
    path: "/projects/{slug}/channels",
    summary: "Add a notification channel",
    params: ProjectParams,
    body: ChannelInput,
    reply: Channel,
    status: 201,
    handle: (ctx, { body }) => createChannel(ctx, body),
  }),
  route({
    method: "PATCH",
    path: "/projects/{slug}/channels/{id}",
    summary: "Change a channel, keeping what is not sent",
    params: ItemParams,
    body: ChannelChange,
    reply: Channel,
    handle: (ctx, { params, body }) => changeChannel(ctx, params.id, body),
  }),
  route({
    method: "DELETE",
    path: "/projects/{slug}/channels/{id}",
    summary: "Remove a channel",
    params: ItemParams,
    reply: Channel,
    handle: (ctx, { params }) => removeChannel(ctx, params.id),
  }),
  route({
    method: "POST",
    path: "/projects/{slug}/channels/{id}/test",
    summary: "Send a test",
    params: ItemParams,
    reply: z.object({ sent: z.boolean(), error: z.string().nullable() }),
    handle: (ctx, { params }) => testChannel(ctx, params.id),
  }),
  route({
    method: "GET",
    path: "/projects/{slug}/my-notifications",
    summary: "Read what you hear about and where, and your devices",
    params: ProjectParams,
    reply: PersonalNotices,
    handle: (ctx) => getPersonalNotices(ctx),
  }),
  route({
    method: "GET",
    path: "/projects/{slug}/deliveries",
    summary: "List the latest deliveries that failed",
    params: ProjectParams,
    reply: pageOf(Delivery),
    handle: (ctx) => listTroubledDeliveries(ctx),
  }),
  route({
    method: "POST",
    path: "/projects/{slug}/deliveries/{id}/retry",
    summary: "Try a failed delivery again",
    params: ItemParams,
    reply: z.object({ id: z.string() }),
    handle: (ctx, { params }) => retryDelivery(ctx, params.id),
  }),
];
