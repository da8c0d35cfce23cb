package moduletest

import (
	"strings"
	"testing"

	"brine/internal/render"
	"brine/internal/source"
)

// Templates renders each Jinja template in a job of its own, and compares the
// text with the one beside it. "error: WORDS" expects an error with those words.
func Templates(t *testing.T, s Setup, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		template := render.Template{Text: source.Text{File: "test", Content: c[0]}, Env: "base"}
		got, err := NewHost(t, s).Renderer().Text("jinja", template)
		if words, fails := strings.CutPrefix(c[1], "error: "); fails && err != nil && strings.Contains(err.Error(), words) {
			continue
		}
		if err != nil || got != c[1] {
			t.Errorf("%s\n got %s (%v)\nwant %s", c[0], got, err, c[1])
		}
	}
}
