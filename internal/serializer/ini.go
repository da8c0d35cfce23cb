package serializer

import (
	"errors"
	"fmt"
	"strings"

	"brine/internal/source"
	"brine/internal/value"
)

// defaultSection holds the options that every other section inherits.
const defaultSection = "DEFAULT"

// writeINI writes a map of sections as Python's configparser does.
func writeINI(v value.Value, options *value.Map) (string, error) {
	if err := refuseOptions(options); err != nil {
		return "", err
	}
	given, ok := v.(*value.Map)
	if !ok {
		return "", fmt.Errorf("configparser can only serialize dictionaries, not %s", value.TypeName(v))
	}
	sections := value.NewMap(given.Len())
	if value.Truth(given.At(defaultSection)) {
		sections.Set(defaultSection, nil) // it comes first
	}
	sections.Update(given)
	var b strings.Builder
	for name, content := range sections.All() {
		section, ok := content.(*value.Map)
		if !ok {
			return "", fmt.Errorf("the section %s must be a map, not %s", value.Str(name), value.TypeName(content))
		}
		if name == value.String(defaultSection) && section.Len() == 0 {
			continue
		}
		fmt.Fprintf(&b, "[%s]\n", value.Str(name))
		for key, option := range section.All() {
			if option == nil {
				return "", fmt.Errorf("the option %s of the section %s has no value", value.Str(key), value.Str(name))
			}
			fmt.Fprintf(&b, "%s = %s\n", strings.ToLower(value.Str(key)), strings.ReplaceAll(value.Str(option), "\n", "\n\t"))
		}
		b.WriteByte('\n')
	}
	return b.String(), nil
}

// iniReader reads as Python's configparser does, but leaves %(name)s as it is, so that writing gives it back.
type iniReader struct {
	sections, section *value.Map
	key               string   // of the option that is being read, or ""
	lines             []string // of its value
	margin            int      // of its first line
}

func readINI(text source.Text) (value.Value, error) {
	r := iniReader{sections: value.NewMap(0)}
	for i, line := range strings.Split(strings.TrimPrefix(text.Content, "\ufeff"), "\n") {
		if err := r.read(line); err != nil {
			return nil, &source.Error{Pos: text.Pos(i + 1), Err: err}
		}
	}
	r.endOption()
	inherited, _ := r.sections.At(defaultSection).(*value.Map)
	r.sections.Delete(defaultSection)
	for name, own := range r.sections.All() {
		section := inherited.Clone()
		section.Update(own.(*value.Map))
		r.sections.SetKey(name, section)
	}
	return r.sections, nil
}

func (r *iniReader) read(line string) error {
	content := strings.TrimSpace(line)
	margin := len(line) - len(strings.TrimLeft(line, " \t"))
	switch {
	case strings.HasPrefix(content, "#") || strings.HasPrefix(content, ";"):
		return nil
	case content == "" || r.key != "" && margin > r.margin:
		r.lines = append(r.lines, content)
		return nil
	}
	r.endOption()
	if end := strings.LastIndexByte(content, ']'); content[0] == '[' && end > 1 {
		return r.startSection(content[1:end])
	}
	cut := strings.IndexAny(content, "=:")
	if r.section == nil || cut < 1 {
		return errors.New("expected [SECTION], or KEY = VALUE below one")
	}
	r.key, r.lines, r.margin = strings.ToLower(strings.TrimSpace(content[:cut])), []string{strings.TrimSpace(content[cut+1:])}, margin
	if r.section.Has(r.key) {
		return fmt.Errorf("the option %s is in this section twice", r.key)
	}
	return nil
}

func (r *iniReader) startSection(name string) error {
	if r.sections.Has(name) {
		return fmt.Errorf("the section %s is there twice", name)
	}
	r.section = value.NewMap(0)
	r.sections.Set(name, r.section)
	return nil
}

func (r *iniReader) endOption() {
	if r.key != "" {
		r.section.Set(r.key, value.String(strings.TrimRight(strings.Join(r.lines, "\n"), "\n")))
	}
	r.key = ""
}
