// Package version says which release this is. It imports no other package of Brine.
package version

// Brine is this release.
const Brine = "0.2.0"

// The release of Salt whose behaviour Brine follows.
const (
	Salt      = "3006.0"
	SaltMajor = 3006
	SaltMinor = 0
)
