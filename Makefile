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

.PHONY: help run build test lint install uninstall gpu-check models screenshots clean setup

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-12s %s\n", $$1, $$2 }' Makefile

run: build ## Open the window; ARGS="..." goes to the program
	bin/radlabel $(ARGS)

build: setup ## Build radlabel and radlabel-cli into bin/
	go build $(BUILD_FLAGS) -o bin/ ./app/...

test: setup ## Run every test
	go test $(BUILD_FLAGS) ./...

lint: setup $(LINT) ## Run go vet and golangci-lint, with each of the two tokenizers
	go vet ./...
	$(LINT) run ./...
	$(LINT) run --build-tags tokenizers ./engine/internal/tokenize/...

install: build ## Install both programs and a menu entry under PREFIX (~/.local)
	install -D -t "$(DESTDIR)$(PREFIX)/bin" bin/radlabel bin/radlabel-cli
	install -D -m 644 resources/icon.svg "$(DESTDIR)$(PREFIX)/share/icons/hicolor/scalable/apps/radlabel.svg"
	install -d "$(DESTDIR)$(PREFIX)/share/applications"
	sed 's|@BIN@|$(PREFIX)/bin|' packaging/radlabel.desktop > "$(DESTDIR)$(PREFIX)/share/applications/radlabel.desktop"

uninstall: ## Remove what install put under PREFIX
	cd "$(DESTDIR)$(PREFIX)" && rm -f bin/radlabel bin/radlabel-cli \
		share/icons/hicolor/scalable/apps/radlabel.svg share/applications/radlabel.desktop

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
