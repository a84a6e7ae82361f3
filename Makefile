VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
GOBUILD = CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)'
LINT_VERSION = v2.15.0
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/turngate-tools
LINT = $(TOOLS)/golangci-lint-$(LINT_VERSION)/golangci-lint

.PHONY: build verify test lint vet e2e bench wine

build:
	$(GOBUILD) -o bin/ ./cmd/turngate

verify: build $(LINT)
	bin/turngate run

test:
	go test ./...

lint: $(LINT)
	$(LINT) run

vet:
	for os in linux darwin windows; do GOOS=$$os go vet -tags e2e,bench,wine ./... || exit 1; done

# Other releases of the clients: make e2e VERSIONS="claude@2.1.328 gemini@0.61.0"
e2e:
	TURNGATE_E2E_VERSIONS="$(VERSIONS)" go test -tags e2e -count=1 -timeout 45m ./cmd/internal/e2e

bench:
	go test -tags bench -timeout 60m -run '^$$' -bench . -benchtime 1x ./cmd/internal/bench

wine:
	go run -tags wine ./cmd/internal/wine

$(LINT):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
SHA256 = $(if $(shell command -v sha256sum),sha256sum,shasum -a 256)

# Windows has unpacked .tar.gz since version 10, so one format serves all and zip is not needed.
.PHONY: dist
dist:
	rm -rf dist
	for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; name=turngate_$(or $(VERSION),devel)_$${os}_$$arch; \
		GOOS=$$os GOARCH=$$arch $(GOBUILD) -o dist/$$name/ ./cmd/turngate && \
		cp -R $(wildcard README.md LICENSE*) docs dist/$$name/ && \
		COPYFILE_DISABLE=1 tar -C dist -czf dist/$$name.tar.gz $$name || exit 1; \
	done
	go run ./cmd/internal/dist/pack $(or $(VERSION),devel) dist $(PLATFORMS)
	rm -r dist/turngate_*/
	cd dist && $(SHA256) *.tar.gz *.tgz *.json > checksums.txt
