package engine_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"brine/internal/function"
	"brine/internal/highstate/compile"
	"brine/internal/highstate/engine"
	"brine/internal/highstate/graph"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/moduletest"
	"brine/states"
	"brine/states/test"
)

type nameArg struct {
	Name string `arg:"name"`
}

func declare(name string, observe func(*states.Context) (*states.Change, error)) *states.Func {
	return states.Declare(function.Info{Name: name}, func(c *states.Context, _ nameArg) (*states.Change, error) { return observe(c) })
}

// state returns the body of an ID. Its arguments are names that alternate with their values.
func state(function string, args ...any) *value.Map {
	items := value.NewList()
	for key, v := range value.MapOf(args...).All() {
		items.Append(value.MapOf(key, v))
	}
	return value.MapOf(function, items)
}

func run(h *modules.Host, options engine.Options, files ...*value.Map) []*engine.Result {
	high := compile.NewHigh()
	for i, file := range files {
		high.Add(file, "file"+strconv.Itoa(i), "base")
	}
	return engine.Run(h, graph.Resolve(high.Compile(nil), nil), options)
}

func TestAnyGraphKeepsItsPromises(t *testing.T) {
	h := moduletest.NewHost(t, moduletest.Setup{})
	kinds := []string{"require", "require_in", "require_any", "watch", "watch_in", "watch_any", "prereq", "prereq_in", "onchanges", "onfail", "onfail_all"}
	rapid.Check(t, func(t *rapid.T) {
		var applied []string
		step := declare("probe.step", func(c *states.Context) (*states.Change, error) {
			return &states.Change{Apply: func() (states.Outcome, error) {
				applied = append(applied, c.ID)
				return states.Outcome{Changes: value.MapOf("made", true)}, nil
			}}, nil
		})
		size := rapid.IntRange(1, 7).Draw(t, "size")
		file := value.NewMap(size)
		for i := range size {
			var args []any
			for _, kind := range rapid.SliceOfN(rapid.SampledFrom(kinds), 0, 2).Draw(t, "kinds") {
				args = append(args, kind, []string{strconv.Itoa(rapid.IntRange(0, size-1).Draw(t, "target"))})
			}
			file.Set(strconv.Itoa(i), state(rapid.SampledFrom([]string{"probe.step", "probe.step", "test.nop", "test.fail_without_changes"}).Draw(t, "function"), args...))
		}
		options := engine.Options{States: function.NewRegistry("state", test.States(), []*states.Func{step}), DryRun: true}
		if run(h, options, file); applied != nil {
			t.Fatalf("the dry run applied %v", applied)
		}
		options.DryRun = false
		checkRun(t, run(h, options, file), size, applied)
	})
}

// checkRun checks that each state has one result, and took its step once, after all that it requires had succeeded.
func checkRun(t *rapid.T, results []*engine.Result, size int, applied []string) {
	byID := map[string]*engine.Result{}
	for _, result := range results {
		byID[result.Chunk.ID] = result
	}
	if len(results) != size || len(byID) != size {
		t.Fatalf("%d states gave %d results", size, len(results))
	}
	seen := map[string]bool{}
	for _, id := range applied {
		if seen[id] {
			t.Fatalf("%s was applied twice", id)
		}
		seen[id] = true
		for _, r := range byID[id].Chunk.Requisites {
			strict := r.Kind == compile.Require || r.Kind == compile.Watch || r.Kind == compile.Prerequired
			if needed := byID[r.Pattern]; strict && (needed.Status != engine.Succeeded || needed.Number > byID[id].Number) {
				t.Fatalf("%s was applied in spite of its %s on %s", id, r.Kind, r.Pattern)
			}
		}
	}
}

func TestDryRunLooksAhead(t *testing.T) {
	pending := func(change states.Change) func(*states.Context) (*states.Change, error) {
		change.Apply = func() (states.Outcome, error) { panic("a dry run took a step") }
		return func(*states.Context) (*states.Change, error) { return &change, nil }
	}
	registry := function.NewRegistry("state", test.States(), []*states.Func{
		declare("probe.make", pending(states.Change{Effects: []states.Effect{{Action: states.Create, Kind: states.Path, Name: "/not/there"}}})),
		declare("probe.opaque", pending(states.Change{Opaque: true})),
		declare("probe.need", func(*states.Context) (*states.Change, error) { return nil, states.Missing("no such user") }),
	})
	file := value.MapOf("a", state("probe.make", "order", 1), "b", state("test.succeed_with_changes", "creates", "/not/there"),
		"c", state("probe.need", "order", 3), "d", state("probe.opaque", "order", 4), "e", state("probe.need", "order", 5))
	h := moduletest.NewHost(t, moduletest.Setup{})
	want := map[string]engine.Status{"a": engine.Pending, "b": engine.Succeeded, "c": engine.Failed, "d": engine.Pending, "e": engine.Unknown}
	for _, result := range run(h, engine.Options{States: registry, DryRun: true}, file) {
		if result.Status != want[result.Chunk.ID] {
			t.Errorf("%s: status %d: %s", result.Chunk.ID, result.Status, result.Comment)
		}
	}
	if crashed := run(h, engine.Options{States: registry}, file); len(crashed) != len(want) || crashed[0].Status != engine.Failed {
		t.Errorf("a panic did not fail its state alone: %+v", crashed[0])
	}
}

func TestStatesSeeTheirNeighbours(t *testing.T) {
	probe := declare("probe.look", func(c *states.Context) (*states.Change, error) {
		comment := ""
		for _, neighbours := range [][]states.Declaration{c.Required(), c.Dependents()} {
			for _, neighbour := range neighbours {
				comment += neighbour.ID
			}
			comment += ";"
		}
		return states.Unchanged("%s%s", comment, c.Saltenv), nil
	})
	file := value.MapOf("a", state("test.nop"), "b", state("test.nop", "require", []string{"a"}),
		"c", state("probe.look", "require", []string{"b"}, "watch_in", []string{"d"}, "saltenv", "dev"), "d", state("test.nop"))
	results := run(moduletest.NewHost(t, moduletest.Setup{}), engine.Options{States: function.NewRegistry("state", test.States(), []*states.Func{probe})}, file)
	if got := results[2].Comment; got != "ba;d;dev" {
		t.Errorf("got %q", got)
	}
}

// BenchmarkRun compiles, resolves and runs states that change nothing. Ten times the states should take ten times as long.
func BenchmarkRun(b *testing.B) {
	h := moduletest.NewHost(b, moduletest.Setup{})
	options := engine.Options{States: function.NewRegistry("state", test.States())}
	wholeFile := func(int, int) *value.Map { return value.MapOf("sls", "file0") }
	for _, shape := range []struct {
		name, kind string
		target     func(i, half int) *value.Map
	}{
		{"pairs", "require", func(i, _ int) *value.Map { return value.MapOf("test", fmt.Sprintf("a-%d-x", i)) }},
		{"chain", "require", func(i, half int) *value.Map {
			return value.MapOf("test", fmt.Sprintf("%c-%d-x", "ba"[(i+1)/half], (i+1)%half))
		}},
		{"sls", "require", wholeFile},
		{"sls by require_in", "require_in", wholeFile},
		{"sls by prereq", "prereq", wholeFile},
		{"sls by prereq_in", "prereq_in", wholeFile},
		{"one glob", "require", func(int, int) *value.Map { return value.MapOf("test", "a-*") }},
		{"many globs", "require", func(i, _ int) *value.Map { return value.MapOf("test", fmt.Sprintf("a-%d-*", i)) }},
		{"many open globs", "require", func(i, _ int) *value.Map { return value.MapOf("test", fmt.Sprintf("*a-%d-*", i)) }},
	} {
		for _, size := range []int{500, 1000, 10000} {
			needed, needing := value.NewMap(0), value.NewMap(0)
			for i := range size / 2 {
				needed.Set(fmt.Sprintf("a-%d-x", i), state("test.nop", "order", 2*size+i))
				needing.Set(fmt.Sprintf("b-%d-x", i), state("test.nop", "order", i+1, shape.kind, value.NewList(shape.target(i, size/2))))
			}
			b.Run(fmt.Sprintf("%s/%d", shape.name, size), func(b *testing.B) {
				for b.Loop() {
					for _, result := range run(h, options, needed, needing) {
						if result.Value().At("result") != value.Bool(true) {
							b.Fatal(result.Comment)
						}
					}
				}
			})
		}
	}
}

// A requisite on an SLS is shared by its states, which must make no difference.
func TestAnSLSTargetEqualsItsStatesByID(t *testing.T) {
	h := moduletest.NewHost(t, moduletest.Setup{})
	options := engine.Options{States: function.NewRegistry("state", test.States())}
	kinds := []string{"require_in", "watch_in", "onchanges_in", "onfail_in", "prereq_in"}
	functions := rapid.SampledFrom([]string{"test.nop", "test.succeed_with_changes", "test.fail_without_changes"})
	rapid.Check(t, func(t *rapid.T) {
		inner, short, long, all := value.NewMap(0), value.NewMap(0), value.NewMap(0), value.NewList()
		for i := range rapid.IntRange(1, 3).Draw(t, "inner") {
			inner.Set(fmt.Sprint("a", i), state(functions.Draw(t, "function"), "order", rapid.IntRange(1, 9).Draw(t, "order")))
			all.Append(value.MapOf("test", fmt.Sprint("a", i)))
		}
		for i := range rapid.IntRange(1, 5).Draw(t, "outer") {
			id, name, kind, order := fmt.Sprint("b", i), functions.Draw(t, "function"), rapid.SampledFrom(kinds).Draw(t, "kind"), rapid.IntRange(1, 9).Draw(t, "order")
			written, meant := value.NewList(value.MapOf("sls", "file0")), all
			if rapid.Bool().Draw(t, "by ID") {
				written = value.NewList(rapid.SampledFrom(all.Items).Draw(t, "target"))
				meant = written
			}
			short.Set(id, state(name, "order", order, kind, written))
			long.Set(id, state(name, "order", order, kind, meant))
		}
		describe := func(outer *value.Map) (lines []string) {
			for _, result := range run(h, options, inner, outer) {
				low := result.Chunk.Value()
				for _, kind := range kinds {
					low.Delete(kind)
				}
				lines = append(lines, fmt.Sprintln(value.Repr(low), result.Status, result.Changed(), result.PassedOver))
			}
			return lines
		}
		if got, want := describe(short), describe(long); !slices.Equal(got, want) {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	})
}
