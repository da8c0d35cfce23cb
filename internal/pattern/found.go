package pattern

import "brine/internal/value"

// Found is one match. Its offsets count bytes, and group 0 is the whole of it.
type Found struct {
	re    *Regexp
	text  string
	spans []int // start and end of each group; -1 for one that took no part
}

// Start is where the match begins.
func (f *Found) Start() int { return f.spans[0] }

// End is where the match ends.
func (f *Found) End() int { return f.spans[1] }

// Span is where a group begins and ends, or -1 twice if it took no part.
func (f *Found) Span(group int) (start, end int) { return f.spans[2*group], f.spans[2*group+1] }

// Group returns the text of a group, or "" if it took no part.
func (f *Found) Group(group int) string {
	start, end := f.Span(group)
	if start < 0 {
		return ""
	}
	return f.text[start:end]
}

func (f *Found) groupOr(group int, missing value.Value) value.Value {
	if start, _ := f.Span(group); start < 0 {
		return missing
	}
	return value.String(f.Group(group))
}

// Groups returns the groups from 1 on, with missing for those that took no part.
func (f *Found) Groups(missing value.Value) value.Tuple {
	groups := make(value.Tuple, f.re.GroupCount())
	for i := range groups {
		groups[i] = f.groupOr(i+1, missing)
	}
	return groups
}

// Named is groupdict: the named groups, with None for those that took no part.
func (f *Found) Named() *value.Map {
	named := value.NewMap(0)
	for group, name := range f.re.names {
		if name != "" {
			named.Set(name, f.groupOr(group, nil))
		}
	}
	return named
}
