#!/bin/bash
# "dist.sh FOLDER [GO FLAG...]" builds the release archives there, and the checksums of them and the wheel.
# "make dist" runs it, with cgo's flags for CUDA. TARGETS chooses among the archives, as in TARGETS=linux/amd64.
set -euo pipefail
cd "$(dirname "$0")/../../.."

go=${GO:-go}
out=${1:?usage: dist.sh FOLDER [GO FLAG...]}
flags=("${@:2}" -ldflags=-w)
targets=${TARGETS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64}
if [[ $("$go" env GOHOSTOS GOHOSTARCH | xargs) != 'linux amd64' ]]; then
  echo 'The archives are built on Linux amd64, where the one with GPU support is linked and run.' >&2
  exit 1
fi
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

# for_target TARGET COMMAND... runs a command with Go set up for a target. Only Linux amd64 has cgo, and the GPU.
for_target() {
  if [[ $1 == linux/amd64 ]]; then
    GOFLAGS="$("$go" env GOFLAGS) -tags=cuda" "${@:2}"
  else
    env -u CGO_CFLAGS -u CGO_LDFLAGS CGO_ENABLED=0 GOOS="${1%/*}" GOARCH="${1#*/}" "${@:2}"
  fi
}

native=$stage/flowtrace
for_target linux/amd64 "$go" build "${flags[@]}" -o "$native" .
version=$("$native" -version | awk 'NR == 1 { sub(/\+.*/, "", $2); print $2 }')
mkdir -p "$out"
out=$(realpath "$out")
rm -f "$out"/flowtrace-*.tar.gz "$out"/flowtrace-*.zip "$out/SHA256SUMS"

for target in $targets; do
  name=flowtrace-$version-${target/\//-}
  folder=$stage/$name
  mkdir -p "$folder/completions"
  if [[ $target == linux/amd64 ]]; then
    cp "$native" "$folder/"
    echo 'Traces on the CPU, and on a GPU where there is an NVIDIA driver. It needs no CUDA toolkit.' \
      >"$folder/PLATFORM.txt"
  else
    for_target "$target" "$go" build "${flags[@]}" -o "$folder/" .
    echo "Only cross-compiled: this binary has not been run or tested on $target. It traces on the CPU alone." \
      >"$folder/PLATFORM.txt"
    name+=-cross-compiled
  fi
  for_target "$target" internal/dev/release/licences.sh . >"$folder/THIRD_PARTY_LICENSES.txt"
  "$native" man >"$folder/flowtrace.1"
  for shell in bash zsh fish; do
    "$native" completion "$shell" >"$folder/completions/flowtrace.$shell"
  done
  cp -r --parents LICENSE README.md docs examples/cluster \
    testdata/tornado.raw testdata/seeds.txt "$folder/"
  if [[ $target == windows/* ]]; then
    (cd "$stage" && zip -qrX "$out/$name.zip" "${folder##*/}")
  else
    tar -C "$stage" --sort=name --owner=0 --group=0 --numeric-owner -czf "$out/$name.tar.gz" "${folder##*/}"
  fi
done
cd "$out"
sha256sum flowtrace-*.* | tee SHA256SUMS
