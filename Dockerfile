FROM node:22-slim AS build
WORKDIR /src
COPY . .
RUN node scripts/build.js

# Everything is bundled into dist, so the image needs no node_modules.
FROM node:22-slim
WORKDIR /app
COPY --from=build /src/package.json package.json
COPY --from=build /src/LICENSE LICENSE
COPY --from=build /src/bin bin
COPY --from=build /src/dist dist
ENV NODE_ENV=production
ENV NEXT_TELEMETRY_DISABLED=1
USER 1000:1000
EXPOSE 3000
ENTRYPOINT ["node", "/app/bin/ingress-doctor.js"]
CMD ["--help"]
