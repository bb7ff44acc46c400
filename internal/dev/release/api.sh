#!/bin/bash
# "api.sh record" saves the exported names of each public package in api/. "api.sh check" fails if they differ
# from that record in any way: a break must be undone, and an addition recorded on purpose.
set -euo pipefail
cd "$(dirname "$0")/../../.."

go=${GO:-go}
records=internal/dev/release/api
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
GOBIN=$scratch "$go" install golang.org/x/exp/cmd/apidiff@v0.0.0-20261211212107-2c960c75c82f

libraries='{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}'
mapfile -t packages < <("$go" list -f "$libraries" ./... | grep -v /internal)
case ${1:-} in
record)
  rm -rf "$records" && mkdir "$records"
  for package in "${packages[@]}"; do
    GOFLAGS=-trimpath "$scratch/apidiff" -w "$records/${package##*/}.export" "$package"
  done
  ;;
check)
  diff <(cd "$records" && printf '%s\n' *.export | sort) <(printf '%s.export\n' "${packages[@]##*/}" | sort) \
    >"$scratch/changes" || true
  for package in "${packages[@]}"; do
    "$scratch/apidiff" "$records/${package##*/}.export" "$package" 2>&1 |
      sed "s|^|${package##*/}: |" >>"$scratch/changes" || true
  done
  if [[ -s $scratch/changes ]]; then
    cat "$scratch/changes"
    echo 'The API differs from its record. Undo incompatible changes; record compatible ones with "make api".' >&2
    exit 1
  fi
  ;;
*)
  echo 'usage: api.sh record|check' >&2
  exit 2
  ;;
esac
