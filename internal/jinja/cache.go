package jinja

import (
	"errors"
	"sync"

	"brine/internal/jinja/python"
	"brine/internal/jinja/syntax"
)

// The cache of parsed templates is emptied when their sources pass cacheSize.
const (
	cacheSize = 8 << 20
	entrySize = 512 // what an entry costs beyond its source
)

type cacheKey struct {
	content string
	options syntax.Options
}

var cache struct {
	sync.RWMutex
	trees map[cacheKey]*syntax.Template
	size  int
}

func parseCached(key cacheKey) (*syntax.Template, error) {
	cache.RLock()
	tree := cache.trees[key]
	cache.RUnlock()
	if tree != nil {
		return tree, nil
	}
	tree, err := syntax.Parse(key.content, key.options)
	size := len(key.content) + entrySize
	if err != nil || size > cacheSize/2 {
		return tree, err
	}
	cache.Lock()
	defer cache.Unlock()
	if cache.size += size; cache.trees == nil || cache.size > cacheSize {
		cache.trees, cache.size = map[cacheKey]*syntax.Template{}, size
	}
	cache.trees[key] = tree
	return tree, nil
}

// unit is a template with its tree.
type unit struct {
	Template
	tree *syntax.Template
}

// parse also refuses a template that is sure to need a filter or test that does not exist.
func (r *render) parse(t Template) *unit {
	tree, err := parseCached(cacheKey{t.Content, r.options.Syntax})
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		python.Check(t.ErrorAt(fault.Line, fault.Column, fault))
	}
	for _, use := range tree.Certain {
		if !r.Has(use.Name, use.Test) {
			python.Check(t.ErrorAt(int(use.Line), use.Column(tree.Source), r.unknown(use.Name, use.Test)))
		}
	}
	return &unit{t, tree}
}
