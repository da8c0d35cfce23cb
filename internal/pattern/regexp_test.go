package pattern

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"brine/internal/value"
	"brine/internal/valuetest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func described(found *Found) value.Value {
	if found == nil {
		return nil
	}
	return value.Tuple{value.Int(found.Start()), value.Int(found.End()), found.Groups(nil)}
}

// The records are random expressions, with what Python 3.11 gave for search,
// match, fullmatch, findall, split and subn.
func TestMatchesPython(t *testing.T) {
	for i, record := range valuetest.Recorded(t, "testdata/matched.jsonl") {
		re, text := must(Compile(value.Str(record.At("expr")), must(FlagsOf(record.At("flags"))))), value.Str(record.At("text"))
		var substituted value.Value
		if result, count, err := re.Sub(text, value.Str(record.At("replacement")), 0); err == nil {
			substituted = value.Tuple{value.String(result), value.Int(count)}
		}
		got := value.Repr(value.NewList(described(must(re.Search(text))), described(must(re.Match(text))), described(must(re.FullMatch(text))),
			must(re.FindAll(text)), must(re.Split(text, 0)), substituted))
		if value.String(got) != record.At("results") {
			t.Errorf("line %d: got %s, want %s", i+1, got, record.At("results"))
		}
	}
}

var substitutions = []struct {
	expr, text, replacement string
	count                   int
	want                    string
}{
	{`(?P<key>\w+)=(\w+)`, "a=b", `\2=\g<key>\g<1>0`, 0, "b=aa0"},
	{`x*`, "axb", "-", 0, "-a--b-"},
	{`|a`, "a", "-", 0, "---"},
	{`a`, "aaa", "b", 2, "bba"},
	{`a\Z`, "a\n", "b", 0, "a\n"},
	{`a$`, "a\n", "b", 0, "b\n"},
	{`(?m)^#(.*)$`, "#a\r\n#b", `\1`, 0, "a\r\nb"},
	{`port(?i)`, "PORT", "x", 0, "x"},
	{"(?x) a \\  b # note\n [ ]", "a b ", "x", 0, "x"},
	{`[[:alpha:]]`, "a] b", "x", 0, "x b"},
	{`[a-z-[b]]`, "b]", "x", 0, "x"},
	{`a{,2}b{`, "aab{", "x", 0, "x"},
	{`(a)?b`, "b", `<\1>$1\.\t`, 0, "<>$1\\.\t"},
	{`(?a)\w+`, "né", "x", 0, "xé"},
	{`(.)b`, "\xfe\xffb\x80", `\1\1`, 0, "\xfe\xff\xff\x80"},
	{"\xe9", "é\xe9\xe8", "\xff", 0, "é\xff\xe8"},
}

func TestSub(t *testing.T) {
	for _, c := range substitutions {
		if got, _, err := must(Compile(c.expr, 0)).Sub(c.text, c.replacement, c.count); err != nil || got != c.want {
			t.Errorf("%s on %q: got %q, %v; want %q", c.expr, c.text, got, err, c.want)
		}
	}
}

func TestNamed(t *testing.T) {
	found := must(must(Compile(`(x)(?P<a>y)(?P<b>z)?`, 0)).Search("xy"))
	if got := value.Repr(found.Named()); got != "{'a': 'y', 'b': None}" {
		t.Error(got)
	}
}

func TestCompileRefuses(t *testing.T) {
	for expr, advice := range map[string]string{
		"*.conf":                             "nothing to repeat",
		"(a":                                 "missing )",
		"a)":                                 "unbalanced",
		"[a":                                 "unterminated character set",
		`[\w-a]`:                             "bad character range",
		`\p{L}`:                              `bad escape \p`,
		`(?<n>a)`:                            "(?P<name>",
		`(a)\2`:                              "no such group",
		"a{3,1}":                             "repeat count",
		strings.Repeat("(", 1000):            "200 deep",
		strings.Repeat("a", MaxExpression+1): "longer than",
	} {
		if _, err := Compile(expr, 0); err == nil || !strings.Contains(err.Error(), advice) {
			t.Errorf("%.20s: got %v, want %q", expr, err, advice)
		}
	}
}

func TestFlagsOf(t *testing.T) {
	if got := must(FlagsOf(value.NewList(value.String("multiline"), value.String("I"), value.Int(16)))); got != Multiline|IgnoreCase|DotAll {
		t.Errorf("got %d", got)
	}
	if _, err := FlagsOf(value.String("MULTILNE")); err == nil || !strings.Contains(err.Error(), "did you mean MULTILINE?") {
		t.Errorf("got %v", err)
	}
}

func TestRunawayIsStoppedWithoutQuotingTheText(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for the time limit")
	}
	t.Parallel()
	_, err := must(Compile(`^(\w+\s?)*$`, 0)).Search(strings.Repeat("secret", 20) + "!")
	if err == nil || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v", err)
	}
}

func TestCacheIsBounded(t *testing.T) {
	for i := range 2 * cacheSize {
		must(Compile(fmt.Sprint(i), 0))
	}
	if len(cache.compiled) > cacheSize {
		t.Errorf("holds %d", len(cache.compiled))
	}
}

func TestEscapeMatchesItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := valuetest.Text().Draw(t, "text") + string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
		if must(must(Compile(Escape(text), Verbose)).FullMatch(text)) == nil {
			t.Fatalf("%q does not match", Escape(text))
		}
	})
}

func allSpans(re *Regexp, text string) (spans []int, err error) {
	err = re.Each(text, func(found *Found) bool {
		spans = append(spans, found.spans...)
		return true
	})
	return spans, err
}

func TestWindowsChangeNothing(t *testing.T) {
	parts := rapid.SampledFrom([]string{
		"a", "é", "(b?)", ".", ".*", "|", "^", "$", "(?m:^)", "(?m:$)", `\A`, `\Z`, `\b`, `\B`, `\s`, `[^a]`, `[^\n]`, `[^\S\n]`, "(?<!a)", "(?!.)", `(?=\n)`,
	})
	rapid.Check(t, func(t *rapid.T) {
		re := must(Compile(strings.Join(rapid.SliceOfN(parts, 1, 4).Draw(t, "expr"), ""), 0))
		chunk := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "é", " ", "\n", "\xff"}), 0, 6).Draw(t, "text"), "") + "\n"
		text := strings.Repeat(chunk, windowSize/len(chunk)+rapid.IntRange(0, 4).Draw(t, "past the window"))
		plain := &Regexp{translation: translation{syntax: re.syntax, names: re.names, spansLines: true}}
		if !slices.Equal(must(allSpans(re, text)), must(allSpans(plain, text))) {
			t.Fatal("the matches differ")
		}
	})
}

func FuzzSub(f *testing.F) {
	for _, c := range substitutions {
		f.Add(c.expr, c.text, c.replacement)
	}
	f.Fuzz(func(t *testing.T, expr, text, replacement string) {
		re, err := Compile(expr, 0)
		if err != nil {
			return
		}
		if got, _, err := re.Sub(text, `\g<0>`, 0); err == nil && got != text {
			t.Fatalf("putting each match back gives %q", got)
		}
		if got, count, err := re.Sub(text, replacement, 0); err == nil && count == 0 && got != text {
			t.Fatalf("replacing nothing gives %q", got)
		}
	})
}

func BenchmarkSub100MB(b *testing.B) {
	block := strings.Repeat("some_setting = a value of ordinary length # and a note\n", 999) + "#Port 22\n"
	text := strings.Repeat(block, 100<<20/len(block))
	for name, expr := range map[string]string{
		"absent": `^Listen .*`, "within lines": `^#?Port \d+$`, "across lines": `^\s*#?\s*Port\s+\d+`, "every line": ` # .*`,
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if _, _, err := must(Compile(expr, Multiline)).Sub(text, "Port 2222", 0); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
