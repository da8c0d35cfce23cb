package function_test

import (
	"fmt"
	"strings"
	"testing"

	"brine/internal/function"
	"brine/internal/value"
)

type copyArgs struct {
	Source  string   `arg:"src,required"`
	Count   int      `arg:"count" default:"3"`
	Recurse bool     `arg:"recurse" alias:"deep" default:"True"`
	Skip    []string `arg:"skip"`
}

var copying = function.Declare(function.Info{Name: "file.copy", Aliases: []string{"file.cp"}, Lacks: []string{"selinux"}},
	func(_ struct{}, args copyArgs) (string, error) {
		if args.Source == "crash" {
			panic("oops")
		}
		return fmt.Sprint(args), nil
	})

func TestBinding(t *testing.T) {
	for want, args := range map[string]function.Args{
		"{a 3 true []}":                      function.Positional("a"),
		"{7 2 false [x]}":                    function.Positional(7, "2", "no", "x"),
		"{a 3 false []}":                     function.Keywords("src", "a", "deep", false, "count", nil),
		"needs the argument src":             {},
		"takes at most 4 arguments":          function.Positional("a", 1, true, "x", "y"),
		"argument count: expected integer":   function.Positional("a", "many"),
		"did you mean recurse?":              function.Keywords("src", "a", "recrse", true),
		"not support Salt's argument":        function.Keywords("src", "a", "selinux", true),
		"got the argument src twice":         {Positional: []value.Value{value.Int(1)}, Keywords: value.MapOf("src", "a")},
		"crashed, which is a fault in Brine": function.Positional("crash"),
	} {
		if got, err := copying.Call(struct{}{}, args); !strings.Contains(fmt.Sprint(got, err), want) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestAnUnknownKeywordMayBeAWarning(t *testing.T) {
	var warning error
	args := function.Keywords("src", "a", "colour", "red")
	args.Warn = func(err error) { warning = err }
	if _, err := copying.Call(struct{}{}, args); err != nil || warning == nil {
		t.Errorf("got the error %v and the warning %v", err, warning)
	}
}

func TestRegistry(t *testing.T) {
	registry := function.NewRegistry("function", []*function.Func[struct{}, string]{copying})
	if f, err := registry.Lookup("file.cp"); f != copying || err != nil {
		t.Errorf("the alias gave %v", err)
	}
	if _, err := registry.Lookup("file.cpoy"); err == nil || !strings.HasSuffix(err.Error(), "'file.cpoy' is not available. Did you mean file.copy?") {
		t.Errorf("a slip gave %v", err)
	}
}

func TestOnlyTheModuleThatIsAskedForIsDeclared(t *testing.T) {
	type declared = *function.Func[struct{}, string]
	var loaded []string
	declarer := func(name string) func() []declared {
		return func() []declared {
			loaded = append(loaded, name)
			return []declared{function.Declare(function.Info{Name: name}, func(_, _ struct{}) (string, error) { return name, nil })}
		}
	}
	registry := function.OnDemand("function", function.Modules[declared]{"a": {declarer("a.x"), declarer("a.y")}, "b": {declarer("b.x")}})
	if !registry.HasModule("b") || !registry.Has("a.y") || registry.Has("a.z") || registry.Has("c.x") || fmt.Sprint(loaded) != "[a.x a.y]" {
		t.Errorf("declared %v", loaded)
	}
	if names := fmt.Sprint(registry.Names()); names != "[a.x a.y b.x]" || len(loaded) != 3 {
		t.Errorf("has %s, and declared %v", names, loaded)
	}
}

func TestAFieldIsBoundWhateverItsGoName(t *testing.T) {
	type Owner struct {
		Owner string `arg:"user"`
		Mode  string `arg:"file_mode"`
	}
	type folder struct {
		Mode string `arg:"dir_mode"`
		Deep bool   `arg:"recurse"`
	}
	type treeArgs struct {
		Owner
		Recurse bool `arg:"recurse" default:"True"`
		folder
	}
	tree := function.Declare(function.Info{Name: "file.tree"},
		func(_ struct{}, args treeArgs) (string, error) { return fmt.Sprint(args), nil })
	got, err := tree.Call(struct{}{}, function.Keywords("user", "ann", "file_mode", "644", "dir_mode", "755", "recurse", false))
	if want := "{{ann 644} false {755 false}}"; got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestAnExternalFunctionKeepsItsParameters(t *testing.T) {
	count := function.DeclareExternal(function.Info{Name: "own.count"}, []function.Param{{Name: "host"}},
		func(_ struct{}, args function.Args) (int, error) { return len(args.Positional), nil })
	if got, err := count.Call(struct{}{}, function.Positional("web1")); got != 1 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
}
