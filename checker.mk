# The checker is built for LLVM 22 alone, and optimized, as it runs thousands of launches.
.PHONY: checker long-check backend-check gpu-check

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
