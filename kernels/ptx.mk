# The PTX is committed, so that users need no nvcc. nvcc 12.6 makes it, and marks it as version 8.5, which would need a
# driver as new. Without one hint to the optimizer it is version 8.0, which drivers since CUDA 12.0 compile.

NVCC ?= $(if $(CUDA_HOME),$(CUDA_HOME)/bin/nvcc,nvcc)

.PHONY: generate ptx
generate:
	$(GO) run -C internal/step/generate .
	$(GO) run ./internal/dev/pykeywords python/flowtrace/_keywords.py

# The slowest come first, so that the others fill the gaps.
UNITS := drift maps warped tries rounds plain_drift plain_maps plain wholes gather support checksum

ptx: generate
	$(MAKE) -j $(shell getconf _NPROCESSORS_ONLN) $(UNITS:%=ptx-%)

# The assembler refuses what is newer than the version that the PTX claims.
# The last line names the sources, so that a test can tell stale PTX without minutes of compiling.
ptx-%:
	cd kernels && $(NVCC) -ptx -std=c++17 -arch=compute_70 -fmad=false -Werror all-warnings -o $*.ptx $*.cu
	sed -i -e '/\.pragma "used_bytes_mask/d' -e 's/^\.version .*/.version 8.0/' kernels/$*.ptx
	$(dir $(shell command -v $(NVCC)))ptxas -arch=sm_70 -O0 -o /dev/null kernels/$*.ptx
	echo "// SHA-256 of the sources: $$(cat $(sort $(wildcard kernels/*.cu*)) | sha256sum | cut -c-64)" >>kernels/$*.ptx
