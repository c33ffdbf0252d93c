ARG GO_IMAGE=golang:1.26-alpine
# The binary is static. The base gives it root certificates, and health checks a wget.
ARG BASE_IMAGE=alpine:3.22

FROM ${GO_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.release=${VERSION}" -o /fewest ./cmd/fewest

FROM ${BASE_IMAGE}
# A new volume takes its owner from the folder that it covers.
RUN mkdir /cache && chown 65532:65532 /cache
COPY --from=build /fewest /usr/local/bin/fewest
COPY --chown=65532:65532 examples /examples
USER 65532:65532
# A broker without --store keeps its batches on the same volume, since the user has no home.
ENV FEWEST_CACHE_DIR=/cache XDG_DATA_HOME=/cache
ENTRYPOINT ["fewest"]
CMD ["--help"]
