package chance

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"brine/internal/value"
)

func TestASampleHasNoItemTwice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := make([]value.Value, rapid.IntRange(0, 200).Draw(t, "population"))
		for i := range items {
			items[i] = value.Int(i)
		}
		size := rapid.IntRange(0, len(items)).Draw(t, "size")
		drawn, err := Sample(items, size, value.String(rapid.String().Draw(t, "seed")))
		if err != nil {
			t.Fatal(err)
		}
		slices.SortFunc(drawn.Items, value.Order)
		if distinct := slices.Compact(drawn.Items); len(distinct) != size {
			t.Errorf("%d distinct items, want %d", len(distinct), size)
		}
	})
}

func TestANumberKeepsToItsBounds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		first := rapid.IntMin(-1<<62).Draw(t, "first")
		last := rapid.IntMin(first).Draw(t, "last")
		source, err := Seeded(value.Int(rapid.Int64().Draw(t, "seed")))
		if err != nil {
			t.Fatal(err)
		}
		if n, err := source.Between(first, last); err != nil || n < first || n > last {
			t.Errorf("got %d (%v)", n, err)
		}
	})
}
