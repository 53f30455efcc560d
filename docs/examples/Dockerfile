# Build it from the root of a clone: docker build --tag duly --file docs/examples/Dockerfile .

# The full image has the compiler that better-sqlite3 needs where it finds no prebuilt binary.
FROM node:22-bookworm AS build
WORKDIR /app
COPY package.json package-lock.json tsconfig.json ./
COPY schema schema
COPY scripts scripts
COPY src src
# `npm ci` also builds dist/.
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
COPY --from=build /app/package.json /app/package.json
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
# The playground reads its tabs from here.
COPY docs/examples /app/docs/examples
RUN ln -s /app/dist/cli/main.js /usr/local/bin/duly && mkdir /data /commands && chown node:node /data

USER node
WORKDIR /data
VOLUME /data
# Beyond loopback the server needs a token: give DULY_TOKEN to `docker run`.
ENV DULY_HOST=0.0.0.0 DULY_PORT=4000 DULY_DB=/data/duly.db DULY_COMMANDS=/commands
EXPOSE 4000
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.DULY_PORT}/readyz`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
# Docker kills ten seconds after a stop. To let running jobs finish, give `docker run` --stop-timeout -1.
CMD ["duly", "serve"]
