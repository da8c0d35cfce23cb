package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pmezard/go-difflib/difflib"
	"pgregory.net/rapid"
)

func TestUnifiedAgreesWithDifflib(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := rapid.Map(rapid.IntRange(0, rapid.IntRange(1, 150).Draw(t, "kinds")), func(n int) string { return fmt.Sprintln(n) })
		a := rapid.SliceOfN(line, rapid.SampledFrom([]int{0, 20, 250}).Draw(t, "least"), 300).Draw(t, "a")
		b := slices.Clone(a)
		for range rapid.IntRange(0, 8).Draw(t, "edits") {
			from := rapid.IntRange(0, len(b)).Draw(t, "from")
			b = slices.Replace(b, from, min(len(b), from+rapid.IntRange(0, 5).Draw(t, "cut")), rapid.SliceOfN(line, 0, 5).Draw(t, "new")...)
		}
		want, err := difflib.GetUnifiedDiffString(difflib.UnifiedDiff{A: a, B: b, FromFile: "a", ToFile: "b", Context: contextLines})
		if got := unified(strings.Join(a, ""), strings.Join(b, ""), "a", "b"); got != want || err != nil {
			t.Fatalf("got\n%s\nwant\n%s%v", got, want, err)
		}
	})
}

// everyOtherLine is the worst case of the search: each common run is one line long.
func everyOtherLine(lines int) (a, b []string) {
	for i := range lines {
		a, b = append(a, fmt.Sprintln(i)), append(b, fmt.Sprintln(i*(1-i%2*2)))
	}
	return a, b
}

func TestEditsStayRightWhenTheStepsAreSpent(t *testing.T) {
	a, b := everyOtherLine(100_000)
	var patched []string
	at := 0
	for _, edit := range findEdits(a, b) {
		patched = append(append(patched, a[at:edit.a0]...), b[edit.b0:edit.b1]...)
		at = edit.a1
	}
	if !slices.Equal(append(patched, a[at:]...), b) {
		t.Error("the edits do not turn a into b")
	}
}

func TestFiles(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"a\x00", "b\x00", "Replace binary file"},
		{"\xff\xfe\xfd", "b", "Replace binary file with text file"},
		{"a", "b\x00", "Replace text file with binary file"},
		{"a", strings.Repeat("b", MaxSize+1), "Replace large file"},
		{"a", strings.Repeat("世", 200), "--- \n+++ \n@@ -1 +1 @@\n-a+" + strings.Repeat("世", 200)},
		{"Gr\xfcn, blau\r\n", "", "--- \n+++ \n@@ -1 +0,0 @@\n-Grün, blau\r\n"},
	} {
		if got, err := Files(strings.NewReader(c.before), strings.NewReader(c.after), "", ""); got != c.want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", c.before, got, err, c.want)
		}
	}
}

func BenchmarkWorstCase(b *testing.B) {
	before, after := everyOtherLine(500_000)
	for b.Loop() {
		findEdits(before, after)
	}
}
