#!/bin/bash
# "licences.sh [-tags cuda] PACKAGE..." prints the terms of all that is linked into those packages.
set -euo pipefail

go=${GO:-go}
section() { printf '\n======== %s ========\n\n' "$1"; }

section 'The Go standard library and runtime'
# The same text, since distributions move Go's own out of GOROOT.
cat "$("$go" list -f '{{.Module.Dir}}' golang.org/x/sys/cpu)/LICENSE"
"$go" list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' "$@" | sort -u |
  while read -r module folder; do
    section "$module"
    if ! find "$folder" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) |
      sort | while read -r file; do cat "$file"; done | grep ''; then
      echo "$module has no licence file" >&2
      exit 1
    fi
    case $module in
    golang.org/x/image)
      section 'The Go fonts'
      cat "$folder/font/gofont/ttfs/README"
      ;;
    gorgonia.org/cu)
      section 'The CUDA runtime'
      echo "This build contains NVIDIA's CUDA runtime (libcudart_static), which is under the NVIDIA CUDA Toolkit"
      echo "End User License Agreement, not under flowtrace's licence."
      ;;
    esac
  done
