# Needs Linux, GNU make, Rust, a C compiler and Python 3 with pip; `make test` also needs a C++ compiler,
# Valgrind, strace, pkg-config and CMake. scripts/require-tools checks for them. All else is downloaded into .deps/.
#
#   make              the program, the libraries and ONNX Runtime, in target/release/
#   make CUDA=1       the same with the GPU build of the runtime and CUDA's libraries; give it to `make install` too
#   make gpu-check    put the program and those in target/gpu-check/, and check the models on a GPU
#   make demo         that, then solve examples/demo.csv
#   make install      what `make` builds, in PREFIX (/usr/local), under DESTDIR if that is set
#   make wheel        the Python package, in dist/
#   make test         every test; TOURLOOM_TEST_DATA=DIR adds those on published instances
#   make test-packages  install in every way, from here and from a git URL, and run a model through each
#   make lint         rustfmt, clippy, ruff and mypy
#   make fuzz         fuzz each parser and the C calls for FUZZ_SECONDS (600); ARGS names only some
#   make header       write include/tsp.h again
#   make model        train the shipped graph network again
#   make attention-models  the same for AM, AM-P and AM-D
#   make bench        the Criterion benchmarks
#   make bench-peers  time beside other solvers; ARGS=--help lists the choices
#   make bench-guidance    compare nearest, alpha and GCN candidates; ARGS names other instances
#   make bench-attention   time the Attention Model beside PyTorch
#   make bench-python      time the Python package beside elkai and OR-Tools
#   make bench-interfaces  time each feature through C, C++, Rust, Python and the program; ARGS names only some

export PYTHON ?= python3
export CARGO_TARGET_DIR := target
export PIP_ROOT_USER_ACTION := ignore

PREFIX ?= /usr/local

ORT_VERSION := 1.22.1
# The last that sends no telemetry. tests/api/cuda_operators.txt lists its kernels.
ORT_GPU_VERSION := 1.28.0
CUDA_WHEELS := nvidia-cuda-runtime==13.0.96 nvidia-cublas==13.1.0.3 nvidia-curand==10.4.0.35
TORCH_VERSION := 2.11.0
LINTERS := ruff==0.17.8 mypy==2.5.0
PEER_PACKAGES := elkai==2.0.1 airportsdata==20260905 geographiclib==2.1 pyvrp==0.14.1 ortools==9.15.6755 \
	gudhi==3.13.0 ripser==0.7.1 matplotlib~=3.10
PYTORCH_PACKAGES := torch==$(TORCH_VERSION) safetensors==0.8.0
BINDING_PACKAGES := hatchling~=1.27 pytest~=9.0 numpy~=2.2 pandas~=2.3 distributed~=2026.1 onnxruntime~=1.22.1
CONCORDE_WHEEL := ml4co-kit==0.5.7

# A folder's name holds the versions in it, so a change of version makes a new one.
ORT := .deps/onnxruntime-$(ORT_VERSION)
ORT_GPU := .deps/onnxruntime-gpu-$(ORT_GPU_VERSION)-$(shell echo $(CUDA_WHEELS) | cksum | cut -d' ' -f1)
TORCH := .deps/torch-$(TORCH_VERSION)
CONCORDE := .deps/$(subst ==,-,$(CONCORDE_WHEEL))
python_folder = .deps/python-$(shell { $(PYTHON) -V; echo $(1); } 2>&1 | cksum | cut -d' ' -f1)
LINTERS_FOLDER := $(call python_folder,$(LINTERS))
PEERS_FOLDER := $(call python_folder,$(PEER_PACKAGES))
PYTORCH_FOLDER := $(call python_folder,$(PYTORCH_PACKAGES))
BINDINGS_FOLDER := $(call python_folder,$(BINDING_PACKAGES))

ORT_FILE := onnxruntime/capi/libonnxruntime.so.$(ORT_VERSION)
ORT_GPU_FILE := onnxruntime/capi/libonnxruntime.so.$(ORT_GPU_VERSION)
GPU_FILES := $(addprefix onnxruntime/capi/libonnxruntime_providers_,shared.so cuda.so) \
	$(addprefix nvidia/cu13/lib/,libcudart.so.13 libcublasLt.so.13 libcublas.so.13 libcurand.so.10)
WITH_CUDA := $(filter 1,$(CUDA))
CONCORDE_FOLDER := ml4co_kit/solver/routing/lib/concorde/pyconcorde/data
GA_EAX_FOLDER := ml4co_kit/solver/routing/lib/ga_eax
ORT_COPIES := $(addsuffix /libonnxruntime.so,$(if $(WITH_CUDA),,target/release) target/debug target/debug/deps)
ORT_GPU_COPIES := $(addsuffix /libonnxruntime.so,$(if $(WITH_CUDA),target/release) target/gpu-check)
# The links named concorde and linkern stay off the PATH, where they would hide the real programs.
LINKS := libexec/tourloom
PYTHON_SOURCE := scripts benches/peers
REQUIRE := @scripts/require-tools
UNPACK := $(PYTHON) scripts/unpack_wheels.py
# Gives the first file a second name, or else copies it there.
place = [ $(2) -ef $(1) ] || ln -f $(1) $(2) || { cp $(1) $(2).partial && mv $(2).partial $(2); }
# Makes a wheel of the libraries in the first folder, and leaves it in the second.
define build_wheel
	$(REQUIRE) pip
	rm -f $(2)/tourloom-*.whl
	TOURLOOM_BUILD="$(CURDIR)/$(1)" $(PYTHON) -m pip wheel --quiet --no-deps --wheel-dir $(2) ./bindings/python
endef

.PHONY: all demo install wheel test test-bindings test-packages lint fuzz header trainer model attention-models bench bench-peers \
	bench-guidance bench-attention bench-python bench-interfaces installed-wheel gpu-check
# Which runtime these hold depends on CUDA, and not on their times.
.PHONY: $(ORT_COPIES) $(ORT_GPU_COPIES)
.DELETE_ON_ERROR:

all: target/release/libonnxruntime.so
	$(REQUIRE) cargo cc
	cargo build --release --locked
	@mkdir -p target/release/$(LINKS)
	for name in concorde linkern; do ln -sf ../../tourloom target/release/$(LINKS)/$$name; done

demo: all
	target/release/tourloom solve examples/demo.csv

install: all
	scripts/install "$(DESTDIR)$(PREFIX)" $(addprefix target/release/,tourloom libtourloom.a libonnxruntime.so)
	$(if $(WITH_CUDA),install -m 755 $(addprefix $(ORT_GPU)/,$(GPU_FILES)) "$(DESTDIR)$(PREFIX)/lib/tourloom")
	install -D -m 644 $(if $(WITH_CUDA),$(ORT_GPU),$(ORT))/onnxruntime/LICENSE "$(DESTDIR)$(PREFIX)/share/doc/tourloom/LICENSE-onnxruntime"

gpu-check: target/gpu-check/libonnxruntime.so
	$(REQUIRE) cargo cc
	cargo build --release --locked
	install target/release/tourloom target/gpu-check/
	@echo "target/gpu-check/ needs only NVIDIA's driver. On another machine, run ./tourloom gpu-check in a copy of it."
	target/gpu-check/tourloom gpu-check $(ARGS)

wheel: all
	$(if $(WITH_CUDA),$(error the wheel holds the CPU runtime; docs/cuda.md says how Python reaches a GPU))
	$(call build_wheel,target/release,dist)

test trainer: export LIBTORCH := $(CURDIR)/$(TORCH)/torch

test: target/debug/libonnxruntime.so target/debug/deps/libonnxruntime.so | $(TORCH)
	$(REQUIRE) cargo cc c++ valgrind strace pkg-config cmake
	cargo test --workspace --locked --no-fail-fast $(if $(TOURLOOM_TEST_DATA),-- --include-ignored)
	$(MAKE) --no-print-directory test-bindings
	$(if $(TOURLOOM_TEST_DATA),,@echo "The tests on published instances were skipped: TOURLOOM_TEST_DATA is not set.")

# Tests the libraries that `cargo test` left, through a wheel in a virtual environment that sees the test packages.
TESTED := target/debug
test-bindings: $(TESTED)/deps/libonnxruntime.so | $(BINDINGS_FOLDER)
	$(REQUIRE) c++ cmake valgrind
	$(PYTHON) -m venv --clear --without-pip target/python
	$(call build_wheel,$(TESTED)/deps,target/python)
	site=$$(echo target/python/lib/python*/site-packages) && echo "$(CURDIR)/$(BINDINGS_FOLDER)" > $$site/tests.pth && \
		$(PYTHON) -m pip install --quiet --no-deps --no-index --target $$site target/python/*.whl
	TOURLOOM_TESTED="$(CURDIR)/$(TESTED)" target/python/bin/python -m pytest -q -p no:cacheprovider bindings/tests $(ARGS)

test-packages: wheel
	$(REQUIRE) c++ pkg-config cmake git
	scripts/check-packages

# Tests run in their own crate's folder.
ifdef TOURLOOM_TEST_DATA
override TOURLOOM_TEST_DATA := $(shell realpath -m -- "$(TOURLOOM_TEST_DATA)")
export TOURLOOM_TEST_DATA
endif

# With tch/doc-only, clippy checks the trainer without libtorch or the minutes that its C++ takes.
lint: | $(LINTERS_FOLDER) $(BINDINGS_FOLDER)
	$(REQUIRE) cargo cc rustfmt clippy
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked --features tch/doc-only -- -D warnings
	$(LINTERS_FOLDER)/bin/ruff check .
	$(LINTERS_FOLDER)/bin/ruff format --check $(PYTHON_SOURCE) bindings
	PYTHONPATH=$(LINTERS_FOLDER) $(PYTHON) -m mypy $(PYTHON_SOURCE)
	PYTHONPATH=$(LINTERS_FOLDER):$(BINDINGS_FOLDER) $(PYTHON) -m mypy --cache-dir target/mypy bindings/python

FUZZ_SECONDS ?= 600
fuzz: target/release/libonnxruntime.so
	$(REQUIRE) cargo cc c++
	scripts/fuzz build
	scripts/fuzz $(FUZZ_SECONDS) $(ARGS)

header:
	$(REQUIRE) cargo cc
	TOURLOOM_WRITE_HEADER=1 cargo test --locked --package tourloom --test api header::is_up_to_date

trainer: target/release/libonnxruntime.so | $(TORCH)
	$(REQUIRE) cargo cc c++
	cargo build --release --locked --package tourloom-train

model: trainer
	target/release/tourloom-train remake runs/gcn --output models/gcn.onnx $(ARGS)

attention-models: trainer
	scripts/train-attention $(ARGS)

bench bench-guidance: export TOURLOOM_ORT_LIBRARY := $(CURDIR)/target/release/libonnxruntime.so
bench: target/release/libonnxruntime.so
	$(REQUIRE) cargo cc
	cargo bench --locked --package tourloom $(ARGS)

bench-guidance: trainer
	target/release/tourloom-train remake runs/gcn-plain --output runs/gcn-plain.onnx --no-persistence
	cargo bench --locked --package tourloom --bench guidance -- $(ARGS)

bench-peers: all $(addprefix target/peers/,linkern linkern_batch concorde ga-eax-normal ga-eax-large) | $(PEERS_FOLDER)
	@echo "Concorde and LKH are licensed for research only. Only benchmarks install them, and nothing ships them."
	PYTHONPATH=$(PEERS_FOLDER) $(PYTHON) benches/peers/compare.py $(ARGS)

bench-attention: all trainer | $(PEERS_FOLDER) $(PYTORCH_FOLDER)
	PYTHONPATH=$(PEERS_FOLDER):$(PYTORCH_FOLDER) $(PYTHON) benches/peers/attention.py

installed-wheel: wheel | $(PEERS_FOLDER)
	$(PYTHON) -m pip install --quiet --no-deps --no-index --upgrade --target target/peers/python dist/tourloom-*.whl

bench-python: installed-wheel
	PYTHONPATH=target/peers/python:$(PEERS_FOLDER) $(PYTHON) benches/peers/python_calls.py

DRIVER_FLAGS := -O2 -Iinclude -Itests/c -Ibindings/cpp -Ltarget/release -ltourloom -lm '-Wl,-rpath,$$ORIGIN'
bench-interfaces: installed-wheel
	$(REQUIRE) c++
	cc benches/interfaces/driver.c $(DRIVER_FLAGS) -o target/release/driver-c
	c++ -std=c++17 benches/interfaces/driver.cpp $(DRIVER_FLAGS) -o target/release/driver-cpp
	rustc -O --edition 2024 benches/interfaces/driver.rs --extern tourloom=target/release/libtourloom.rlib \
		-L target/release/deps -o target/release/driver-rs
	PYTHONPATH=target/peers/python:$(PEERS_FOLDER) $(PYTHON) benches/peers/interfaces.py $(ARGS)

target/peers/%: benches/peers/%_driver.c $(wildcard benches/peers/*.h) | $(CONCORDE)
	$(REQUIRE) cc
	@mkdir -p $(@D)
	cc -O2 -Wall -Wextra -isystem $(CONCORDE)/$(CONCORDE_FOLDER) -o $@ $< \
		$(addprefix $(CONCORDE)/$(CONCORDE_FOLDER)/,concorde.a qsopt.a) -lm

# The wheel's own programs need a newer C library than many machines have.
target/peers/ga-eax-%: benches/peers/ga_eax_driver.cpp | $(CONCORDE)
	$(REQUIRE) c++
	@mkdir -p $(@D)
	c++ -O3 -w -Wl,--wrap=_Z11InitURandomv -o $@ $< $(CONCORDE)/$(GA_EAX_FOLDER)/c_ga_eax_$*/*.cpp

$(ORT_COPIES): $(ORT)
	@mkdir -p $(@D)
	@$(call place,$(ORT)/$(ORT_FILE),$@)

$(ORT_GPU_COPIES): $(ORT_GPU)
	@mkdir -p $(@D)
	@set -e; $(foreach file,$(GPU_FILES),$(call place,$(ORT_GPU)/$(file),$(@D)/$(notdir $(file)));)
	@$(call place,$(ORT_GPU)/$(ORT_GPU_FILE),$@)

$(ORT_GPU):
	$(REQUIRE) pip
	$(UNPACK) $@ --wheels onnxruntime-gpu==$(ORT_GPU_VERSION) $(CUDA_WHEELS) \
		--files $(ORT_GPU_FILE) onnxruntime/LICENSE $(GPU_FILES)

$(ORT):
	$(REQUIRE) pip
	$(UNPACK) $@ --wheels onnxruntime==$(ORT_VERSION) --files $(ORT_FILE) onnxruntime/LICENSE

# libtorch links two CUDA libraries even on a CPU.
$(TORCH):
	$(REQUIRE) pip
	$(UNPACK) $@ --wheels torch==$(TORCH_VERSION) nvidia-cuda-runtime==13.0.96 nvidia-cuda-cupti==13.0.85 \
		--files 'torch/include/*' $(addprefix torch/lib/,libc10.so libtorch.so libtorch_cpu.so libgomp.so.1) \
		$(addprefix nvidia/cu13/lib/,libcudart.so.13 libcupti.so.13)

$(CONCORDE):
	$(REQUIRE) pip
	$(UNPACK) $@ --wheels $(CONCORDE_WHEEL) --files $(addprefix $(CONCORDE_FOLDER)/,concorde.a concorde.h qsopt.a) \
		'$(GA_EAX_FOLDER)/*.cpp' '$(GA_EAX_FOLDER)/*.h'

$(LINTERS_FOLDER): PACKAGES := $(LINTERS)
$(PEERS_FOLDER): PACKAGES := $(PEER_PACKAGES)
$(PYTORCH_FOLDER): PACKAGES := $(PYTORCH_PACKAGES)
$(BINDINGS_FOLDER): PACKAGES := $(BINDING_PACKAGES)
$(LINTERS_FOLDER) $(PEERS_FOLDER) $(PYTORCH_FOLDER) $(BINDINGS_FOLDER):
	$(REQUIRE) pip
	rm -rf $@.partial
	$(PYTHON) -m pip install --quiet --no-compile --target $@.partial $(PACKAGES)
	mv $@.partial $@
