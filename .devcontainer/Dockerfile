FROM rust:1.100.1-bookworm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends python3-venv \
    && rm -rf /var/lib/apt/lists/*
RUN rustup component add rust-src rustfmt clippy && rustup target add wasm32-unknown-unknown
RUN useradd --create-home --shell /bin/bash student
USER student
