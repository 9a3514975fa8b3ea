FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends wordnet-base wordnet-sense-index \
    && rm -rf /var/lib/apt/lists/*

ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PYTHONUNBUFFERED=1
WORKDIR /source

# PyTorch's default build would bring several GB of CUDA.
COPY constraints.txt ./
RUN pip install --no-deps --index-url https://download.pytorch.org/whl/cpu --constraint constraints.txt torch

COPY pyproject.toml README.md ./
COPY vitrine vitrine
RUN pip install --constraint constraints.txt ".[vision]" \
    && useradd --uid 1000 --home-dir /data --create-home vitrine

USER vitrine
WORKDIR /data
VOLUME /data
ENV VITRINE_HOME=/data VITRINE_BIND=0.0.0.0:8000
EXPOSE 8000
CMD ["vitrine", "serve"]
