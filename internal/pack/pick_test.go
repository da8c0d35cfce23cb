package pack_test

import (
	"testing"

	"pgregory.net/rapid"

	"brine/internal/pack"
	"brine/internal/value"
	"brine/internal/valuetest"
)

func TestPickLeavesOutOnlyOtherTextKeys(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func() value.Value { return valuetest.Plain(3).Draw(t, "value") }
		packed := pack.Of(value.MapOf("before", draw(), "wanted", draw(), 80, draw(), "after", draw()))
		want, _ := packed.UnpackMap()
		want.Delete("before")
		want.Delete("after")
		if got, err := packed.Pick([]string{"wanted", "absent"}); err != nil || value.Repr(got) != value.Repr(want) {
			t.Fatalf("got %s, %v", value.Repr(got), err)
		}
	})
}
