#!/bin/bash
# Builds the release archives and their checksums in the folder $1. "make dist" runs it, with cgo's flags for CUDA.
# TARGETS chooses among them, as in TARGETS=linux/amd64.
# An empty TRIM keeps paths, and so shares an ordinary build's cache.
set -euo pipefail
cd "$(dirname "$0")/../../.."

go=${GO:-go}
out=${1:?usage: dist.sh FOLDER}
read -ra flags <<<"${TRIM--trimpath} -ldflags=-w"
targets=${TARGETS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64}
if [[ $("$go" env GOHOSTOS GOHOSTARCH | xargs) != 'linux amd64' ]]; then
  echo 'The archives are built on Linux amd64, where the one with GPU support is linked and run.' >&2
  exit 1
fi
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

# go_for TARGET COMMAND ARG... runs a go command for a target. Only Linux amd64 has cgo, and the GPU.
go_for() {
  if [[ $1 == linux/amd64 ]]; then
    "$go" "$2" -tags cuda "${@:3}"
  else
    env -u CGO_CFLAGS -u CGO_LDFLAGS CGO_ENABLED=0 GOOS="${1%/*}" GOARCH="${1#*/}" "$go" "${@:2}"
  fi
}

section() { printf '\n======== %s ========\n\n' "$1"; }

# licences TARGET prints the terms of all that is linked into a target's binary.
licences() {
  local module folder files
  section 'The Go standard library and runtime'
  cat "$("$go" env GOROOT)/LICENSE"
  go_for "$1" list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' . | sort -u |
    while read -r module folder; do
      mapfile -t files < <(find "$folder" -maxdepth 1 -type f \
        \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) | sort)
      if ((${#files[@]} == 0)); then
        echo "$module has no licence file" >&2
        exit 1
      fi
      section "$module"
      cat "${files[@]}"
      if [[ $module == golang.org/x/image ]]; then
        section 'The Go fonts'
        cat "$folder/font/gofont/ttfs/README"
      fi
    done
  if [[ $1 == linux/amd64 ]]; then
    section 'The CUDA runtime'
    echo "This binary contains NVIDIA's CUDA runtime (libcudart_static), which is under the NVIDIA CUDA Toolkit"
    echo "End User License Agreement, not under flowtrace's licence."
  fi
}

native=$stage/flowtrace
go_for linux/amd64 build "${flags[@]}" -o "$native" .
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
    go_for "$target" build "${flags[@]}" -o "$folder/" .
    echo "Only cross-compiled: this binary has not been run or tested on $target. It traces on the CPU alone." \
      >"$folder/PLATFORM.txt"
    name+=-cross-compiled
  fi
  licences "$target" >"$folder/THIRD_PARTY_LICENSES.txt"
  "$native" man >"$folder/flowtrace.1"
  for shell in bash zsh fish; do
    "$native" completion "$shell" >"$folder/completions/flowtrace.$shell"
  done
  cp -r --parents LICENSE README.md docs/*.md docs/*.png examples/cluster \
    testdata/tornado.raw testdata/seeds.txt "$folder/"
  if [[ $target == windows/* ]]; then
    (cd "$stage" && zip -qrX "$out/$name.zip" "${folder##*/}")
  else
    tar -C "$stage" --sort=name --owner=0 --group=0 --numeric-owner -czf "$out/$name.tar.gz" "${folder##*/}"
  fi
done
cd "$out"
sha256sum flowtrace-*.* | tee SHA256SUMS
