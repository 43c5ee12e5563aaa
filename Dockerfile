FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv==0.13.15
ENV UV_NO_CACHE=1 UV_PYTHON_DOWNLOADS=never UV_PROJECT_ENVIRONMENT=/opt/bot
WORKDIR /source
# The dependencies have their own layer, so that a change to the bot does not fetch them again.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --extra postgres --no-install-project
COPY README.md ./
COPY migrations migrations
COPY bot bot
RUN uv sync --frozen --no-dev --extra postgres --no-editable

FROM python:3.11-slim
RUN useradd --create-home --uid 10001 bot && install -d -o bot -g bot /app/data
COPY --from=build /opt/bot /opt/bot
ENV PATH=/opt/bot/bin:$PATH PYTHONUNBUFFERED=1
WORKDIR /app
USER bot
VOLUME /app/data
ENTRYPOINT ["corruption-bot"]
