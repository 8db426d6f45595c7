/** @type {import("next").NextConfig} */
export default {
  // Without it Next rewrites 127.0.0.1 to localhost, and sign-in returns to another origin.
  skipProxyUrlNormalize: true,
  poweredByHeader: false,
  agentRules: false,
  devIndicators: false,
  allowedDevOrigins: ["127.0.0.1"],
  // `npm test` checks types; a build should not pay for it twice.
  typescript: { ignoreBuildErrors: true },
  experimental: { agentUpgrade: false, serverActions: { bodySizeLimit: "8mb" } },
};
