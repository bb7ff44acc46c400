# Finds a CUDA 12 or 13 toolkit, and sets CUDA_ENV to what cgo needs for the build tag cuda.

CUDA_CANDIDATES := $(or $(CUDA_HOME),$(CUDA_PATH) $(dir $(realpath $(shell command -v nvcc))).. \
  $(CONDA_PREFIX) /usr/local/cuda /opt/cuda /usr)
CUDA_TARGETS := $(foreach root,$(filter /%,$(CUDA_CANDIDATES) $(abspath $(CUDA_HOME))),\
  $(wildcard $(root)/targets/$(shell uname -m)-linux $(root)/targets/sbsa-linux) $(root))
CUDA_INCLUDE := $(abspath $(dir $(firstword $(wildcard $(CUDA_TARGETS:=/include/cuda_runtime_api.h)))))
CUDA_RUNTIMES := $(addprefix $(CUDA_INCLUDE)/../,$(addsuffix /libcudart_static.a,lib lib64 lib/*-linux-gnu))
CUDA_LIB := $(abspath $(dir $(firstword $(wildcard $(CUDA_RUNTIMES)))))

# gorgonia.org/cu does not compile against CUDA 13 without the cuda.h in the folder link. It also names the system's
# folders, which must not come before those of a compiler with a C library of its own, such as conda's.
CUDA_SYSROOT := $(realpath $(shell $(CC) -print-sysroot 2>/dev/null))
CUDA_CFLAGS := -O2 -Wno-deprecated-declarations -I$(abspath internal/cuda/link) -I$(CUDA_INCLUDE) \
  $(if $(CUDA_SYSROOT),-idirafter /usr/include)
# The empty libcuda.a comes first, for programs that ask for -lcuda themselves.
CUDA_LDFLAGS := -L$(abspath internal/cuda) -L$(CUDA_LIB) \
  $(if $(CUDA_SYSROOT),-L$(dir $(shell $(CC) -print-file-name=libc.so)))
CUDA_ENV := CGO_ENABLED=1 CGO_CFLAGS='$(strip $(CUDA_CFLAGS))' CGO_LDFLAGS='$(strip $(CUDA_LDFLAGS))'

.PHONY: cuda-toolkit cuda-env
cuda-toolkit:
	@test -n '$(CUDA_INCLUDE)' -a -n '$(CUDA_LIB)' || { \
	  echo 'No CUDA toolkit with cuda_runtime_api.h and libcudart_static.a was found.' \
	    'Set CUDA_HOME to one of version 12 or 13.' >&2; exit 1; }

# For a program that imports flowtrace: eval "$(make -s -C flowtrace cuda-env)"; go build -tags cuda
cuda-env: cuda-toolkit
	@echo "export $(CUDA_ENV)"
