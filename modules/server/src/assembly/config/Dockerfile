# NOT RUN: this image has never been built or started.
#
# Stackroll for outside stores: set STACKROLL_POSTGRES_URL and STACKROLL_ELASTICSEARCH_URL.
# Build it in the unpacked archive: docker build -f config/Dockerfile -t stackroll .
FROM eclipse-temurin:17-jre-noble

RUN useradd --system --uid 10001 --user-group --home-dir /var/lib/stackroll stackroll \
    && install -d -o stackroll -g stackroll -m 700 /var/lib/stackroll

WORKDIR /opt/stackroll
COPY bin bin
COPY lib lib
COPY config/logback.xml config/
COPY stackroll-server.jar LICENSES.md ./

ENV PATH=/opt/stackroll/bin:$PATH \
    STACKROLL_DATA_DIR=/var/lib/stackroll \
    STACKROLL_HTTP_HOST=0.0.0.0
USER 10001
VOLUME /var/lib/stackroll
EXPOSE 5200

# The base image need not have curl, but it has bash.
HEALTHCHECK --start-period=2m CMD ["bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/${STACKROLL_HTTP_PORT:-5200} && printf 'GET /health/ready HTTP/1.1\\r\\nHost: localhost\\r\\nConnection: close\\r\\n\\r\\n' >&3 && head -n 1 <&3 | grep -q ' 200 '"]

ENTRYPOINT ["stackroll"]
CMD ["serve"]
