# check=skip=SecretsUsedInArgOrEnv;error=true

# That check takes TABLEWRIGHT_MAKE_API_KEY, a switch, for a secret.

FROM python:3.11-trixie AS build
WORKDIR /src
COPY pyproject.toml setup.py README.md ./
COPY service/tablewright service/tablewright
COPY replay/tablewright_replay replay/tablewright_replay
COPY clients/python/tablewright_client clients/python/tablewright_client
COPY clients/web/tablewright_web clients/web/tablewright_web
RUN python3 -m pip wheel --no-deps --wheel-dir /wheels .
RUN python3 -m venv --without-pip /opt/tablewright \
    && python3 -m pip --python /opt/tablewright/bin/python install /wheels/*.whl
# A failed compile falls back to plain Python, which an image must not do in silence.
RUN /opt/tablewright/bin/tablewright --version | grep mypyc

FROM python:3.11-slim-trixie
COPY --from=build /opt/tablewright /opt/tablewright
RUN install --directory --mode 0700 --owner 10001 --group 10001 /data
# Probes have a port of their own, so that they still work once TLS is turned on.
ENV PATH=/opt/tablewright/bin:$PATH \
    TABLEWRIGHT_HOST=0.0.0.0 \
    TABLEWRIGHT_PORT=50051 \
    TABLEWRIGHT_HEALTH_PORT=50052 \
    TABLEWRIGHT_DATA=/data \
    TABLEWRIGHT_MAKE_API_KEY=true
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 50051
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["tablewright", "health"]
ENTRYPOINT ["tablewright"]
CMD ["serve"]
