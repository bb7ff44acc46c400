# The PTX is committed, so that users need no nvcc. It is made by nvcc 12.6, whose PTX every driver since can compile.

NVCC ?= $(if $(CUDA_HOME),$(CUDA_HOME)/bin/nvcc,nvcc)

.PHONY: generate ptx
generate:
	$(GO) run -C internal/step/generate .

ptx: generate
	cd kernels && for unit in trace plain support checksum; do \
	  $(NVCC) -ptx -std=c++17 -arch=compute_70 -fmad=false -Werror all-warnings -o $$unit.ptx $$unit.cu || exit; \
	done
