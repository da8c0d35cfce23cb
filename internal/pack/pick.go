package pack

import (
	"slices"

	"brine/internal/value"
)

// Pick is UnpackMap for a caller that reads only some keys, and costs little
// for the rest. It keeps every key that is not text, and all of them for nil names.
func (v Value) Pick(names []string) (*value.Map, error) {
	s := scanner{data: v}
	top, err := s.next()
	if err != nil || top.kind != mapping || names == nil {
		return v.UnpackMap()
	}
	var picked packer
	count := 0
	for range top.items / 2 {
		start := s.at
		key, err := s.next()
		name := v[s.at:min(s.at+key.bytes, len(v))]
		if s.at += key.bytes; err == nil {
			err = s.skip(key.items + 1)
		}
		if err != nil {
			return nil, err
		}
		if key.kind != text || slices.ContainsFunc(names, func(wanted string) bool { return wanted == string(name) }) {
			picked.data, count = append(picked.data, v[start:s.at]...), count+1
		}
	}
	entries := picked.data
	picked.data = make([]byte, 0, len(entries)+5)
	picked.mapHeader(count)
	return Value(append(picked.data, entries...)).UnpackMap()
}

func (s *scanner) skip(items int) error {
	for ; items > 0; items-- {
		h, err := s.next()
		if err != nil {
			return err
		}
		s.at += h.bytes
		items += h.items
	}
	return nil
}
