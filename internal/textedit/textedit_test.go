package textedit

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"brine/internal/value"
)

func multiline() Flags { return Flags{Given: value.String("MULTILINE")} }

func replacing(expr, repl string, where IfNotFound) Edit {
	return Replacement{Pattern: expr, Repl: repl, Flags: multiline(), IfNotFound: where}.Apply
}

func lineEdit(mode, content string, l LineEdit) Edit {
	l.Mode, l.Content, l.Indent = mode, &content, true
	return l.Apply
}

func block(content string, b Block) Edit {
	b.MarkerStart, b.MarkerEnd, b.Content = "#S", "#E", content
	return b.Apply
}

func keyValue(k KeyValues) Edit {
	k.Key, k.Value, k.Separator = new("key"), value.String("new"), "="
	return func(content string) (string, error) {
		edited, _, err := k.Apply(content)
		return edited, err
	}
}

func adding(add func(string, []string) string, chunks ...string) Edit {
	return func(content string) (string, error) { return add(content, Lacking(content, chunks, false)), nil }
}

func TestEdits(t *testing.T) {
	for name, c := range map[string]struct {
		edit          Edit
		before, after string
	}{
		"append ends the last line":       {adding(Append, "b", "a"), "a", "a\nb\n"},
		"append ignores white space":      {adding(Append, "a  b\nc"), " a\tb \r\n\r\nc", " a\tb \r\n\r\nc"},
		"append wants whole lines":        {adding(Append, "a"), "ab\r\n", "ab\r\na\r\n"},
		"prepend goes after the mark":     {adding(Prepend, "a"), "\ufeffb\r\n", "\ufeffa\r\nb\r\n"},
		"replace keeps each line's end":   {replacing("^k.*$", "key", IfNotFound{}), "\ufeffk1\r\nk2\nk3", "\ufeffkey\r\nkey\nkey"},
		"replace adds CRLF lines":         {replacing(";", `\n`, IfNotFound{}), "a;\xff\r\n", "a\r\n\xff\r\n"},
		"replace sees a return if asked":  {replacing(`\r$`, "", IfNotFound{}), "a\r\nb\r\n", "a\nb\n"},
		"replace finds what it appended":  {replacing("^x", "a+b", IfNotFound{Append: true}), "c\r\n", "c\r\na+b\r\n"},
		"line keeps CRLF":                 {lineEdit("ensure", "n", LineEdit{After: "a"}), "a\r\nb\r\n", "a\r\nn\r\nb\r\n"},
		"line beside an indented one":     {lineEdit("insert", "n", LineEdit{Before: "b"}), "a\n\tb\n", "a\n\tn\n\tb\n"},
		"line that its anchor finds too":  {lineEdit("ensure", "port 2", LineEdit{After: "port"}), "port 1\n", "port 1\nport 2\n"},
		"line at the end":                 {lineEdit("insert", "n", LineEdit{Location: "end"}), "a\n", "a\nn\n"},
		"line at an end without line end": {lineEdit("insert", "n", LineEdit{Location: "end"}), "a", "a\nn"},
		"line between two":                {lineEdit("ensure", "n", LineEdit{After: "a", Before: "c"}), " a\nb\nc\n", " a\n n\nc\n"},
		"line replaces the first match":   {lineEdit("replace", "k 3", LineEdit{Match: "k"}), "k 1\nk 2\n", "k 3\nk 2\n"},
		"line deletes every match":        {lineEdit("delete", "", LineEdit{Match: "k"}), "k 1\nx\nk 2", "x\n"},
		"block in a CRLF file":            {block("a\nb", Block{}), "x\r\n#S\r\nold\r\n#E", "x\r\n#S\r\na\r\nb\r\n#E"},
		"block after a match":             {block("a\n", Block{InsertAfter: "^x"}), "x\ny\n", "x\n#S\na\n#E\ny\n"},
		"comment spares comments":         {Comments{".*a", "#"}.Comment, "a\r\n #a\r\n", "#a\r\n #a\r\n"},
		"uncomment takes a whole prefix":  {Comments{"MODE$", "REM "}.Uncomment, "REM MODE\r\n", "MODE\r\n"},
		"key keeps its indent":            {keyValue(KeyValues{Count: 1}), "  key=1\r\n  key=2\r\n", "  key=new\r\n  key=2\r\n"},
		"key loses its duplicates":        {keyValue(KeyValues{Count: 1, Uncomment: "#"}), "#key=1\nkey=2\n#key=3", "key=new\n#key=3"},
		"key is appended to a last line":  {keyValue(KeyValues{Count: -1, IfNotFound: IfNotFound{Append: true}}), "keys=1", "keys=1\nkey=new\n"},
	} {
		for _, before := range []string{c.before, c.after} {
			if got, err := c.edit(before); got != c.after || err != nil {
				t.Errorf("%s: %q became %q, %v; want %q", name, before, got, err, c.after)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, edit := range map[string]Edit{
		"invalid regular expression": replacing("(", "", IfNotFound{}),
		"backslash_literal":          replacing("a", `C:\dir`, IfNotFound{}),
		"Only one of append":         replacing("a", "", IfNotFound{true, true}),
		"more than expected":         lineEdit("insert", "n", LineEdit{After: "a"}),
		"Neither before or after":    lineEdit("insert", "n", LineEdit{After: "z"}),
		"Unknown location":           lineEdit("insert", "n", LineEdit{Location: "top"}),
		"Unterminated":               block("n", Block{}),
		"holds a marker":             block("#E", Block{}),
		"char is empty":              Comments{Regex: "a"}.Comment,
	} {
		if _, err := edit("a1\na2\n#S\n"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want an error with %q", err, want)
		}
	}
	if _, err := Read(strings.NewReader("a\x00"), 2, "f"); err == nil {
		t.Error("a binary file was read")
	}
	if _, err := Read(strings.NewReader(""), MaxSize+1, "f"); err == nil {
		t.Error("a file past the limit was read")
	}
}

// Every edit here is about lines with "key", "new" or a marker, and must leave all others alone.
func TestEditsConvergeAndKeepOtherBytes(t *testing.T) {
	edits := []Edit{
		adding(Append, "new", "new 1\nnew 2\n"), adding(Prepend, "new"),
		replacing("^#?key=.*", "key=new", IfNotFound{Append: true}), replacing("^key=1$", `new\nnew`, IfNotFound{}),
		lineEdit("replace", "new", LineEdit{Match: "key"}), lineEdit("replace", "key=new", LineEdit{Match: "key"}),
		lineEdit("replace", "new\nkey=new", LineEdit{Match: "key"}), lineEdit("delete", "key", LineEdit{}),
		lineEdit("insert", "new", LineEdit{Location: "start"}), lineEdit("insert", "new\nnew 2", LineEdit{Location: "end"}),
		lineEdit("ensure", "key=new", LineEdit{After: "key"}), lineEdit("ensure", "new\n", LineEdit{Before: "key"}),
		lineEdit("insert", "new", LineEdit{After: "key=1", Before: "key=2"}),
		block("new", Block{IfNotFound: IfNotFound{Append: true}}), block("new\n", Block{InsertAfter: "key"}),
		Comments{".*key", "#"}.Comment, Comments{"key", "#"}.Uncomment,
		keyValue(KeyValues{Count: 1, Uncomment: "# ", IfNotFound: IfNotFound{Prepend: true}}), keyValue(KeyValues{Count: 2}),
	}
	rapid.Check(t, func(t *rapid.T) {
		before := contents().Draw(t, "content")
		for i, edit := range edits {
			after, err := edit(before)
			if err != nil {
				continue
			}
			if again, err := edit(after); again != after || err != nil {
				t.Fatalf("edit %d: %q became %q, and then %q, %v", i, before, after, again, err)
			}
			if !keepsOthers(before, after) {
				t.Fatalf("edit %d: %q became %q", i, before, after)
			}
		}
	})
}

func contents() *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		texts := rapid.SampledFrom([]string{"key=1", "key=2", "\tkey=3", "#key=4", "# key=5", "", "  ", "other", " caf\xe9", "é\rx"})
		ends := rapid.SampledFrom(rapid.SampledFrom([][]string{{"\n"}, {"\r\n"}, {"\n", "\r\n"}}).Draw(t, "ends"))
		content := rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "mark")
		for _, text := range rapid.SliceOfN(texts, 0, 6).Draw(t, "lines") {
			content += text + ends.Draw(t, "end")
		}
		return content + texts.Draw(t, "last")
	})
}

func keepsOthers(before, after string) bool {
	others := func(d *Document) []Line {
		return slices.DeleteFunc(d.Lines, func(l Line) bool {
			return strings.Contains(l.Text, "key") || strings.Contains(l.Text, "new") || l.Text == "#S" || l.Text == "#E"
		})
	}
	old, edited := Parse(before), Parse(after)
	onlyCRLF := func(text string) bool { return strings.Count(text, "\n") == strings.Count(text, "\r\n") }
	return old.bom == edited.bom && (!strings.Contains(before, "\n") || !onlyCRLF(before) || onlyCRLF(after)) &&
		slices.EqualFunc(others(old), others(edited), func(a, b Line) bool { return a == b || a.End == "" && a.Text == b.Text })
}

func BenchmarkReplace(b *testing.B) {
	content := strings.Repeat("2001-02-03 a line of a log, with level=info\n", 1<<18) + "port=1\n"
	for _, expr := range []string{"^port=.*", `^\s*port\s*=.*`, `level=(\w+)`} {
		b.Run(expr, func(b *testing.B) {
			b.SetBytes(int64(len(content)))
			for b.Loop() {
				if _, err := replacing(expr, "x", IfNotFound{})(content); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
