# "make" builds bin/flowtrace: with GPU support if it finds a CUDA toolkit, and without otherwise.

GO ?= go

include internal/cuda/toolkit.mk

.PHONY: all cpu cuda
all: $(if $(CUDA_INCLUDE),cuda,cpu)

cpu:
	$(GO) build -o bin/flowtrace .

cuda: cuda-toolkit
	$(CUDA_ENV) $(GO) build -tags cuda -o bin/flowtrace .

include internal/gpu/ptx.mk
