FROM python:3.12-slim

# git lets a survey compare the library with one of its revisions.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends git \
 && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml constraints.txt README.md CHANGELOG.md /source/
COPY docs /source/docs
COPY server /source/server
COPY static /source/static
COPY templates /source/templates
COPY prefabs /source/prefabs
COPY libraries /source/libraries
RUN pip install --no-cache-dir --constraint /source/constraints.txt "/source[postgres,cluster]" \
 && rm -rf /source

# A new volume takes the owner of the folder that it covers.
RUN useradd --uid 1000 --create-home undercroft \
 && install --directory --owner undercroft --group undercroft /library
USER undercroft
WORKDIR /home/undercroft

ENV UNDERCROFT_LIBRARY=/library UNDERCROFT_HOST=0.0.0.0
EXPOSE 8000
CMD ["undercroft", "serve"]
