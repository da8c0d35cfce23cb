package file_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"brine/internal/function"
	"brine/internal/testhost"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/file"
	"brine/modules/moduletest"
)

func TestEditFunctions(t *testing.T) {
	testhost.Need(t, "grep", "sed", "patch")
	dir := t.TempDir()
	moduletest.WriteFiles(t, dir, map[string]string{"fix": "--- f\n+++ f\n@@ -1 +1 @@\n-a\n+b\n"})
	h := moduletest.NewHost(t, moduletest.Setup{Functions: [][]*modules.Func{file.EditFunctions()}})
	path := filepath.Join(dir, "f")
	for _, c := range []struct {
		name                  string
		args                  []any
		keywords              *value.Map
		before, result, after string
	}{
		{"append", []any{"c"}, nil, "a\r\nb", "Wrote 1 lines", "a\r\nb\r\nc\r\n"},
		{"prepend", []any{"a", "b"}, nil, "c", "Prepended 2 lines", "a\nb\nc"},
		{"replace", []any{"a", "b", 1}, nil, "aa\n", "-aa\n+ba\n", "ba\n"},
		{"replace", []any{"a", "b"}, value.MapOf("dry_run", true, "show_changes", false), "a", "True", "a"},
		{"replace", []any{"z", "b"}, value.MapOf("search_only", true), "a", "False", "a"},
		{"blockreplace", []any{"<", ">", "new"}, nil, "<\nold\n>\n", "+new>", "<\nnew>\n"},
		{"line", []any{"z"}, value.MapOf("mode", "delete"), "a\n", "False", "a\n"},
		{"comment", []any{"b"}, nil, "a\nb\n", "@@ -1 +1 @@\n-b\n+#b\n", "a\n#b\n"},
		{"uncomment", []any{"b", ";"}, nil, ";b", "+b", "b"},
		{"comment_line", []any{"z"}, nil, "a", "False", "a"},
		{"search", []any{"^b$"}, nil, "a\r\nb\r\n", "True", "a\r\nb\r\n"},
		{"contains", []any{" b "}, nil, "abc", "True", "abc"},
		{"contains_regex", []any{"^b", "#"}, nil, "#b", "True", "#b"},
		{"contains_glob", []any{"b*"}, nil, "ab", "False", "ab"},
		{"grep", []any{"-V", "-i"}, nil, "a -v\nb\n", "'stdout': 'a -v'", "a -v\nb\n"},
		{"sed", []any{"a/b", "c/d", "x"}, nil, "a/b\nx a/b\n", "'retcode': 0", "a/b\nx c/d\n"},
		{"patch", []any{filepath.Join(dir, "fix")}, nil, "a\n", "'retcode': 0", "b\n"},
	} {
		moduletest.WriteFiles(t, dir, map[string]string{"f": c.before})
		args := function.Positional(append([]any{path}, c.args...)...)
		args.Keywords = c.keywords
		result, err := h.Call("file."+c.name, args)
		if after, _ := os.ReadFile(path); err != nil || !strings.Contains(value.Str(result), c.result) || string(after) != c.after {
			t.Errorf("file.%s %v gave %q, %v and left %q; want %q and %q", c.name, c.args, value.Str(result), err, after, c.result, c.after)
		}
	}
}
