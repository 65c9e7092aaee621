# `make help` lists the targets. LLVM=N picks a version from 16 to 22.
LLVM ?= 22
export LLVM

ifeq ($(filter $(LLVM),16 17 18 19 20 21 22),)
$(error LLVM=$(LLVM) is not supported; choose from 16 to 22)
endif

TARGET := $(shell scripts/locate.sh target $(LLVM))
FEATURES := --no-default-features --features llvm$(LLVM)
# Expanded only in recipes, when LLVM has been installed. The llvm-plugin crate needs the prefix.
CARGO = LLVM_CONFIG="$$(scripts/locate.sh llvm)/llvm-config" \
	LLVM_SYS_$(LLVM)0_PREFIX="$$(scripts/locate.sh llvm)/.." CARGO_TARGET_DIR="$(TARGET)" cargo

.PHONY: build demo test unit lit lint help llvm-tools test-tools

build: llvm-tools ## Build the plugin and the command, optimized
	$(CARGO) build --release $(FEATURES)

demo: build ## Optimize an example and show its loads before and after
	@PLUGIN="$(TARGET)/release/libptx_load_opt.so" examples/demo/run.sh

test: unit lit ## Run every test that needs no GPU

# The other crates of the workspace are built for LLVM 22 alone.
unit: test-tools ## Run the unit tests
	$(CARGO) test $(if $(filter 22,$(LLVM)),--workspace,$(FEATURES))

# A dev build, so that debug assertions and overflow checks are on.
lit: test-tools ## Run the lit suite, or TESTS=PATH...
	$(CARGO) build $(FEATURES)
	PLUGIN="$(TARGET)/debug/libptx_load_opt.so" scripts/lit.sh $(TESTS)

lint: ## Check formatting, and run the linters
	@LLVM=22 scripts/install.sh llvm lint
	scripts/lint.sh

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(MAKEFILE_LIST) | expand -t 10

llvm-tools:
	@scripts/install.sh llvm

test-tools: llvm-tools
	@scripts/install.sh lit cuda

-include $(wildcard *.mk)
