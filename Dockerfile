FROM node:22-bookworm-slim AS build
WORKDIR /src
COPY . .
# Packing installs and builds. The package holds the built app, and leaves the tools behind.
RUN npm pack --pack-destination /tmp \
  && npm install --prefix /app --no-audit --no-fund /tmp/holdpoint-*.tgz

FROM node:22-bookworm-slim
COPY --from=build /app /app
ENV PATH=/app/node_modules/.bin:$PATH HOLDPOINT_DATA_DIR=/data
RUN install -d -o node -g node -m 700 /data
USER node
WORKDIR /data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=10s --start-period=30s CMD ["node", "-e", "fetch('http://127.0.0.1:3000/readyz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["holdpoint"]
CMD ["serve", "--host", "0.0.0.0"]
