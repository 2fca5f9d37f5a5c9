GO ?= go

.PHONY: build test lint

build:
	CGO_ENABLED=0 $(GO) build -trimpath -ldflags '-s -w' -o bin/ ./cmd/git-zerg

test:
	$(GO) test ./...

lint:
	golangci-lint run ./...
