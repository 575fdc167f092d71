FROM python:3.12-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends mrbayes raxml \
    && rm -rf /var/lib/apt/lists/*

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source

RUN useradd --system --uid 10001 --create-home cognateweb \
    && install -d -o cognateweb -m 700 /data /kernels
USER cognateweb
WORKDIR /data
# Kernels are compiled for the processor that runs them, so at the first start and not here.
ENV COGNATEWEB_DATA=/data NUMBA_CACHE_DIR=/kernels PYTHONUNBUFFERED=1

EXPOSE 8000
CMD ["cognateweb", "web", "--host", "0.0.0.0"]
