package filter

import (
	"slices"
	"sync"

	"brine/internal/jinja"
	"brine/internal/json"
	"brine/internal/source"
	"brine/internal/value"
	"brine/internal/yaml"
)

func loadFilters() []jinja.Filter {
	return []jinja.Filter{
		raw("load_yaml", loader(loadYAML)),
		raw("load_json", loader(json.Load)),
		plain("load_text", func(_ *jinja.Call, a subject[value.Value]) (value.Value, error) { return a.Value, nil }),
	}
}

func loader(load func(source.Text) (value.Value, error)) func(*jinja.Call, subject[value.Value]) (value.Value, error) {
	return func(c *jinja.Call, a subject[value.Value]) (value.Value, error) {
		if data, ok := a.Value.(value.Bytes); ok {
			a.Value = value.String(data)
		}
		text, err := c.Text(a.Value)
		if err != nil {
			return nil, err
		}
		return load(text)
	}
}

// Every file of a formula imports the same few YAML files, and copying a value
// is far quicker than parsing it. The cache is emptied when it passes cacheSize.
const (
	cacheSize = 2 << 20
	entrySize = 512 // what an entry costs beyond its text
)

type documentKey struct{ file, content string }

type document struct {
	origins []source.Pos
	data    value.Value
}

var documents struct {
	sync.RWMutex
	byKey map[documentKey]document
	size  int
}

// loadYAML gives a value that shares nothing, not even between an anchor and its aliases, as in Salt.
func loadYAML(text source.Text) (value.Value, error) {
	key := documentKey{text.File, text.Content}
	documents.RLock()
	known, found := documents.byKey[key]
	documents.RUnlock()
	if found && slices.Equal(known.origins, text.Origins) {
		return value.Copy(known.data), nil
	}
	data, err := yaml.Load(text)
	if err != nil {
		return nil, err
	}
	if size := len(text.Content) + entrySize; size <= cacheSize/2 {
		documents.Lock()
		if documents.size += size; documents.byKey == nil || documents.size > cacheSize {
			documents.byKey, documents.size = map[documentKey]document{}, size
		}
		documents.byKey[key] = document{slices.Clone(text.Origins), data}
		documents.Unlock()
	}
	return value.Copy(data), nil
}
