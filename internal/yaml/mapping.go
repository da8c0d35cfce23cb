package yaml

import (
	"slices"

	syntax "go.yaml.in/yaml/v4"

	"brine/internal/value"
)

func (b *builder) taggedMapping(node *syntax.Node) (value.Value, error) {
	m, err := b.mapping(node)
	if err != nil {
		return nil, err
	}
	switch node.Tag {
	case "!!map", "!!omap", "!":
		return m, nil
	case "!!set":
		return value.NewList(m.Keys()...), nil
	}
	return nil, b.fault(node, "a mapping cannot have the tag %s", node.Tag)
}

func (b *builder) mapping(node *syntax.Node) (*value.Map, error) {
	own := value.NewMap(len(node.Content) / 2)
	var bases []*value.Map
	for pair := range slices.Chunk(node.Content, 2) {
		key, err := b.build(pair[0])
		if err != nil {
			return nil, err
		}
		v, err := b.build(pair[1])
		if err != nil {
			return nil, err
		}
		if pair[0].Tag == "!!merge" {
			bases, err = b.appendBases(bases, pair[1], v)
		} else {
			err = b.add(own, pair[0], key, v)
		}
		if err != nil {
			return nil, err
		}
	}
	if bases == nil {
		return own, nil
	}
	return b.merge(node, bases, own)
}

func (b *builder) add(m *value.Map, keyNode *syntax.Node, key, v value.Value) error {
	if !value.Hashable(key) {
		return b.fault(keyNode, "a %s cannot be a key; if this is {{ ... }} that no template filled in, quote it or render it with Jinja", value.TypeName(key))
	}
	if _, taken := m.GetKey(key); taken {
		return b.fault(keyNode, "found conflicting ID '%s', first written at %s; rename or join the two", value.Str(key), m.Pos(key))
	}
	m.SetAt(key, v, b.text.Pos(keyNode.Line))
	return nil
}

// appendBases adds the mappings that a << key names, in the order in which Salt takes their keys.
func (b *builder) appendBases(bases []*value.Map, node *syntax.Node, v value.Value) ([]*value.Map, error) {
	items, ok := value.Items(v)
	if !ok {
		items = []value.Value{v}
	}
	for _, item := range slices.Backward(items) {
		base, ok := item.(*value.Map)
		if !ok {
			return nil, b.fault(node, "<< merges a mapping or a list of mappings, but this is of type %s", value.TypeName(item))
		}
		bases = append(bases, base)
	}
	return bases, nil
}

func (b *builder) merge(node *syntax.Node, bases []*value.Map, own *value.Map) (*value.Map, error) {
	merged := value.NewMap(own.Len())
	for _, base := range bases {
		for key, v := range base.All() {
			if _, overridden := own.GetKey(key); overridden {
				continue
			}
			if _, taken := merged.GetKey(key); taken {
				return nil, b.fault(node, "found conflicting ID '%s' in two mappings that << merges; write the key here to choose its value", value.Str(key))
			}
			merged.SetAt(key, v, base.Pos(key))
		}
	}
	merged.Update(own)
	return merged, nil
}
