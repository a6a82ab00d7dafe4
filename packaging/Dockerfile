# `make dist` builds it from the folder dist/, where a Docker engine runs. The tests use Buildah.
FROM debian:12-slim
COPY querygate_*.deb /tmp/
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates /tmp/querygate_*.deb \
    && rm -rf /var/lib/apt/lists/* /tmp/*.deb \
    && useradd --system --uid 10001 querygate
USER 10001
WORKDIR /etc/querygate
EXPOSE 8080
ENTRYPOINT ["querygate"]
CMD ["serve", "--listen", "0.0.0.0:8080"]
