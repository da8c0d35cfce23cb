package graph

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"brine/internal/highstate/compile"
	"brine/internal/pattern"
)

func TestIndexFindsWhatAScanFinds(t *testing.T) {
	word := rapid.StringOfN(rapid.RuneFrom([]rune("abé]")), 0, 4, -1)
	rapid.Check(t, func(t *rapid.T) {
		var chunks []*compile.Chunk
		for range rapid.IntRange(1, 60).Draw(t, "size") {
			chunks = append(chunks, &compile.Chunk{Module: "test", ID: word.Draw(t, "id"), Name: word.Draw(t, "name")})
		}
		glob := rapid.StringOfN(rapid.RuneFrom([]rune("abé*?[]!")), 0, 5, -1).Draw(t, "glob")
		g := Resolve(chunks, nil)
		want := slices.DeleteFunc(slices.Clone(g.Nodes), func(n *Node) bool { return !pattern.Match(glob, n.ID) && !pattern.Match(glob, n.Name) })
		if got := g.index.match(compile.Target{Module: "test", Pattern: glob}); !slices.Equal(got, want) {
			t.Fatalf("found %d states, and a scan finds %d", len(got), len(want))
		}
	})
}
