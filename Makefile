# `make help` lists the targets. LLVM=N picks a version from 16 to 22.
LLVM ?= 22
export LLVM
PREFIX ?= /usr/local
# Through the environment, so that no character in a path means anything to the shell.
export PREFIX DESTDIR

ifeq ($(filter $(LLVM),16 17 18 19 20 21 22),)
$(error LLVM=$(LLVM) is not supported; choose from 16 to 22)
endif

TARGET := $(shell scripts/locate.sh target $(LLVM))
FEATURES := --no-default-features --features llvm$(LLVM)
# Expanded only in recipes, when LLVM has been installed. The llvm-plugin crate needs the prefix.
CARGO = LLVM_CONFIG="$$(scripts/locate.sh llvm)/llvm-config" \
	LLVM_SYS_$(LLVM)0_PREFIX="$$(scripts/locate.sh llvm)/.." CARGO_TARGET_DIR="$(TARGET)" cargo

.PHONY: build demo install dist test unit lit lint help llvm-tools test-tools
.PHONY: checker long-check backend-check gpu-check

build: llvm-tools ## Build the plugin and the command, optimized
	$(CARGO) build --release $(FEATURES)

demo: build ## Optimize an example and show its loads before and after
	@PLUGIN="$(TARGET)/release/libptx_load_opt.so" examples/demo/run.sh

install: build ## Install the plugin, the command and a CMake package under PREFIX
	@scripts/package.sh install

dist: build ## Pack the same files into an archive in dist/
	@scripts/package.sh dist

test: unit lit ## Run every test that needs no GPU

# The other crates of the workspace are built for LLVM 22 alone.
unit: test-tools ## Run the unit tests
	$(CARGO) test $(if $(filter 22,$(LLVM)),--workspace,$(FEATURES))

# A dev build, so that debug assertions and overflow checks are on.
lit: test-tools ## Run the lit suite, or TESTS=PATH...
	$(CARGO) build $(FEATURES)
	PLUGIN="$(TARGET)/debug/libptx_load_opt.so" scripts/lit.sh $(TESTS)

# The checker is built for LLVM 22 alone, and optimized, as it runs thousands of launches.
ifeq ($(LLVM),22)
lit: checker backend-check
endif

checker: llvm-tools ## Build the checker
	$(CARGO) build --release -p ptx-load-opt-checker --example checker

long-check: build checker ## Check 50,000 generated kernels, or SEEDS=A..B
	$(TARGET)/release/examples/checker run --plugin $(TARGET)/release/libptx_load_opt.so \
		--seeds $(or $(SEEDS),0..50000) --jobs $$(nproc)

BACKEND_CHECK = CUDA_PATH="$$(scripts/locate.sh cuda)" LLVM_CONFIG="$$(scripts/locate.sh llvm)/llvm-config" \
	$(TARGET)/release/examples/backend-check
BACK_END = $(TARGET)/back-end

backend-check: llvm-tools ## Build the program that tests through llc, ptxas and the GPU
	$(CARGO) build --release -p ptx-load-opt-backend-check --example backend-check

gpu-check: build backend-check ## Compare 5,000 floating-point kernels with stock on a GPU, or SEEDS=A..B
	@scripts/install.sh cuda
	$(BACKEND_CHECK) build $(BACK_END)/kernels --plugin $(TARGET)/release/libptx_load_opt.so \
		--seeds $(or $(SEEDS),0..5000) --arch $(or $(ARCH),sm_90) --cache $(BACK_END)/cache --verify 6
	rm -rf $(BACK_END)/found
	$(BACKEND_CHECK) run $(BACK_END)/kernels --save $(BACK_END)/found

lint: ## Check formatting, and run the linters
	@LLVM=22 scripts/install.sh llvm lint
	scripts/lint.sh

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(MAKEFILE_LIST) | expand -t 15

llvm-tools:
	@scripts/install.sh llvm

test-tools: llvm-tools
	@scripts/install.sh lit cuda
