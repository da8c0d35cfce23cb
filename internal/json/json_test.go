package json_test

import (
	standard "encoding/json"
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"brine/internal/json"
	"brine/internal/source"
	"brine/internal/value"
	"brine/internal/valuetest"
)

func load(content string) (value.Value, error) {
	return json.Load(source.Text{File: "f.json", Content: content})
}

var documents = map[string]string{
	`{"b": 1, "a": 2, "b": 3}`:                    "{'b': 3, 'a': 2}",
	"\ufeff[\r\n\ttrue, null]\r\n":                "[True, None]",
	`[18446744073709551616, -0, 1e3, 1.50]`:       "[18446744073709551616, 0, 1000.0, 1.5]",
	`[NaN, -Infinity, 1e999]`:                     "[nan, -inf, inf]",
	`["\/\n\u00e9\ud83d\ude00", "\udce9", "\\u"]`: `['/\né😀', '\xe9', '\\u']`,
}

func TestLoad(t *testing.T) {
	for text, want := range documents {
		if v, err := load(text); err != nil || value.Repr(v) != want {
			t.Errorf("%s: got %s, %v; want %s", text, value.Repr(v), err, want)
		}
	}
}

func TestLoadKeepsPlaces(t *testing.T) {
	v, err := load("{\n\"k\": [\n1]}")
	if err != nil {
		t.Fatal(err)
	}
	m := v.(*value.Map)
	if key, item := m.Pos(value.String("k")), m.At("k").(*value.List).Pos(0); key.Line != 2 || item.Line != 3 {
		t.Errorf("got %s and %s", key, item)
	}
}

func TestLoadRefuses(t *testing.T) {
	for _, c := range []struct {
		text         string
		line, column int
		advice       string
	}{
		{"", 1, 1, "expected a JSON value"},
		{"[1,\n]", 2, 1, "no comma before ]"},
		{`["é" 2]`, 1, 6, "expected a comma"},
		{"{'a': 1}", 1, 2, "double quotes"},
		{`{"a" 1}`, 1, 6, "colon"},
		{`["a`, 1, 2, "never closed"},
		{"\"a\nb\"", 1, 3, "line end"},
		{`"C:\dir"`, 1, 4, "backslash"},
		{"01", 1, 2, "more follows"},
		{"1.", 1, 3, "digit"},
		{strings.Repeat("9", 5000), 1, 1, "4300 digits"},
		{strings.Repeat("[", 1<<20), 1, 501, "500 deep"},
	} {
		_, err := load(c.text)
		fault, ok := errors.AsType[*source.Error](err)
		if !ok || fault.Pos.Line != c.line || fault.Column != c.column || !strings.Contains(err.Error(), c.advice) {
			t.Errorf("%.20q: got %v; want %d:%d and %q", c.text, err, c.line, c.column, c.advice)
		}
	}
}

// The records are random values, as Python 3.11's json.dumps wrote them.
func TestDumpMatchesPython(t *testing.T) {
	for i, record := range valuetest.Recorded(t, "testdata/dumped.jsonl") {
		style, err := json.Style{}.With(record.At("options").(*value.Map))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := json.Dump(record.At("value"), style); err != nil || value.String(got) != record.At("text") {
			t.Errorf("line %d: got %q, %v; want %q", i+1, got, err, record.At("text"))
		}
	}
}

func TestDumpSpellsWhatJSONLacks(t *testing.T) {
	v := value.MapOf(1, value.Tuple{}, nil, "caf\xe9", 2.5, []byte("x"))
	const want = `{"1": [], "null": "caf\udce9", "2.5": "b'x'"}`
	if got, err := json.Dump(v, json.Style{Lenient: true, ASCII: true}); err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestDumpRefuses(t *testing.T) {
	for advice, v := range map[string]value.Value{
		"bytes is not JSON": value.Bytes("x"),
		"key cannot be":     value.MapOf(value.Tuple{}, 1),
		"contains itself":   valuetest.Cycle(),
	} {
		if _, err := json.Dump(v, json.Style{}); err == nil || !strings.Contains(err.Error(), advice) {
			t.Errorf("got %v, want %q", err, advice)
		}
	}
}

func TestStyleRefusesBadOptions(t *testing.T) {
	for advice, options := range map[string]*value.Map{
		"did you mean sort_keys?": value.MapOf("sortkeys", true),
		"at most":                 value.MapOf("indent", 1<<40),
		"a pair":                  value.MapOf("separators", ","),
	} {
		if _, err := (json.Style{}).With(options); err == nil || !strings.Contains(err.Error(), advice) {
			t.Errorf("got %v, want %q", err, advice)
		}
	}
}

func TestDumpReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := valuetest.Plain(3).Draw(t, "value")
		text, err := json.Dump(v, json.Style{ASCII: rapid.Bool().Draw(t, "ASCII"), Multiline: rapid.Bool().Draw(t, "multiline")})
		if err != nil {
			t.Fatal(err)
		}
		if back, err := load(text); err != nil || value.Repr(back) != value.Repr(v) {
			t.Fatalf("%q reads back as %s, %v", text, value.Repr(back), err)
		}
	})
}

func FuzzLoad(f *testing.F) {
	for text := range documents {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, err := load(text)
		pythonOnly := strings.ContainsAny(text, "NI\ufeff") || len(text) > value.MaxDepth
		if valid := standard.Valid([]byte(text)); !pythonOnly && valid != (err == nil) {
			t.Fatalf("got %v, but encoding/json says valid: %t", err, valid)
		}
	})
}

func BenchmarkDump(b *testing.B) {
	run := valuetest.StateRun(500)
	for b.Loop() {
		text, err := json.Dump(run, json.Indented(4))
		if err != nil {
			b.Fatal(err)
		}
		b.SetBytes(int64(len(text)))
	}
}

func BenchmarkLoad(b *testing.B) {
	text, _ := json.Dump(valuetest.StateRun(500), json.Indented(4))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := load(text); err != nil {
			b.Fatal(err)
		}
	}
}
