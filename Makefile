# 'make' builds the programs into bin/, and 'make packages' writes packages into dist/. See docs/install.md.

ARCHES     ?= amd64 arm64
FORMATS    ?= deb rpm tar
RELEASE    ?= 1
DIST       ?= dist
BUILDFLAGS ?= -trimpath

export CGO_ENABLED = 0

.PHONY: programs packages

programs:
	go build -o bin/ ./cmd/...

packages:
	ARCHES='$(ARCHES)' FORMATS='$(FORMATS)' RELEASE='$(RELEASE)' BUILDFLAGS='$(BUILDFLAGS)' deploy/packages/build '$(DIST)'
