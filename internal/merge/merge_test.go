package merge

import (
	"testing"

	"brine/internal/value"
)

func TestStrategies(t *testing.T) {
	for strategy, want := range map[Strategy]string{
		Smart:     "{'a': {'x': [1, 2], 'y': 1}, 'b': 2}",
		None:      "{'a': {'x': [2], 'y': 1}, 'b': 2}",
		Overwrite: "{'a': {'x': [2]}, 'b': 2}",
		List:      "{'a': [{'x': [1], 'y': 1}, {'x': [2]}]}",
	} {
		earlier := value.MapOf("a", value.MapOf("x", []int{1}, "y", 1))
		later := value.MapOf("a", value.MapOf("x", []int{2}), "b", 2)
		if got := value.Repr(strategy.Merged(earlier, later, true)); got != want {
			t.Errorf("%s gave %s, want %s", strategy, got, want)
		}
		if got := value.Repr(earlier); got != "{'a': {'x': [1], 'y': 1}}" {
			t.Errorf("%s changed its first map to %s", strategy, got)
		}
	}
}

func TestParseRefusesAnUnknownName(t *testing.T) {
	if _, err := Parse("recursive"); err == nil {
		t.Error("no error")
	}
}
