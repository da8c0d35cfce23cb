package pattern

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/dlclark/regexp2/v2/syntax"

	"brine/internal/value"
)

// Limits of one expression and of one call with it.
const (
	MaxExpression  = 1 << 20
	TimeLimit      = 5 * time.Second
	LongText       = 1 << 20
	LongTimeLimit  = 2 * time.Minute // for a text longer than LongText
	backtrackSlots = 16 << 20
	cacheSize      = 512
	longestCached  = 4 << 10
)

// Regexp is a compiled expression. It is safe for concurrent use.
//
// It differs from Python in rare characters: \w and \b go by the categories L,
// Mn, Nd and Pc, \s lacks U+001C to U+001F, and \N{NAME} is refused.
type Regexp struct {
	translation
	expr    string
	engines sync.Map // from engineKey
}

// mode wraps an expression to say where a match must lie.
type mode string

const (
	anywhere  mode = "%s"
	atStart   mode = `\A(?:%s)`
	whole     mode = `\A(?:%s)\z`
	advancing mode = `(?:%s)(?!\G)` // no empty match where the search starts
)

type engineKey struct {
	mode  mode
	limit time.Duration
}

type cacheKey struct {
	expr  string
	flags Flags
}

var cache struct {
	sync.Mutex
	compiled map[cacheKey]*Regexp
}

// Compile reads an expression in Python's syntax. Recent ones are cached.
func Compile(expr string, flags Flags) (*Regexp, error) {
	if len(expr) > longestCached {
		return compile(expr, flags)
	}
	cache.Lock()
	defer cache.Unlock()
	if re := cache.compiled[cacheKey{expr, flags}]; re != nil {
		return re, nil
	}
	// A copy, so that the cache does not hold on to the file that expr is a part of.
	expr = strings.Clone(expr)
	re, err := compile(expr, flags)
	if err != nil {
		return nil, err
	}
	if cache.compiled == nil || len(cache.compiled) == cacheSize {
		cache.compiled = map[cacheKey]*Regexp{}
	}
	cache.compiled[cacheKey{expr, flags}] = re
	return re, nil
}

func compile(expr string, flags Flags) (*Regexp, error) {
	if len(expr) > MaxExpression {
		return nil, fmt.Errorf("a regular expression is longer than %d MiB", MaxExpression>>20)
	}
	re := &Regexp{expr: expr}
	var err error
	if re.translation, err = translate(expr, flags); err == nil {
		_, err = re.engine(anywhere, TimeLimit)
	}
	if err != nil {
		return nil, fmt.Errorf("invalid regular expression '%.200s': %w", expr, err)
	}
	return re, nil
}

func (re *Regexp) engine(m mode, limit time.Duration) (*regexp2.Regexp, error) {
	key := engineKey{m, limit}
	if engine, ok := re.engines.Load(key); ok {
		return engine.(*regexp2.Regexp), nil
	}
	engine, err := regexp2.Compile(fmt.Sprintf(string(m), re.syntax), regexp2.OptionMaxBacktrackingStackSize(backtrackSlots))
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		// Its own message quotes the translation, which the user never wrote.
		return nil, fmt.Errorf(string(fault.Code), fault.Args...)
	} else if err != nil {
		return nil, err
	}
	engine.MatchTimeout = limit
	re.engines.Store(key, engine)
	return engine, nil
}

// String returns the expression as it was written.
func (re *Regexp) String() string { return re.expr }

// GroupCount is the number of capturing groups.
func (re *Regexp) GroupCount() int { return len(re.names) - 1 }

// Search returns the first match anywhere in text, or nil.
func (re *Regexp) Search(text string) (*Found, error) { return re.first(text, anywhere) }

// Match returns the match at the start of text, or nil.
func (re *Regexp) Match(text string) (*Found, error) { return re.first(text, atStart) }

// FullMatch returns the match of the whole of text, or nil.
func (re *Regexp) FullMatch(text string) (*Found, error) { return re.first(text, whole) }

func (re *Regexp) first(text string, m mode) (first *Found, err error) {
	err = re.scan(text, m, func(found *Found) bool {
		first = found
		return false
	})
	return first, err
}

// Each is finditer: it passes each match to yield, until that returns false.
func (re *Regexp) Each(text string, yield func(*Found) bool) error {
	return re.scan(text, anywhere, yield)
}

// FindAll lists for each match its text, its only group, or a tuple of its groups.
func (re *Regexp) FindAll(text string) (*value.List, error) {
	all := value.NewList()
	return all, re.Each(text, func(found *Found) bool {
		if count := re.GroupCount(); count <= 1 {
			all.Append(value.String(found.Group(count)))
		} else {
			all.Append(found.Groups(value.String("")))
		}
		return true
	})
}

// Split cuts text at up to count matches, or at all for 0. The groups of each
// match stand between the parts, with None for one that took no part.
func (re *Regexp) Split(text string, count int) (*value.List, error) {
	parts, rest := value.NewList(), 0
	_, err := re.upTo(text, count, func(found *Found) bool {
		parts.Append(value.String(text[rest:found.Start()]))
		parts.Append(found.Groups(nil)...)
		rest = found.End()
		return true
	})
	parts.Append(value.String(text[rest:]))
	return parts, err
}

// upTo visits count matches: all for 0, and none for less.
func (re *Regexp) upTo(text string, count int, visit func(*Found) bool) (visited int, err error) {
	if count < 0 {
		return 0, nil
	}
	err = re.Each(text, func(found *Found) bool {
		visited++
		return visit(found) && visited != count
	})
	return visited, err
}

// Escape makes text match itself, with the backslashes that re.escape adds.
func Escape(text string) string {
	var escaped strings.Builder
	for i := range len(text) {
		if strings.IndexByte("()[]{}?*+-|^$\\.&~# \t\n\r\v\f", text[i]) >= 0 {
			escaped.WriteByte('\\')
		}
		escaped.WriteByte(text[i])
	}
	return escaped.String()
}
