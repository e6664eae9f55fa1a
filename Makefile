# Without the simd experiment the vector kernels are left out, and labelling is about 100 times slower.
export GOTOOLCHAIN := go1.27.3
export GOEXPERIMENT := simd

PREFIX ?= $(HOME)/.local

LINT_VERSION := v2.15.0
LINT := .build/golangci-lint-$(LINT_VERSION)/golangci-lint

# With cargo, the Rust tokenizer is built and linked; without it, or with `make CARGO=`, the one in Go serves.
CARGO ?= $(shell command -v cargo)
ifneq ($(CARGO),)
TOKENIZER := .build/libtokenizers.a
# The path goes to the linker alone: a changed CGO_LDFLAGS would recompile OpenGL's bindings, which takes minutes.
BUILD_FLAGS := -tags tokenizers -ldflags "-extldflags '-L \"$(CURDIR)/.build\"'"
endif

.PHONY: help run build test lint install uninstall package check-packages gpu-check models screenshots clean setup

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-15s %s\n", $$1, $$2 }' Makefile

run: build ## Open the window; ARGS="..." goes to the program
	bin/radlabel $(ARGS)

build: setup ## Build radlabel and radlabel-cli into bin/
	go build $(BUILD_FLAGS) -o bin/ ./app/...

test: setup ## Run every test
	go test $(BUILD_FLAGS) ./...

lint: setup $(LINT) ## Run go vet and golangci-lint, with each of the two tokenizers
	go vet ./...
	GOOS=windows go vet ./app/radlabel/internal/native ./ui/internal/shell
	$(LINT) run ./...
	$(LINT) run --build-tags tokenizers ./engine/internal/tokenize/...

install: build ## Install both programs, a menu entry and the .radlabel file type under PREFIX (~/.local)
	rm -rf .build/install
	install -D -p -t .build/install bin/radlabel bin/radlabel-cli
	packaging/linux/complete.sh .build/install
	DESTDIR="$(DESTDIR)" .build/install/install.sh "$(PREFIX)"

uninstall: ## Remove what install put under PREFIX
	DESTDIR="$(DESTDIR)" packaging/linux/install.sh --remove "$(PREFIX)"

package: setup ## Build the Windows and Linux packages into dist/; MODEL=biobert adds a model
	TOKENIZER="$(TOKENIZER)" MODEL="$(MODEL)" MODEL_LICENCE="$(MODEL_LICENCE)" packaging/package.sh

check-packages: ## Try the packages in dist/ as a user would, offline and under Wine; needs root
	packaging/check-packages.sh

gpu-check: ## Build bin/gpu-check, which tests a GPU machine that has no Go and no network
	CGO_ENABLED=0 go build -ldflags '-s -w' -o bin/gpu-check ./engine/internal/gpucheck

models: build ## Train the embedded model again; KIM=path names the Kim training file
	$(if $(KIM),,$(error Name the Kim training file: make models KIM=path/to/kim_train.csv))
	packaging/models.sh "$(KIM)"

screenshots: build ## Retake docs/images under Xvfb
	packaging/system-packages.sh xvfb xauth xdotool imagemagick libgl1-mesa-dri
	packaging/screenshots.sh

clean: ## Remove everything that was built
	rm -rf bin dist .build

setup: $(TOKENIZER) | system-packages

.PHONY: system-packages
system-packages:
	@packaging/system-packages.sh gcc g++ libgl1-mesa-dev xorg-dev

.build/libtokenizers.a: $(wildcard packaging/tokenizers/*) | system-packages
	packaging/tokenizers/build.sh .build || { echo 'To build without the Rust tokenizer, add CARGO= to the make command.' >&2; exit 1; }
	touch $@

# Built from source because it must be compiled by a Go at least as new as ours.
$(LINT):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
