package output

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"brine/internal/json"
	"brine/internal/source"
	"brine/internal/value"
	"brine/internal/valuetest"
	"brine/internal/yaml"
)

func printer(t rapid.TB, name string, options Options) *Printer {
	t.Helper()
	p, err := New(name, options)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func printed(t rapid.TB, name string, options Options, data value.Value) string {
	t.Helper()
	var out strings.Builder
	if err := printer(t, name, options).Print(&out, data); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// The records are random results, as Salt 3006.0's outputters printed them.
func TestMatchesSalt(t *testing.T) {
	for i, record := range valuetest.Recorded(t, "testdata/printed.jsonl") {
		settings := record.At("settings").(*value.Map)
		options, err := OptionsOf(settings)
		if err != nil {
			t.Fatal(err)
		}
		options.Color = value.Truth(settings.At("color"))
		p := printer(t, value.Str(record.At("outputter")), options)
		show := p.Print
		if value.Truth(record.At("failed")) {
			show = p.PrintFailed
		}
		var out strings.Builder
		if err := show(&out, record.At("value")); err != nil || value.String(out.String()) != record.At("text") {
			t.Errorf("line %d: got %v and\n%s\nwant\n%s", i+1, err, &out, record.At("text"))
		}
	}
}

func TestUnknownNamesGetAGuess(t *testing.T) {
	if _, err := New("jsno", Options{}); err == nil || !strings.Contains(err.Error(), "did you mean json?") {
		t.Errorf("got %v", err)
	}
	if _, err := New("highstate", Options{StateOutput: "brief"}); err == nil || !strings.Contains(err.Error(), "use one of full, terse") {
		t.Errorf("got %v", err)
	}
}

func TestOptionsOfRefuses(t *testing.T) {
	for _, name := range []string{"state_tabular", "output_indent"} {
		if _, err := OptionsOf(value.MapOf(name, "{0}")); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("got %v", err)
		}
	}
}

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"é\t日本\ufffd\n":        "é\t日本\ufffd\n",
		"\x1b]0;title\a":       `?]0;title\x07`,
		"ok\rno\x7f":           `ok\x0dno\x7f`,
		"\u009b\x9b\u202eevil": `\u009b\x9b\u202eevil`,
	} {
		if got := Escape(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestKeyCannotPassForAnotherMinion(t *testing.T) {
	const want = "web:\n    ----------\n    x\\ndb:\n        True\n"
	if got := printed(t, "nested", Options{}, value.MapOf("web", value.MapOf("x\ndb", true))); got != want {
		t.Errorf("got %q", got)
	}
}

func TestOrderedMapIsNotSorted(t *testing.T) {
	pillar := value.MapOf("z", 1, "a", 2)
	pillar.Ordered = true
	for name, want := range map[string]string{"nested": "z:\n    1\na:\n    2\n", "yaml": "z: 1\na: 2\n"} {
		if got := printed(t, name, Options{}, pillar); got != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestTable(t *testing.T) {
	long := strings.Repeat("word ", 10) + "tail"
	data := value.MapOf("db", true, "web", value.NewList(value.MapOf("user_name", "é", "id", 7), value.MapOf("user_name", long)))
	const want = `db:
----------
    True
web:
----------
    ----------------------------------------------------------
    | Id |                     User Name                     |
    ----------------------------------------------------------
    | 7  |                         é                         |
    ----------------------------------------------------------
    |    | word word word word word word word word word word |
    |    |                        tail                       |
    ----------------------------------------------------------
`
	if got := printed(t, "table", Options{}, data); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestProfile(t *testing.T) {
	took := func(ms float64) *value.Map { return value.MapOf("result", true, "duration", ms) }
	data := value.MapOf("db", "no answer", "web", value.MapOf("pkg_|-a_|-vim_|-installed", took(1200.5), "cmd_|-b_|-id_|-run", took(3)))
	const want = `db:
    no answer
    ----------------------------------------
    | name |    mod.fun    | duration (ms) |
    ----------------------------------------
    |  id  |    cmd.run    |        3.0000 |
    ----------------------------------------
    | vim  | pkg.installed |     1200.5000 |
    ----------------------------------------
`
	if got := printed(t, "profile", Options{}, data); got != want {
		t.Errorf("got\n%s", got)
	}
}

// hostile draws any value, or one that looks like a state run and has anything in its fields.
func hostile() *rapid.Generator[value.Value] {
	anything := rapid.OneOf(valuetest.Plain(2), rapid.SampledFrom([]value.Value{
		value.String("\x9b\xff"), value.Bytes("\x1b\a"), value.Bytes("\x9b"), value.MapOf(1, value.Tuple{nil}, "\a", 2),
	}))
	return rapid.OneOf(anything, rapid.Custom(func(t *rapid.T) value.Value {
		fields := value.MapOf("result", rapid.SampledFrom([]value.Value{nil, value.Bool(true), value.Bool(false)}).Draw(t, "result"))
		for _, name := range []string{"comment", "changes", "warnings", "data", "start_time", "duration", "__run_num__"} {
			fields.Set(name, anything.Draw(t, name))
		}
		return value.MapOf(strings.Join(rapid.SliceOfN(valuetest.Text(), 4, 5).Draw(t, "tag"), tagSeparator), fields)
	}))
}

func TestNoControlCodeGetsThrough(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		id := rapid.OneOf(valuetest.Text(), rapid.Just("minions")).Draw(t, "id")
		result := hostile().Draw(t, "result")
		options := Options{StateOutput: rapid.SampledFrom(StateOutputs()).Draw(t, "mode"), Tabular: rapid.Bool().Draw(t, "tabular")}
		for _, name := range Names() {
			got := printed(t, name, options, value.MapOf(id, result)) + printed(t, name, options, result)
			if !utf8.ValidString(got) || strings.ContainsFunc(got, isUnsafe) {
				t.Fatalf("%s printed %q", name, got)
			}
		}
	})
}

func TestScriptsReadTheVeryValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := value.MapOf("web", valuetest.Plain(3).Draw(t, "result"))
		for name, load := range map[string]func(source.Text) (value.Value, error){"json": json.Load, "yaml": yaml.Load} {
			text := printed(t, name, Options{}, data)
			if back, err := load(source.Text{Content: text}); err != nil || !value.Equal(back, data) {
				t.Fatalf("%q reads back as %s, %v", text, value.Repr(back), err)
			}
		}
	})
}

func TestEndlessValueIsAnError(t *testing.T) {
	for _, name := range []string{"nested", "highstate", "json", "txt", "raw", "pprint", "table"} {
		err := printer(t, name, Options{}).Print(io.Discard, value.MapOf("web", valuetest.Cycle()))
		if _, ok := errors.AsType[*value.LimitError](err); !ok {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestLongResultIsWhole(t *testing.T) {
	got := printed(t, "nested", Options{}, value.MapOf("web", strings.Repeat("é\n", flushSize)+"\n\n"))
	if got != "web:\n"+strings.Repeat("    é\n", flushSize) {
		t.Errorf("got %d bytes that end in %q", len(got), got[len(got)-20:])
	}
}

func TestOutputIsBounded(t *testing.T) {
	indented := value.MapOf(strings.Repeat("k", 1<<20), strings.Repeat("\n", 1<<16))
	if err := printer(t, "pprint", Options{}).Print(io.Discard, indented); err == nil || !strings.Contains(err.Error(), "2 GiB") {
		t.Errorf("got %v", err)
	}
}

func TestWriteErrorIsReturned(t *testing.T) {
	reader, writer := io.Pipe()
	reader.CloseWithError(os.ErrClosed)
	if err := printer(t, "nested", Options{}).Print(writer, value.Bool(true)); !errors.Is(err, os.ErrClosed) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkPrint(b *testing.B) {
	fleet, run := value.NewMap(9000), valuetest.StateRun(10)
	for i := range 9000 {
		fleet.Set(fmt.Sprint("web", i), run)
	}
	long := value.MapOf("web", strings.Repeat(strings.Repeat("word ", 12)+"end\n", 100<<20/64))
	for _, name := range []string{"nested", "highstate", "json", "txt"} {
		for size, data := range map[string]value.Value{"9000 runs": fleet, "100 MB": long} {
			b.Run(name+"/"+size, func(b *testing.B) {
				for b.Loop() {
					if err := printer(b, name, Options{}).Print(io.Discard, data); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
