package jmespath

import (
	"os"
	"strings"
	"testing"

	"brine/internal/json"
	"brine/internal/source"
	"brine/internal/value"
)

// recorded returns the data on the first line of the file, and then each query with what Python's jmespath 1.1 gives.
func recorded(t testing.TB) (value.Value, [][]string) {
	content, err := os.ReadFile("testdata/queries.txt")
	if err != nil {
		t.Fatal(err)
	}
	first, rest, _ := strings.Cut(string(content), "\n")
	data, err := json.Load(source.Text{Content: first})
	if err != nil {
		t.Fatal(err)
	}
	var cases [][]string
	for line := range strings.Lines(rest) {
		cases = append(cases, strings.Split(strings.TrimSuffix(line, "\n"), "  =>  "))
	}
	return data, cases
}

func TestQueriesAgreeWithPython(t *testing.T) {
	data, cases := recorded(t)
	for _, c := range cases {
		result, err := Search(c[0], data)
		got := value.Repr(result)
		if err != nil {
			got = "error"
		}
		if got != c[1] {
			t.Errorf("%s gave %s (%v), want %s", c[0], got, err, c[1])
		}
	}
}

func TestAQueryThatDoublesIsRefused(t *testing.T) {
	_, err := Search(strings.Repeat("[@, @][] | ", 60)+"@", value.NewList(value.Int(1)))
	if err == nil || !strings.Contains(err.Error(), "more than") {
		t.Errorf("got %v", err)
	}
}

func FuzzSearchLeavesItsDataAlone(f *testing.F) {
	data, cases := recorded(f)
	for _, c := range cases {
		f.Add(c[0])
	}
	before := value.Copy(data)
	f.Fuzz(func(t *testing.T, query string) {
		if _, _ = Search(query, data); !value.Equal(data, before) {
			t.Errorf("%s changed its data", query)
		}
	})
}
