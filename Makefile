# make            bin/flowtrace, with GPU support if a CUDA toolkit is found ("make cpu" and "make cuda" choose)
# make test       the tests; those that need more than Go skip, and say what is missing
# make install    the command, its man page and its completions, under $(DESTDIR)$(PREFIX)
# make dist       release archives and their checksums, in dist/
# make api        record the public API, against which CI compares

GO ?= go
PREFIX ?= /usr/local

include internal/cuda/toolkit.mk

.PHONY: all cpu cuda test install uninstall dist api api-check clean
all: $(if $(CUDA_INCLUDE),cuda,cpu)

cpu:
	$(GO) build -o bin/flowtrace .

cuda: cuda-toolkit
	$(CUDA_ENV) $(GO) build -tags cuda -o bin/flowtrace .

test:
	@{ $(GO) test -json ./...; $(GO) test -C internal/step/generate -json ./...; } | $(GO) run ./internal/dev/testreport

PROGRAM := $(DESTDIR)$(PREFIX)/bin/flowtrace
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

uninstall:
	rm -f "$(PROGRAM)" "$(MAN_PAGE)" "$(BASH_COMPLETION)" "$(ZSH_COMPLETION)" "$(FISH_COMPLETION)"

dist: cuda-toolkit
	$(CUDA_ENV) GO='$(GO)' internal/dev/release/dist.sh dist

api:
	GO='$(GO)' internal/dev/release/api.sh record

api-check:
	GO='$(GO)' internal/dev/release/api.sh check

clean:
	rm -rf bin build dist

include kernels/ptx.mk
-include internal/bench/peers/peers.mk
