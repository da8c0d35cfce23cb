// Package pep508 reads Python's requirements (PEP 508) and orders its versions (PEP 440).
// It imports nothing of Brine's.
package pep508

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

var versionSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^v?(?:(\d+)!)?(\d+(?:\.\d+)*)` +
		`(?:[-_.]?(alpha|a|beta|b|preview|pre|rc|c)[-_.]?(\d*))?` +
		`(?:-(\d+)|[-_.]?(post|rev|r)[-_.]?(\d*))?` +
		`(?:[-_.]?(dev)[-_.]?(\d*))?(?:\+([a-z0-9]+(?:[-_.][a-z0-9]+)*))?$`)
})

// The phases of a release, in order.
const (
	onlyDev = iota
	alpha
	beta
	candidate
	final
)

// A version without these parts sorts before any post-release, and after any development release.
const (
	noPost = -1
	noDev  = math.MaxInt
)

type version struct {
	release               []int // the epoch, then the numbers
	phase, pre, post, dev int
	local                 string
}

func parseVersion(text string) (version, bool) {
	parts := versionSyntax().FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if parts == nil {
		return version{}, false
	}
	v := version{phase: final, pre: number(parts[4]), post: noPost, dev: noDev, local: Normal(parts[10])}
	for part := range strings.SplitSeq(parts[1]+"."+parts[2], ".") {
		v.release = append(v.release, number(part))
	}
	if parts[5]+parts[6] != "" {
		v.post = number(parts[5] + parts[7])
	}
	if parts[8] != "" {
		v.dev = number(parts[9])
	}
	switch phase := parts[3]; {
	case strings.HasPrefix(phase, "a"):
		v.phase = alpha
	case strings.HasPrefix(phase, "b"):
		v.phase = beta
	case phase != "":
		v.phase = candidate
	case v.post == noPost && v.dev != noDev:
		v.phase = onlyDev
	}
	return v, true
}

// number reads digits: none are 0, and too many are the largest number.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// first returns the first n numbers of the release, filled up with zeros.
func (v version) first(n int) []int { return slices.Concat(v.release, make([]int, n))[:n] }

func (v version) compareRelease(w version) int {
	n := max(len(v.release), len(w.release))
	return slices.Compare(v.first(n), w.first(n))
}

// compare leaves out the local part.
func (v version) compare(w version) int {
	return cmp.Or(v.compareRelease(w), slices.Compare([]int{v.phase, v.pre, v.post, v.dev}, []int{w.phase, w.pre, w.post, w.dev}))
}

func (v version) isPrerelease() bool { return v.phase != final || v.dev != noDev }

// Clause is one condition on a version, such as ">=1.2".
type Clause struct{ Operator, Version string }

// Allows says whether an installed version meets the condition. A pre-release may.
func (c Clause) Allows(text string) bool {
	bound, wildcard := strings.CutSuffix(c.Version, ".*")
	v, valid := parseVersion(text)
	w, validBound := parseVersion(bound)
	if c.Operator == "===" || !valid || !validBound {
		return strings.EqualFold(text, c.Version) && strings.Contains(c.Operator, "=") && c.Operator != "!=" ||
			c.Operator == "!=" && !strings.EqualFold(text, c.Version)
	}
	order, sameRelease := v.compare(w), v.compareRelease(w) == 0
	switch c.Operator {
	case "==", "!=":
		equal := order == 0 && (w.local == "" || w.local == v.local)
		if wildcard {
			equal = slices.Equal(v.first(len(w.release)), w.release)
		}
		return equal == (c.Operator == "==")
	case "~=":
		return order >= 0 && slices.Equal(v.first(len(w.release)-1), w.release[:len(w.release)-1])
	case "<=":
		return order <= 0
	case ">=":
		return order >= 0
	case "<":
		return order < 0 && (!sameRelease || !v.isPrerelease() || w.isPrerelease())
	}
	return order > 0 && (!sameRelease || v.post == noPost || w.post != noPost)
}
