package file_test

import (
	"fmt"
	"testing"

	"brine/internal/function"
	"brine/modules/moduletest"
	"brine/states"
	"brine/states/file"
)

// BenchmarkUnchanged measures a state that finds nothing to do, with the binding of its arguments.
func BenchmarkUnchanged(b *testing.B) {
	tree := map[string]string{"one": "text\n"}
	for i := range 10_000 {
		tree[fmt.Sprintf("many/%d/%d", i/100, i)] = fmt.Sprintln(i)
	}
	c := &states.Context{Host: moduletest.NewHost(b, moduletest.Setup{Tree: tree})}
	registry, dir := function.NewRegistry("state", file.States()), b.TempDir()
	for name, args := range map[string]function.Args{
		"managed":   function.Keywords("name", dir+"/one", "source", "salt://one", "mode", 644),
		"directory": function.Keywords("name", dir, "mode", 750),
		"recurse":   function.Keywords("name", dir+"/many", "source", "salt://many"),
	} {
		b.Run(name, func(b *testing.B) {
			state, _ := registry.Lookup("file." + name)
			change, err := state.Call(c, args)
			if err == nil && change.Apply != nil {
				_, err = change.Apply()
			}
			for err == nil && b.Loop() {
				change, err = state.Call(c, args)
			}
			if err != nil || change.Apply != nil {
				b.Fatal(change, err)
			}
		})
	}
}
