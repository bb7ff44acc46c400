#!/bin/bash
# "library.sh FOLDER [GO FLAG...]" builds the C library there, with its header. make runs it.
# For the GPU, CUDART is the path of libcudart_static.a.
set -euo pipefail

go=${GO:-go}
out=${1:?usage: library.sh FOLDER [GO FLAG...]}
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

if [[ $(uname) == Darwin ]]; then
  library=libflowtrace.dylib
  link=-Wl,-install_name,@rpath/$library
else
  library=libflowtrace.so
  echo '{ global: flowtrace_*; local: *; };' >"$stage/exports"
  link="-Wl,-soname,$library,--version-script,$stage/exports,-z,defs,-z,nodelete"
fi

# The thread-local storage of a Go library must fit a small reserve, and the CUDA runtime's does not. So the runtime
# gets a library of its own. That exports each cudaX only as __wrap_cudaX, and the linker sends our calls there,
# so neither its name nor its symbols meet those of a libcudart that PyTorch or CuPy brings.
runtime=libflowtrace-cudart.so
if [[ ${CUDART:-} ]]; then
  read -ra cc <<<"$("$go" env CC)"
  jump=jmp
  [[ $(uname -m) == x86_64 ]] || jump=b
  for name in $("$("${cc[@]}" -print-prog-name=nm)" "$CUDART" | awk '$2 == "T" && $3 ~ /^cuda/ { print $3 }'); do
    echo ".globl __wrap_$name; .type __wrap_$name, %function; __wrap_$name: $jump $name" >>"$stage/runtime.s"
    echo "--wrap=$name" >>"$stage/wraps"
  done
  "${cc[@]}" -shared -s -o "$stage/$runtime" -Wl,-soname,$runtime,-z,defs,-z,noexecstack \
    "$stage/runtime.s" "$CUDART" -ldl -lrt -lpthread
  link+=",@$stage/wraps,-rpath,\$ORIGIN $stage/$runtime"
fi

CGO_ENABLED=1 "$go" build "${@:2}" -buildmode=c-shared -ldflags="-s -w -extldflags '$link'" -o "$stage/$library" ./capi
mkdir -p "$out"
rm -f "$out/$runtime"
install -m 755 "$stage"/libflowtrace*."${library##*.}" "$out/"
install -m 644 capi/flowtrace.h "$out/"
