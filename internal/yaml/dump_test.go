package yaml

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"brine/internal/value"
	"brine/internal/valuetest"
)

// The records are random values, as Salt 3006.0's safe_dump wrote them.
func TestDumpMatchesSalt(t *testing.T) {
	for i, record := range valuetest.Recorded(t, "testdata/dumped.jsonl") {
		style, err := Style{Layout: Mixed, SortKeys: true}.With(record.At("options").(*value.Map))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := Dump(record.At("value"), style); err != nil || value.String(got) != record.At("text") {
			t.Errorf("line %d: got %q, %v; want %q", i+1, got, err, record.At("text"))
		}
	}
}

func TestSerialize(t *testing.T) {
	shared := value.NewList(value.Int(1))
	for _, c := range []struct {
		v     value.Value
		style Style
		want  string
	}{
		{value.String("a"), Style{}, "a"},
		{value.String("a\n\n"), Style{Quote: '|'}, "|+\n  a\n"},
		{value.NewList(shared, shared), Style{Layout: Flow}, "[&id001 [1], *id001]"},
		{valuetest.Cycle(), Style{}, "&id001\n- *id001"},
		{value.MapOf("b", 1, 2, 1, "a", 1), Style{Layout: Flow, SortKeys: true}, "{b: 1, 2: 1, a: 1}"},
		{value.MapOf(value.Tuple{value.Int(1)}, nil), Style{}, "? - 1\n: null"},
		{value.MapOf("k", []byte("hi")), Style{Layout: Mixed}, "k: !!binary |\n  aGk="},
		{value.String("caf\xe9"), Style{}, "!!binary |\n  Y2Fm6Q=="},
	} {
		if got, err := Serialize(c.v, c.style); err != nil || got != c.want {
			t.Errorf("got %q, %v; want %q", got, err, c.want)
		}
	}
}

func TestDumpRefusesDeepNesting(t *testing.T) {
	deep := value.NewList()
	for range value.MaxDepth {
		deep = value.NewList(deep)
	}
	if _, err := Dump(deep, Style{}); err == nil {
		t.Error("no error")
	}
}

func TestStyleRefusesBadOptions(t *testing.T) {
	for advice, options := range map[string]*value.Map{
		"did you mean width?": value.MapOf("widht", 1),
		"whole number":        value.MapOf("indent", "four"),
		"one of":              value.MapOf("default_style", "x"),
	} {
		if _, err := (Style{}).With(options); err == nil || !strings.Contains(err.Error(), advice) {
			t.Errorf("got %v, want %q", err, advice)
		}
	}
}

func TestDumpReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := valuetest.Plain(3).Draw(t, "value")
		text, err := Dump(v, Style{
			Layout: rapid.SampledFrom([]Layout{Block, Flow, Mixed}).Draw(t, "layout"),
			Quote:  rapid.SampledFrom([]byte{0, '"', '\'', '|'}).Draw(t, "quote"),
			ASCII:  rapid.Bool().Draw(t, "ASCII"),
			Indent: rapid.IntRange(0, 9).Draw(t, "indent"),
			Width:  rapid.IntRange(-1, 100).Draw(t, "width"),
		})
		if err != nil {
			t.Fatal(err)
		}
		if back, err := load(text); err != nil || value.Repr(back) != value.Repr(v) {
			t.Fatalf("%q reads back as %s, %v", text, value.Repr(back), err)
		}
	})
}

func BenchmarkDump(b *testing.B) {
	run := valuetest.StateRun(500)
	for b.Loop() {
		text, err := Dump(run, Style{SortKeys: true})
		if err != nil {
			b.Fatal(err)
		}
		b.SetBytes(int64(len(text)))
	}
}
