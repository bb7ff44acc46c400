# make                  bin/flowtrace, with GPU support if a CUDA toolkit is found ("make cpu" and "make cuda" choose)
# make library          also the C library and its header, in bin/
# make python           the native files of the Python package, in python/flowtrace/native/
# make test             the tests; those that need more than Go skip, and say what is missing
#                       FLOWTRACE_TEST_ALL=1 adds the long builds (the generator, arm64, a plugin), and more cases
# make test-python      the tests of the Python package
# make install          the command, its man page and its completions, under $(DESTDIR)$(PREFIX)
# make install-library  also the C library and its header
# make wheel            the Python package, in dist/
# make dist             the wheel, release archives and their checksums, in dist/
# make api              record the public API, against which CI compares

GO ?= go
PYTHON ?= $(or $(FLOWTRACE_PYTHON),python3)
PREFIX ?= /usr/local
NATIVE := python/flowtrace/native
# An empty TRIM keeps paths in what is shipped, and so shares an ordinary build's cache.
TRIM ?= -trimpath

include internal/cuda/toolkit.mk

.PHONY: all cpu cuda library python test test-python install install-library uninstall wheel dist api api-check clean
all: $(if $(CUDA_INCLUDE),cuda,cpu)

cpu:
	$(GO) build -o bin/flowtrace .

cuda: cuda-toolkit
	$(CUDA_ENV) $(GO) build -tags cuda -o bin/flowtrace .

CUDART := $(and $(CUDA_INCLUDE),$(CUDA_LIB),$(CUDA_LIB)/libcudart_static.a)
LIBRARY_ENV := GO='$(GO)' CUDART='$(CUDART)' $(if $(CUDART),$(CUDA_ENV),CGO_ENABLED=1)
LIBRARY_TAGS := $(if $(CUDART),-tags cuda)

library: all
	$(LIBRARY_ENV) internal/dev/release/library.sh bin $(LIBRARY_TAGS) $(TRIM)

# A position-independent command is linked from the packages that were just compiled for the library.
python:
	$(LIBRARY_ENV) internal/dev/release/library.sh '$(NATIVE)' $(LIBRARY_TAGS) $(TRIM)
	$(LIBRARY_ENV) $(GO) build $(LIBRARY_TAGS) $(TRIM) -buildmode=pie -ldflags='-s -w' -o '$(NATIVE)/flowtrace' .
	$(LIBRARY_ENV) internal/dev/release/licences.sh $(LIBRARY_TAGS) . ./capi >'$(NATIVE)/THIRD_PARTY_LICENSES.txt'

test-python: python
	PYTHONPATH='$(CURDIR)/python' $(PYTHON) -m pytest python/tests

# Compiling takes as long as testing, so it goes without vet, which the linters run, and spends memory to save time.
# The longest package starts first, and one job more than there are processors fills the others' waits.
TEST := $(GO) test -json -vet=off -toolexec 'env GOGC=400' -p $$(($$(getconf _NPROCESSORS_ONLN) + 1))
TEST_GENERATOR := $(if $(FLOWTRACE_TEST_ALL),cd internal/step/generate && $(TEST) ./...;)
test:
	@$(GO) build -o bin/testreport ./internal/dev/testreport
	@{ $(TEST) ./trace ./...; $(TEST_GENERATOR) } | bin/testreport

PROGRAM := $(DESTDIR)$(PREFIX)/bin/flowtrace
LIB := $(DESTDIR)$(PREFIX)/lib
HEADER := $(DESTDIR)$(PREFIX)/include/flowtrace.h
SHARE := $(DESTDIR)$(PREFIX)/share
MAN_PAGE := $(SHARE)/man/man1/flowtrace.1
BASH_COMPLETION := $(SHARE)/bash-completion/completions/flowtrace
ZSH_COMPLETION := $(SHARE)/zsh/site-functions/_flowtrace
FISH_COMPLETION := $(SHARE)/fish/vendor_completions.d/flowtrace.fish

# A binary that is up to date is installed as it is: under sudo there may be neither Go nor the toolkit.
SOURCES := *.go flow internal job kernels reader texture trace writer
bin/flowtrace: go.mod $(shell find $(SOURCES) -name node_modules -prune -o -type f -print)
	$(MAKE) all
	touch $@

install: bin/flowtrace
	umask 022 && \
	for file in "$(PROGRAM)" "$(MAN_PAGE)" "$(BASH_COMPLETION)" "$(ZSH_COMPLETION)" "$(FISH_COMPLETION)"; do \
	  mkdir -p "$$(dirname "$$file")" || exit; \
	done
	install -m 755 bin/flowtrace "$(PROGRAM)"
	umask 022 && bin/flowtrace man > "$(MAN_PAGE)"
	umask 022 && bin/flowtrace completion bash > "$(BASH_COMPLETION)"
	umask 022 && bin/flowtrace completion zsh > "$(ZSH_COMPLETION)"
	umask 022 && bin/flowtrace completion fish > "$(FISH_COMPLETION)"

# The header stands for the library, whose name depends on the system.
bin/flowtrace.h: bin/flowtrace $(wildcard capi/*)
	$(MAKE) library

# The library looks for the command beside itself.
install-library: install bin/flowtrace.h
	umask 022 && mkdir -p "$(LIB)" "$$(dirname "$(HEADER)")"
	install -m 755 bin/libflowtrace* "$(LIB)/"
	install -m 644 bin/flowtrace.h "$(HEADER)"
	ln -sf ../bin/flowtrace "$(LIB)/flowtrace"

uninstall:
	rm -f "$(LIB)"/libflowtrace* "$(LIB)/flowtrace" "$(HEADER)"
	rm -f "$(PROGRAM)" "$(MAN_PAGE)" "$(BASH_COMPLETION)" "$(ZSH_COMPLETION)" "$(FISH_COMPLETION)"

wheel:
	rm -f dist/flowtrace-*.whl
	$(PYTHON) -B -m hatchling build -t wheel -d dist

dist: cuda-toolkit wheel
	$(CUDA_ENV) GO='$(GO)' internal/dev/release/dist.sh dist $(TRIM)

api:
	GO='$(GO)' internal/dev/release/api.sh record

api-check:
	GO='$(GO)' internal/dev/release/api.sh check

clean:
	rm -rf bin build dist python/flowtrace/native

include kernels/ptx.mk
-include internal/bench/peers/peers.mk
