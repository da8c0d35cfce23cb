package child

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"brine/internal/value"
	"brine/internal/valuetest"
)

func TestValuesSurviveALine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		other := value.NewMap(1)
		other.SetKey(value.Tuple{value.Int(1), nil}, value.Bytes(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")))
		want := value.MapOf("result", valuetest.Plain(3).Draw(t, "value"), "like a tag", value.MapOf(bytesTag, "x"), "not JSON", other)
		line, err := lineOf(want)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := parse(line); err != nil || value.Repr(got) != value.Repr(want) || strings.Count(line, "\n") != 1 {
			t.Fatalf("%s came back as %s, %v", line, value.Repr(got), err)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, line := range []string{`{"result": {"$map": [[[1], 2]]}}`, `{"$tuple": 1}`, `{"a": {"$bytes": "!"}}`, `{"secret`, "text"} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		message, err := parse(line)
		if err == nil && message != nil {
			_, err = lineOf(message)
			if err != nil && len(line) < value.MaxDepth {
				t.Errorf("%q cannot be sent back: %v", line, err)
			}
		}
	})
}
