package statetest

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"brine/internal/catalog"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/moduletest"
	"brine/states"
)

// Result is what one state reported.
type Result struct {
	Tag      string // its key in the results
	ID       string
	Failed   bool
	Pending  bool // the result is null: a dry run found something to do
	Comment  string
	Changes  *value.Map
	Warnings []string
}

// Changed says whether the state reported changes.
func (r Result) Changed() bool { return r.Changes.Len() > 0 }

// Unknown says whether a dry run gave "known after apply".
func (r Result) Unknown() bool {
	return r.Pending && strings.HasPrefix(r.Comment, states.KnownAfterApply)
}

func (r Result) String() string {
	return fmt.Sprintf("%s failed=%t pending=%t comment=%q changes=%s", r.Tag, r.Failed, r.Pending, r.Comment, value.Repr(r.Changes))
}

// Results are the results of a run, in the order in which the states ran.
type Results []Result

// Of returns the result of the first state with this ID, which must be there.
func (rs Results) Of(t testing.TB, id string) Result {
	t.Helper()
	at := slices.IndexFunc(rs, func(r Result) bool { return r.ID == id })
	if at < 0 {
		t.Fatalf("no state has the ID %q in:\n%s", id, rs)
	}
	return rs[at]
}

func (rs Results) withTag(tag string) Result {
	if at := slices.IndexFunc(rs, func(r Result) bool { return r.Tag == tag }); at >= 0 {
		return rs[at]
	}
	return Result{}
}

func (rs Results) String() string {
	var lines strings.Builder
	for _, r := range rs {
		fmt.Fprintln(&lines, r)
	}
	return lines.String()
}

// Apply applies a case once, as a job of its own. States may fail, but the SLS must compile.
func Apply(t testing.TB, c Case) Results {
	t.Helper()
	return run(t, c, false)
}

// DryRun is Apply with test=True. It fails the test if anything in c.Folders changes.
func DryRun(t testing.TB, c Case) Results {
	t.Helper()
	before := snapshot(t, c.Folders)
	results := run(t, c, true)
	if path, differs := before.difference(snapshot(t, c.Folders)); differs {
		t.Fatalf("the dry run changed %s", path)
	}
	return results
}

func run(t testing.TB, c Case, dry bool) Results {
	t.Helper()
	tree := map[string]string{"site.sls": c.SLS}
	maps.Copy(tree, c.Tree)
	h := moduletest.NewHost(t, moduletest.Setup{Tree: tree, Pillar: c.Pillar, Grains: c.Grains, Settings: c.Settings})
	h.Functions, h.States = catalog.Functions(), catalog.States()
	returned, err := h.Call("state.apply", function.Keywords("mods", "site", "test", dry))
	if err != nil && !errors.Is(err, modules.Exit(1)) {
		t.Fatal(err)
	}
	byTag, compiled := returned.(*value.Map)
	if !compiled {
		t.Fatalf("the SLS did not compile:\n%s", strings.Join(value.Strs(value.Listed(returned)), "\n"))
	}
	var results Results
	for tag, v := range byTag.All() {
		fields := v.(*value.Map)
		results = append(results, Result{
			Tag: value.Str(tag), ID: value.Str(fields.At("__id__")), Comment: value.Str(fields.At("comment")),
			Failed: fields.At("result") == value.Bool(false), Pending: fields.At("result") == nil,
			Changes: fields.At("changes").(*value.Map), Warnings: value.Strs(value.Listed(fields.At("warnings"))),
		})
	}
	return results
}
