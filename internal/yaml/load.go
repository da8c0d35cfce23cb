// Package yaml reads YAML by Salt's rules and writes it as Salt does, byte for
// byte. It may import value, source and spell.
package yaml

import (
	"fmt"

	syntax "go.yaml.in/yaml/v4"

	"brine/internal/source"
	"brine/internal/value"
)

// MaxRepeated bounds what the aliases of one document may repeat, in items.
// A text counts as one item more for each bytesPerItem of its length.
const (
	MaxRepeated  = 2_000_000
	bytesPerItem = 64
)

// Load reads one document. An empty one is None. Its error is a *source.Error.
func Load(text source.Text) (value.Value, error) {
	root, err := parse(text)
	if root == nil {
		return nil, err
	}
	b := builder{text: text}
	return b.build(root)
}

// builder turns nodes into values, and measures them as if aliases were written out.
type builder struct {
	text     source.Text
	anchors  map[*syntax.Node]anchored
	items    int
	repeated int
	depth    int
	deepest  int
}

type anchored struct {
	value         value.Value
	items, height int
}

func (b *builder) fault(node *syntax.Node, format string, args ...any) error {
	return b.text.ErrorAt(node.Line, node.Column, fmt.Errorf(format, args...))
}

func (b *builder) build(node *syntax.Node) (value.Value, error) {
	if node.Anchor == "" {
		return b.content(node)
	}
	items, deepest := b.items, b.deepest
	b.deepest = b.depth
	v, err := b.content(node)
	if b.anchors == nil {
		b.anchors = map[*syntax.Node]anchored{}
	}
	b.anchors[node] = anchored{v, b.items - items, b.deepest - b.depth}
	b.deepest = max(b.deepest, deepest)
	return v, err
}

func (b *builder) content(node *syntax.Node) (value.Value, error) {
	b.items += 1 + len(node.Value)/bytesPerItem
	switch node.Kind {
	case syntax.AliasNode:
		return b.alias(node)
	case syntax.ScalarNode:
		v, err := scalarValue(node)
		if err != nil {
			return nil, b.fault(node, "%w", err)
		}
		return v, nil
	}
	b.depth++
	defer func() { b.depth-- }()
	if err := b.reach(node, b.depth); err != nil {
		return nil, err
	}
	if node.Kind == syntax.MappingNode {
		return b.taggedMapping(node)
	}
	return b.taggedSequence(node)
}

func (b *builder) reach(node *syntax.Node, depth int) error {
	if b.deepest = max(b.deepest, depth); depth > value.MaxDepth {
		return b.fault(node, "lists and mappings are nested more than %d deep", value.MaxDepth)
	}
	return nil
}

func (b *builder) alias(node *syntax.Node) (value.Value, error) {
	target, built := b.anchors[node.Alias]
	if !built {
		return nil, b.fault(node, "the alias *%s stands inside the value that it repeats", node.Value)
	}
	b.items += target.items
	if b.repeated += target.items; b.repeated > MaxRepeated {
		return nil, b.fault(node, "aliases repeat more than %d items", MaxRepeated)
	}
	return target.value, b.reach(node, b.depth+target.height)
}

func (b *builder) sequence(node *syntax.Node) (*value.List, error) {
	list := &value.List{Items: make([]value.Value, len(node.Content)), Places: make([]source.Pos, len(node.Content))}
	for i, child := range node.Content {
		item, err := b.build(child)
		if err != nil {
			return nil, err
		}
		list.Items[i], list.Places[i] = item, b.text.Pos(child.Line)
	}
	return list, nil
}

func (b *builder) taggedSequence(node *syntax.Node) (value.Value, error) {
	list, err := b.sequence(node)
	if err != nil {
		return nil, err
	}
	switch node.Tag {
	case "!!seq", "!":
		return list, nil
	case "!!omap", "!!pairs":
		return b.pairs(node, list)
	}
	return nil, b.fault(node, "a list cannot have the tag %s", node.Tag)
}

// pairs reads a list of one-key mappings: as a mapping for !!omap, and else as tuples.
func (b *builder) pairs(node *syntax.Node, list *value.List) (value.Value, error) {
	ordered := value.NewMap(len(list.Items))
	for i, item := range list.Items {
		pair, _ := item.(*value.Map)
		if pair.Len() != 1 {
			return nil, b.fault(node.Content[i], "each item of %s must be a mapping with one key", node.Tag)
		}
		ordered.Update(pair)
		for key, v := range pair.All() {
			list.Items[i] = value.Tuple{key, v}
		}
	}
	if node.Tag == "!!pairs" {
		return list, nil
	}
	if ordered.Len() < len(list.Items) {
		return nil, b.fault(node, "this !!omap repeats a key")
	}
	return ordered, nil
}
