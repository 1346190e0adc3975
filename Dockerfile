# Any base with Python 3.11 or newer, and its venv module, will do. Add a digest to pin it.
ARG BASE_IMAGE=python:3.11-slim

FROM ${BASE_IMAGE} AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ONLY_BINARY=:all:
WORKDIR /source

# Dependencies come first, so that a change to the source reuses their layers.
COPY requirements.lock requirements-dev.lock ./
RUN python3 -m venv /opt/rulekeeper \
 && /opt/rulekeeper/bin/pip install --no-deps --requirement requirements.lock
RUN python3 -m venv /opt/build \
 && /opt/build/bin/pip install --constraint requirements-dev.lock \
      hatchling grpcio-tools googleapis-common-protos

COPY . .
RUN /opt/build/bin/hatchling build --target wheel \
 && /opt/rulekeeper/bin/pip install --no-deps dist/*.whl \
 && /opt/rulekeeper/bin/pip check

FROM ${BASE_IMAGE}
LABEL org.opencontainers.image.title="Rulekeeper" \
      org.opencontainers.image.description="A referee for board games, over gRPC and REST"

# Group 0 may write too, for platforms that run an image under a user id of their own.
RUN echo 'rulekeeper:x:10001:10001::/nonexistent:/sbin/nologin' >> /etc/passwd \
 && echo 'rulekeeper:x:10001:' >> /etc/group \
 && install -d -o 10001 -g 0 -m 0770 /data
COPY --from=build /opt/rulekeeper /opt/rulekeeper

ENV PATH=/opt/rulekeeper/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    PYTHONDONTWRITEBYTECODE=1 \
    RULEKEEPER_HOST=0.0.0.0 \
    RULEKEEPER_DATA_DIR=/data

# The server writes only to /tmp and /dev/shm, and to /data when it has no Redis.
VOLUME /data
USER 10001:10001
EXPOSE 50051 8080
ENTRYPOINT ["rulekeeper"]
CMD ["serve"]
