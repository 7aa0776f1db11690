#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image. It compiles all that it can.
set -euo pipefail
umask 022
source=$(cd "$(dirname "$0")" && pwd)
root=$(dirname "$source")
export FOML_CACHE="$root/foml/cache"

# The hidden cases are in here.
chmod 700 "$source"
chmod a+x "$root"
mkdir -p "$root/foml"

# Any other Rust in the image could reject an answer that passes `foml check`.
export RUSTUP_TOOLCHAIN=@RUST_VERSION@
has_course_rust() {
  command -v cargo && [[ "$(RUSTUP_AUTO_INSTALL=0 rustc --version)" == "rustc $RUSTUP_TOOLCHAIN "* ]]
}

if ! command -v cc || ! { has_course_rust || command -v curl; }; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
    ca-certificates curl gcc libc6-dev
fi
if ! has_course_rust; then
  # Not in root's home, since the user that compiles students' code must be able to read it.
  export RUSTUP_HOME="$root/foml/rustup" CARGO_HOME="$root/foml/cargo"
  curl --proto '=https' --tlsv1.2 --silent --show-error --fail https://sh.rustup.rs |
    sh -s -- -y --no-modify-path --profile minimal --default-toolchain "$RUSTUP_TOOLCHAIN"
  PATH="$CARGO_HOME/bin:$PATH"
fi
ln -sfn "$(rustc --print sysroot)" "$root/foml/rust"
PATH="$root/foml/rust/bin:$PATH"

cd "$source/grader"
cargo build
cp "${CARGO_TARGET_DIR:-target}/debug/autograder" "$source/autograder"
rm -rf target

# Builds nalgebra, and fails now if students' code could not be compiled and run later.
"$source/autograder" prepare "$root"
