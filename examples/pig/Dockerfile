# Rulekeeper's image, with the game in this folder added to it.
ARG RULEKEEPER_IMAGE=rulekeeper:0.1.0
FROM ${RULEKEEPER_IMAGE}

USER root
# The constraints keep the game from changing a package that the server depends on.
RUN --mount=type=bind,target=/source,rw \
    pip list --format=freeze > /tmp/installed.txt \
 && pip install --no-cache-dir --disable-pip-version-check --constraint /tmp/installed.txt /source \
 && rm /tmp/installed.txt
USER 10001:10001

# This loads every game, so one that is broken fails here and not in the cluster.
RUN rulekeeper protos /tmp/protos && rm -r /tmp/protos
