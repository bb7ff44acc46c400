# The PTX is committed, so that users need no nvcc. It is made by nvcc 12.6, whose PTX every driver since can compile.

NVCC ?= $(if $(CUDA_HOME),$(CUDA_HOME)/bin/nvcc,nvcc)

.PHONY: ptx
ptx:
	$(GO) run ./internal/gpu/translate internal/step internal/gpu/cuda/step.cuh
	cd internal/gpu/cuda && for unit in trace plain support; do \
	  $(NVCC) -ptx -std=c++17 -arch=compute_70 -fmad=false -Werror all-warnings -o $$unit.ptx $$unit.cu || exit; \
	done
