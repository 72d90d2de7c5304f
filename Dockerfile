# One Sidecue node. Extras go in a build argument: --build-arg EXTRAS="--extra models --extra speech"
FROM python:3.14-slim AS build
ARG EXTRAS=""
RUN pip install --no-cache-dir "uv>=0.14,<0.15"
WORKDIR /source
COPY . .
RUN UV_PROJECT_ENVIRONMENT=/opt/sidecue uv sync --python /usr/local/bin/python --no-dev --no-editable --compile-bytecode $EXTRAS

FROM python:3.14-slim
RUN useradd --uid 10001 --create-home sidecue && install -d -o sidecue -m 700 /data
COPY --from=build /opt/sidecue /opt/sidecue
ENV PATH="/opt/sidecue/bin:$PATH" SIDECUE_DATA=/data
USER sidecue
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["sidecue"]
CMD ["serve", "--host", "0.0.0.0"]
