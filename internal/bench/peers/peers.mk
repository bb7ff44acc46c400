# "make bench-peers" times VTK, Viskores, streamtracer and a plain C loop beside flowtrace, on the CPU, and
# "make bench-python", which it includes, the Python package beside streamtracer, PyVista and the Go library.
# "make bench-parcels", which it includes too, times drifters beside Parcels.
# It installs them from conda-forge with micromamba, unless PEERS_ENV and PARCELS_ENV name environments that have them.
# Compilers come from that environment if it has any. PEERS_FLAGS=--help and PARCELS_FLAGS=--help list what can vary.

PEERS_SOURCE := internal/bench/peers
PEERS_BUILD := build/peers
PEERS_ENV ?= $(PEERS_BUILD)/env
PEERS_PACKAGES := python=3.12 numpy vtk=9.7 pyvista=0.49 viskores=1.2 streamtracer=2.5 gcc gxx
# Parcels needs older packages than the others, and so an environment of its own.
PARCELS_ENV ?= $(PEERS_BUILD)/parcels
MICROMAMBA ?= micromamba

PEERS_PREFIX := $(abspath $(PEERS_ENV))
PEERS_PYTHON := $(PEERS_ENV)/bin/python
PEERS_PATH := PATH="$(PEERS_PREFIX)/bin:$$PATH"
PEERS_CFLAGS := -O3 -march=native -DNDEBUG -fopenmp -fPIC -fno-semantic-interposition -shared \
  -Wall -Wextra -Werror -Wl,-rpath,"$(PEERS_PREFIX)/lib"

# The peers are compiled for this very processor and environment, so they are compiled every time.
.PHONY: bench-peers bench-python bench-parcels
bench-peers: bench-python bench-parcels
	$(PEERS_PATH) gcc $(PEERS_CFLAGS) -o $(PEERS_BUILD)/plain.so $(PEERS_SOURCE)/plain.c
	headers=$$(echo "$(PEERS_PREFIX)"/include/viskores-*) && \
	  $(PEERS_PATH) g++ -std=c++17 $(PEERS_CFLAGS) -o $(PEERS_BUILD)/viskores.so $(PEERS_SOURCE)/viskores.cc \
	  -isystem "$$headers" -isystem "$$headers/viskores/thirdparty/diy/viskoresdiy/include" \
	  -isystem "$$headers/viskores/thirdparty/lcl/viskoreslcl" \
	  -L"$(PEERS_PREFIX)/lib" -lviskores_filter_flow -lviskores_cont -lviskoresdiympi_nompi
	$(PEERS_PYTHON) -B $(PEERS_SOURCE)/compare.py --build $(PEERS_BUILD) $(PEERS_FLAGS)
	PYTHONPATH=python $(PEERS_PYTHON) -B $(PEERS_SOURCE)/curved.py

bench-python: python $(PEERS_BUILD)/go.mod $(PEERS_PYTHON)
	$(LIBRARY_ENV) $(GO) build $(LIBRARY_TAGS) -o $(PEERS_BUILD)/ours ./$(PEERS_SOURCE)/ours
	PYTHONPATH=python $(PEERS_PYTHON) -B $(PEERS_SOURCE)/calls.py --build $(PEERS_BUILD)

bench-parcels: python $(PEERS_BUILD)/go.mod $(PARCELS_ENV)/bin/python
	PATH="$(abspath $(PARCELS_ENV))/bin:$$PATH" PYTHONPATH=python \
	  $(PARCELS_ENV)/bin/python -B $(PEERS_SOURCE)/drifters.py $(PARCELS_FLAGS)

$(PARCELS_ENV)/bin/python:
	$(MICROMAMBA) create --yes --quiet --prefix "$(abspath $(PARCELS_ENV))" \
	  --override-channels --channel conda-forge parcels=3.1

$(PEERS_PYTHON):
	$(MICROMAMBA) create --yes --quiet --prefix "$(PEERS_PREFIX)" \
	  --override-channels --channel conda-forge $(PEERS_PACKAGES)

# This keeps "go build ./..." from walking through the environment.
$(PEERS_BUILD)/go.mod:
	mkdir -p $(@D) && echo 'module peers' > $@
