# `foml` on Linux, for grading from macOS or Windows. docs/grading.md says how to build and run it.
FROM rust:1.100.1-slim-bookworm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends tini tzdata \
    && rm -rf /var/lib/apt/lists/*

ENV FOML_CACHE=/cache
COPY . /course
WORKDIR /course
# A development build is quick to make, and grading spends its time in rustc.
RUN cargo install --locked --debug --path kit && rm -rf target
# Builds nalgebra now, and not at every run.
RUN foml teach verify 00-centre

WORKDIR /class
# Linux ignores a signal to PID 1 unless it has a handler, so Ctrl-C would not stop `foml` there.
ENTRYPOINT ["tini", "--", "foml"]
