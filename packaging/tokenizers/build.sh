#!/bin/sh
# Builds OUTDIR/libtokenizers.a, the Rust library behind the build tag "tokenizers". Link it with
#
#     go build -tags tokenizers -ldflags "-extldflags -L$OUTDIR" ...
#
# where OUTDIR is absolute. Setting CGO_LDFLAGS would work too, but recompiles every cgo package.
set -eu

if [ $# -ne 1 ]; then
	echo "usage: $0 OUTDIR" >&2
	exit 2
fi
mkdir -p "$1/tokenizers/src"
out=$(cd "$1" && pwd)
crate=$out/tokenizers
cd "$(dirname "$0")"

module=github.com/daulet/tokenizers
go mod download $module
install -p -m 644 "$(go list -m -f '{{.Dir}}' $module)/src/lib.rs" "$crate/src/"
install -p -m 644 Cargo.toml Cargo.lock "$crate/"

# Panic messages name their source files, which would put the builder's home folder in the programs.
export CARGO_ENCODED_RUSTFLAGS="--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}/registry/src=crates"
cargo build --release --locked --manifest-path "$crate/Cargo.toml" --target-dir "$crate/target"
cp "$crate/target/release/libtokenizers.a" "$out/"
