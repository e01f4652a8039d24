FROM python:3.12-slim
RUN apt-get update && apt-get install -y --no-install-recommends libseccomp2 && rm -rf /var/lib/apt/lists/*
COPY pyproject.toml README.md LICENSE /source/
COPY schemas /source/schemas
COPY resources /source/resources
COPY stockpicker_assets /source/stockpicker_assets
RUN pip install --no-cache-dir "/source[cluster]" && useradd --create-home stockpicker
USER stockpicker
WORKDIR /home/stockpicker
RUN mkdir .stockpicker && echo 'cluster = true' > .stockpicker/settings.toml
ENTRYPOINT ["stockpicker"]
