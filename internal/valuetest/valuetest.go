// Package valuetest supplies values to tests: random ones, and recorded ones.
// It may import value, source and json.
package valuetest

import (
	"fmt"
	"math"
	"math/big"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"brine/internal/json"
	"brine/internal/source"
	"brine/internal/value"
)

// Text draws UTF-8 that is rich in what formats must quote, escape or fold.
func Text() *rapid.Generator[string] {
	awkward := rapid.SampledFrom([]string{
		" ", " ", "  ", "\n", "\r", "\t", "word", "a rather long run of words", ": ", " #", "- ", "? ", ",", "[", "}", "'", `"`, `\`, `\/`,
		"yes", "null", "0644", "1.5", "12:30", "2020-01-02", "---", "<<", "é", "\x1b[31m", "\u009b", "\u0085", "\u202e", "\u2028", "\ufeff",
	})
	return rapid.Map(rapid.SliceOfN(rapid.OneOf(awkward, awkward, awkward, rapid.String()), 0, 20),
		func(parts []string) string { return strings.Join(parts, "") })
}

// Plain draws a value that JSON can hold, nested up to depth.
func Plain(depth int) *rapid.Generator[value.Value] {
	text := rapid.Map(Text(), of)
	kinds := []*rapid.Generator[value.Value]{
		text, text, rapid.Map(rapid.Int64(), of), rapid.Map(rapid.Float64(), of),
		rapid.SampledFrom([]value.Value{
			nil, value.Bool(true), value.Bool(false), value.Float(math.Inf(-1)), value.FromBig(new(big.Int).Lsh(big.NewInt(1), 80)),
		}),
	}
	if depth > 0 {
		inner := Plain(depth - 1)
		kinds = append([]*rapid.Generator[value.Value]{
			rapid.Map(rapid.MapOfN(Text(), inner, 0, 4), of), rapid.Map(rapid.SliceOfN(inner, 0, 4), of),
		}, kinds...)
	}
	return rapid.OneOf(kinds...)
}

func of[T any](x T) value.Value { return value.Of(x) }

// Cycle returns a list that holds itself.
func Cycle() *value.List {
	list := value.NewList()
	list.Append(list)
	return list
}

// StateRun returns the result of a run of count states, of which every tenth made a change.
func StateRun(count int) *value.Map {
	run := value.NewMap(count)
	for i := range count {
		name, changes := fmt.Sprintf("/etc/app/%d.conf", i), value.NewMap(0)
		if i%10 == 0 {
			changes.Set("diff", value.String("--- \n+++ \n@@ -1 +1 @@\n-port = 80\n+port = 8080\n"))
		}
		run.Set("file_|-"+name+"_|-"+name+"_|-managed", value.MapOf("name", name, "result", true, "changes", changes,
			"comment", "File "+name+" is in the correct state", "start_time", "10:00:00.000000", "duration", 0.25, "__run_num__", i))
	}
	return run
}

// Recorded reads a file with one JSON object on each line.
func Recorded(t testing.TB, path string) []*value.Map {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil || len(content) == 0 {
		t.Fatalf("%s holds no records: %v", path, err)
	}
	var records []*value.Map
	for line := range strings.Lines(string(content)) {
		record, err := json.Load(source.Text{File: path, Content: line})
		if err != nil {
			t.Fatal(err)
		}
		records = append(records, record.(*value.Map))
	}
	return records
}
