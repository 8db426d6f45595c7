import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ChainVerifier, FIRST_HASH, publicKeyOf, sealRows, signed, signingKeyOf } from "@/lib/rules/audit/chain";
import { readProfile } from "@/lib/rules/sso-profile";
import { isPublicAddress } from "@/lib/services/egress";
import { slackMessage } from "@/lib/services/slack/blocks";
import { maskLine } from "@/lib/text/mask";
import { oneLine } from "@/lib/text/plain";
import { testNotice } from "@/lib/wording/notice";

test.each([
  "127.0.0.1",
  "0.0.0.0",
  "10.1.2.3",
  "172.31.0.1",
  "192.168.1.1",
  "169.254.1.1",
  "100.64.0.1",
  "224.0.0.1",
  "::1",
  "::",
  "fe80::1",
  "fd00::1",
  "::ffff:10.0.0.1",
  "::10.0.0.1",
  "64:ff9b::a00:1",
  "2002:a00:1::",
  "name",
])("%s is not public", (address) => expect(isPublicAddress(address)).toBe(false));

test.each(["8.8.8.8", "172.32.0.1", "2606:4700::1", "::ffff:8.8.8.8"])("%s is public", (address) =>
  expect(isPublicAddress(address)).toBe(true),
);

test("a Slack title of 2,900 ampersands and a ping fits, pings nobody, and keeps its link", () => {
  const message = slackMessage({
    ...testNotice("P", "https://example.com/reviews/1"),
    title: `<!channel>${"&".repeat(2_900)}`,
    agent: "<@U1>",
  });
  expect(message.blocks[1].text.text).toMatch(/^&lt;!channel&gt;(&amp;)+…$/);
  expect(message.blocks[1].text.text.length).toBeLessThanOrEqual(3_000);
  expect(JSON.stringify(message)).not.toMatch(/<[!@]/);
  expect([message.text, message.blocks.at(-1).text.text]).toEqual(
    Array(2).fill(expect.stringContaining("<https://example.com/reviews/1|")),
  );
});

test("the text in which Slack unfurls addresses holds none of an agent's words", () => {
  const words = { title: "curl https://held.example/a", agent: "held.example", reason: "held.example" };
  const message = slackMessage({ ...testNotice("P", "https://example.com/reviews/1"), ...words });
  expect(message).toMatchObject({ unfurl_links: false, unfurl_media: false });
  expect(message.text).not.toContain("held.example");
  expect(message.blocks[1].text).toMatchObject({ type: "plain_text", text: words.title });
});

const ENTRA = "https://login.microsoftonline.com/tenant/v2.0";

test.each([
  [{ email: "a@Corp.example" }, { refusal: undefined, groups: [], groupsLeftOut: false }],
  [{ email: "a@corp.example", email_verified: false }, { refusal: expect.stringContaining("allows corp.example") }],
  [{ email: "a@corp.example@other.example" }, { refusal: expect.stringContaining("allows corp.example") }],
  [{}, { refusal: expect.stringContaining("allows corp.example") }],
  [
    { iss: "https://accounts.google.com", email: "a@corp.example" },
    { refusal: expect.stringContaining("allows corp.example") },
  ],
  [{ iss: "accounts.google.com", hd: "corp.example" }, { refusal: undefined }],
  [{ email: "a@other.example" }, { refusal: expect.stringContaining("its domain is other.example") }],
  [
    { iss: ENTRA, preferred_username: "A@corp.example" },
    { refusal: undefined, email: "a@corp.example" },
  ],
  [
    { iss: ENTRA, email: "a@corp.example", preferred_username: "a@other.example" },
    { refusal: expect.stringContaining("other.example") },
  ],
  [{ iss: ENTRA, email: "a@corp.example", xms_edov: true, upn: "a@other.example" }, { refusal: undefined }],
  [{ iss: ENTRA, email: "a@corp.example" }, { refusal: expect.stringContaining("neither a verified address") }],
  [{ preferred_username: "a@corp.example" }, { refusal: expect.stringContaining("no e-mail address") }],
  [{ realm: { groups: ["/ops"] }, roles: "lead" }, { groups: ["/ops", "lead"] }],
  [{ _claim_names: { groups: "src1" } }, { groups: [], groupsLeftOut: true }],
  [{ _claim_names: { groups: "src1" }, roles: ["lead"] }, { groups: ["lead"] }],
])("the claims %j read as %j", (claims, wanted) => {
  expect(readProfile(claims, { groupsClaim: "realm.groups", allowedDomains: ["corp.example"] })).toMatchObject(wanted);
});

describe("an audit chain", () => {
  const key = signingKeyOf("secret");
  const rows = Array.from({ length: 9 }, (_, index) => ({ type: `t${index}` }));

  function exported(content = rows, signer = key) {
    const first = sealRows("p", { to: 0, hash: FIRST_HASH }, content.slice(0, 4), signer, new Date());
    const second = sealRows("p", first, content.slice(4), signer, new Date());
    const end = signed({ project: "p", last: 9, hash: second.hash, exported_at: "now" }, signer);
    return content.map((row, index) =>
      JSON.stringify({
        seq: index + 1,
        ...row,
        seal: { 0: first, 4: second }[index],
        end: index === 8 ? end : undefined,
      }),
    );
  }
  function verify(lines) {
    const verifier = new ChainVerifier(publicKeyOf(key));
    for (const line of lines) verifier.add(line);
    return verifier.finish();
  }

  test("verifies as exported, and not under another key", () => {
    expect(verify(exported()).rows).toBe(9);
    expect(() => verify(exported(rows, signingKeyOf("other")))).toThrow(/^Row 1 has no valid seal/);
  });

  const TAMPERINGS = {
    changed: (lines, at) => lines.with(at, lines[at].replace('"type":"t', '"type":"x')),
    "given a second value": (lines, at) => lines.with(at, lines[at].replace("{", '{"type":"x",')),
    removed: (lines, at) => lines.toSpliced(at, 1),
    "removed, with the rest renumbered": (lines, at) =>
      lines.toSpliced(at, 1).map((line, index) => JSON.stringify({ ...JSON.parse(line), seq: index + 1 })),
    "cut off with all that follows": (lines, at) => lines.slice(0, at),
    swapped: (lines, at) => (at === 8 ? lines.slice(0, 8) : lines.toSpliced(at, 2, lines[at + 1], lines[at])),
  };
  test.each(Object.entries(TAMPERINGS))("names the first row that was %s", (_, tamper) => {
    fc.assert(
      fc.property(
        fc.nat(8),
        (at) => void expect(() => verify(tamper(exported(), at))).toThrow(new RegExp(`^Row ${at + 1} `)),
      ),
      { numRuns: 30 },
    );
  });
});

test.each([
  `${"x ".repeat(90)}postgres://app:Sup3rSecretPassw0rd@db.example/app`,
  `${"x ".repeat(95)}AKIASUP3RSECRET000001`,
  "curl -u admin:Sup3rSecret https://example.com",
  "curl -H 'Authorization: token Sup3r0123456789abcdef'",
  "STRIPE_KEY=Sup3r0123",
  "aws configure set aws_secret_access_key Sup3r0123",
  "curl https://hooks.slack.com/services/T0/B0/Sup3r0123",
])("a notification's title keeps no part of a secret: %#", (command) => {
  expect(maskLine(oneLine(command))).not.toMatch(/sup3r/i);
});
