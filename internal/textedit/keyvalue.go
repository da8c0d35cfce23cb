package textedit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"brine/internal/value"
)

// KeyValues is the edit of file.keyvalue.
type KeyValues struct {
	Key       *string     `arg:"key" doc:"The key."`
	Value     value.Value `arg:"value" doc:"Its value."`
	Pairs     *value.Map  `arg:"key_values" doc:"Keys with their values, instead of key and value."`
	Separator string      `arg:"separator" default:"=" doc:"All that stands between a key and its value."`
	IfNotFound
	Count           int    `arg:"count" default:"1" doc:"How many lines a key may have. Further ones are removed; -1 sets all."`
	Uncomment       string `arg:"uncomment" doc:"Characters that may stand before a key, and are removed."`
	KeyIgnoreCase   bool   `arg:"key_ignore_case" doc:"Find keys in any case."`
	ValueIgnoreCase bool   `arg:"value_ignore_case" doc:"Leave a value that differs only in case."`
}

// Report is how a KeyValues changed a file.
type Report struct {
	Lines int      // how many
	Diff  []string // without line ends
}

type setting struct {
	key   string
	value value.Value
	seen  int
}

// Apply returns the new content.
func (k KeyValues) Apply(content string) (edited string, report Report, err error) {
	settings, err := k.settings()
	if err != nil {
		return "", report, err
	}
	d := Parse(content)
	kept := d.Lines[:0]
	for _, line := range d.Lines {
		if text, keep := k.correct(line.Text, settings, &report); keep {
			kept = append(kept, Line{text, line.End})
		}
	}
	d.Lines = kept
	k.addMissing(d, settings, &report)
	return d.String(), report, nil
}

func (k KeyValues) settings() (settings []*setting, err error) {
	pairs := k.Pairs
	switch single := k.Key != nil && k.Value != nil; {
	case single && pairs != nil:
		return nil, errors.New("file.keyvalue can not combine key_values with key and value")
	case single:
		pairs = value.MapOf(*k.Key, k.Value)
	case pairs.Len() == 0:
		return nil, errors.New("file.keyvalue key and value not supplied and key_values is empty")
	}
	for key, v := range pairs.All() {
		s := &setting{key: value.Str(key), value: v}
		if s.key == "" || k.Separator == "" || strings.ContainsAny(k.text(s.key, s), "\r\n") {
			return nil, fmt.Errorf("The key '%s', the separator and the value must make one line", s.key)
		}
		settings = append(settings, s)
	}
	return settings, nil
}

func (k KeyValues) text(key string, s *setting) string {
	return key + k.Separator + strings.TrimRight(value.Str(s.value), "\r\n")
}

func equal(a, b string, ignoreCase bool) bool { return a == b || ignoreCase && strings.EqualFold(a, b) }

// correct returns a line as it should be, and whether it stays.
func (k KeyValues) correct(text string, settings []*setting, report *Report) (string, bool) {
	bare := strings.TrimLeft(text, cmp.Or(k.Uncomment, blanks))
	at := slices.IndexFunc(settings, func(s *setting) bool {
		return len(bare) > len(s.key) && equal(bare[:len(s.key)], s.key, k.KeyIgnoreCase) && strings.HasPrefix(bare[len(s.key):], k.Separator)
	})
	if at < 0 {
		return text, true
	}
	s, lead := settings[at], text[:len(text)-len(bare)]
	// A comment or an indented line is taken only while the key lacks lines.
	if lead != "" && s.seen >= k.Count {
		return text, true
	}
	if s.seen++; k.Count >= 0 && s.seen > k.Count {
		report.Lines, report.Diff = report.Lines+1, append(report.Diff, "- "+text)
		return "", false
	}
	commented, actual := lead != "" && k.Uncomment != "", bare[len(s.key)+len(k.Separator):]
	if !commented && equal(strings.TrimSpace(actual), strings.TrimSpace(value.Str(s.value)), k.ValueIgnoreCase) {
		return text, true
	}
	if commented {
		lead = ""
	}
	corrected, note := lead+k.text(bare[:len(s.key)], s), ""
	if _, isText := s.value.(value.String); !isText {
		note = " (from " + value.TypeName(s.value) + " type)"
	}
	report.Lines, report.Diff = report.Lines+1, append(report.Diff, "- "+text, "+ "+corrected+note)
	return corrected, true
}

func (k KeyValues) addMissing(d *Document, settings []*setting, report *Report) {
	var texts, added []string
	for _, s := range settings {
		if s.seen == 0 && k.Count != 0 {
			texts, added = append(texts, k.text(s.key, s)), append(added, "+ "+k.text(s.key, s))
		}
	}
	switch {
	case texts == nil || !k.Append && !k.Prepend:
		return
	case k.Append:
		d.Append(texts...)
		report.Diff = slices.Concat(report.Diff, []string{"- <EOF>"}, added, []string{"+ <EOF>"})
	default:
		// Each goes to the very start.
		slices.Reverse(texts)
		slices.Reverse(added)
		d.Insert(0, texts...)
		report.Diff = slices.Concat([]string{"  <SOF>"}, added, report.Diff)
	}
	report.Lines += len(texts)
}
