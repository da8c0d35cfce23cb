package filter

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"brine/internal/jinja"
	"brine/internal/value"
)

// toXML writes a map with one key as a document. In a map, scalars become
// attributes and the rest become elements; a list repeats its element.
func toXML(root *value.Map) (value.Value, error) {
	if root.Len() != 1 {
		return nil, errors.New("xml takes a dict with one key, the name of the root element")
	}
	w := xmlWriter{escaper: strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;")}
	w.WriteString("<?xml version=\"1.0\" ?>\n")
	for name, content := range root.All() {
		w.element(name, content, "")
	}
	return jinja.Markup(w.String()), w.err
}

type xmlWriter struct {
	strings.Builder
	escaper *strings.Replacer
	err     error
}

func (w *xmlWriter) name(key value.Value) string {
	name := value.Str(key)
	foreign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.:", r)
	}
	if name == "" || strings.ContainsFunc(name, foreign) || strings.ContainsAny(name[:1], "-.0123456789") {
		w.err = fmt.Errorf("%s cannot name an XML element or attribute", value.Repr(key))
	}
	return name
}

func (w *xmlWriter) element(key, content value.Value, margin string) {
	value.CheckText(w.Len())
	if items, ok := value.Items(content); ok {
		for _, item := range items {
			w.element(key, item, margin)
		}
		return
	}
	name := w.name(key)
	w.WriteString(margin + "<" + name)
	m, isMap := content.(*value.Map)
	children := w.attributes(m)
	switch {
	case children.Len() > 0:
		w.WriteString(">\n")
		for key, child := range children.All() {
			w.element(key, child, margin+" ")
		}
		w.WriteString(margin + "</" + name + ">\n")
	case isMap || content == nil || content == value.String(""):
		w.WriteString("/>\n")
	default:
		w.WriteString(">" + w.escaper.Replace(value.Str(content)) + "</" + name + ">\n")
	}
}

// attributes writes the scalars of m, and returns the rest.
func (w *xmlWriter) attributes(m *value.Map) *value.Map {
	rest := value.NewMap(0)
	for key, v := range m.All() {
		switch v.(type) {
		case *value.Map, *value.List:
			rest.SetKey(key, v)
		default:
			w.WriteString(" " + w.name(key) + `="` + w.escaper.Replace(value.Str(v)) + `"`)
		}
	}
	return rest
}
