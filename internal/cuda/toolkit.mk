# Finds a CUDA 12 or 13 toolkit, and sets CUDA_ENV to what cgo needs for the build tag cuda.

CUDA_CANDIDATES := $(or $(CUDA_HOME),$(CUDA_PATH) $(dir $(realpath $(shell command -v nvcc))).. \
  $(CONDA_PREFIX) /usr/local/cuda /opt/cuda /usr)
CUDA_TARGETS := $(foreach root,$(filter /%,$(CUDA_CANDIDATES) $(abspath $(CUDA_HOME))),\
  $(wildcard $(root)/targets/$(shell uname -m)-linux $(root)/targets/sbsa-linux) $(root))
CUDA_INCLUDE := $(abspath $(dir $(firstword $(wildcard $(CUDA_TARGETS:=/include/cuda_runtime_api.h)))))
CUDA_RUNTIMES := $(addprefix $(CUDA_INCLUDE)/../,$(addsuffix /libcudart_static.a,lib lib64 lib/*-linux-gnu))
CUDA_LIB := $(abspath $(dir $(firstword $(wildcard $(CUDA_RUNTIMES)))))

# gorgonia.org/cu links libcuda outright, and does not compile against CUDA 13. The folder link has a cuda.h that
# mends the second, and an empty libcuda.a for the first: its symbols stay open until the driver is loaded.
CUDA_SHIMS := $(abspath internal/cuda/link)
CUDA_ENV := CGO_ENABLED=1 \
CGO_CFLAGS='-O2 -Wno-deprecated-declarations -I$(CUDA_SHIMS) -I$(CUDA_INCLUDE)' \
CGO_LDFLAGS='-L$(CUDA_SHIMS) -L$(CUDA_LIB) -Wl,--export-dynamic \
-Wl,--unresolved-symbols=ignore-in-object-files -Wl,-z,lazy'

.PHONY: cuda-toolkit cuda-env
cuda-toolkit:
	@test -n '$(CUDA_INCLUDE)' -a -n '$(CUDA_LIB)' || { \
	  echo 'No CUDA toolkit with cuda_runtime_api.h and libcudart_static.a was found.' \
	    'Set CUDA_HOME to one of version 12 or 13.' >&2; exit 1; }

# For a program that imports flowtrace: eval "$(make -s -C flowtrace cuda-env)"; go build -tags cuda
cuda-env: cuda-toolkit
	@echo "export $(CUDA_ENV)"
