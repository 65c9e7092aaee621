# The checker is built for LLVM 22 alone, and optimized, as it runs thousands of launches.
.PHONY: checker long-check

ifeq ($(LLVM),22)
lit: checker
endif

checker: llvm-tools ## Build the checker
	$(CARGO) build --release -p ptx-load-opt-checker --example checker

long-check: build checker ## Check 50,000 generated kernels, or SEEDS=A..B
	$(TARGET)/release/examples/checker run --plugin $(TARGET)/release/libptx_load_opt.so \
		--seeds $(or $(SEEDS),0..50000) --jobs $$(nproc)
