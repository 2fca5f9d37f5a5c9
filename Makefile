GO      ?= go
PREFIX  ?= $(HOME)/.local
BIN     := bin
DIST    := dist
TARGETS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

# A tag, or the commit. Without .git here, git would describe an enclosing repository.
VERSION := $(shell if test -e .git; then git describe --tags --match 'v[0-9]*' --dirty 2>/dev/null || \
	echo "dev-$$(git describe --always --exclude '*' --dirty)"; else echo dev; fi)

# For a static binary. Tests get it too, so that they share the build's cache.
export CGO_ENABLED ?= 0

RELEASE = GOOS= GOARCH= $(GO) run ./internal/tools/release
DEMO    = PATH="$(abspath $(BIN)):$$PATH" $(GO) run ./internal/tools/demo

.PHONY: demo playground bench accuracy build install uninstall dist docs test fuzz mutate test-release lint clean

build:
	$(GO) build -trimpath -ldflags '-s -w -X github.com/git-zerg/git-zerg/internal/cli.stampedVersion=$(VERSION)' -o "$(BIN)/" ./cmd/git-zerg

# A shell leaves the ~ in `make install PREFIX=~/opt` to us.
ROOT = $(DESTDIR)$(if $(filter ~/%,$(firstword $(PREFIX))),$(HOME)$(PREFIX:~/%=/%),$(PREFIX))

install: build
	umask 022 && mkdir -p "$(ROOT)/bin" && $(RELEASE) share "$(ROOT)"
	install -m 755 "$(BIN)/git-zerg" "$(ROOT)/bin/git-zerg"
	@test -n "$(DESTDIR)" || test "$$(command -v git-zerg)" -ef "$(ROOT)/bin/git-zerg" || \
		echo "Installed. For git to find it, put $(ROOT)/bin first on your PATH."

uninstall:
	cd "$(ROOT)" && rm -f bin/git-zerg share/man/man1/git-zerg.1 share/man/man1/git-zerg-*.1 \
		share/bash-completion/completions/git-zerg share/zsh/site-functions/_git-zerg \
		share/fish/vendor_conf.d/git-zerg.fish

dist:
	$(RELEASE) dist "$(DIST)" "$(VERSION)" $(TARGETS)

docs: build
	$(RELEASE) reference docs/reference.md
	$(DEMO) -picture docs/demo.svg

# The tests make thousands of small repositories, which is faster in memory. That must have room, and run programs.
IN_MEMORY = $(shell findmnt -nb -o AVAIL,OPTIONS /dev/shm 2>/dev/null | awk '$$1 > 4e9 && !/noexec/ {print "/dev/shm"; exit}')
TESTS ?= ./...

# Go's test cache cannot see into the binary that the tests build and run. A busy
# machine can need more than Go's ten minutes.
test:
	TMPDIR="$(or $(TMPDIR),$(IN_MEMORY),/tmp)" $(GO) test -count=1 -timeout 30m $(TESTS)

# Runs each fuzzer in turn. `make test` runs only their seeds. Go can end a timed
# run with a bare "context deadline exceeded", which is no finding; FUZZTIME=100000x never does.
FUZZTIME ?= 30s
fuzz:
	@grep -ro --include='*_test.go' '^func Fuzz[A-Za-z0-9_]*' . | sort | while IFS=: read -r file func; do \
		echo "== $${func#func } in $${file%/*}"; \
		$(GO) test -run '^$$' -fuzz "^$${func#func }\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 300x "$${file%/*}" || exit; \
	done

# Removes each guard in turn, and requires a test to fail. ARGS picks some by name.
mutate:
	$(GO) run ./internal/tools/mutate $(ARGS)

# Installs from a clone and from an archive, runs the action, and checks the types for Windows and macOS.
test-release:
	$(GO) test -count=1 -tags release ./internal/tools/release

demo: build
	@$(DEMO)

# A shell in the demo's repository, for docs/tutorial.md.
playground: build
	@$(DEMO) -shell

# docs/performance.md gives the method of these two.
bench: build
	$(GO) run ./internal/tools/bench $(ARGS)

accuracy: build
	$(GO) run ./internal/tools/accuracy $(ARGS) $(REPO)

lint:
	golangci-lint run --build-tags release ./...

clean:
	rm -rf bin dist
