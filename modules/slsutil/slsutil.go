// Package slsutil has the functions that templates use to merge, serialize,
// render and find things. It may import modules and the packages below it.
package slsutil

import (
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// Functions returns the slsutil functions.
func Functions() []*modules.Func {
	return []*modules.Func{
		pure("slsutil.update", "Merge one map into another, in place.", "'{a: {x: 1}}' '{a: {y: 2}}'", update),
		pure("slsutil.merge", "Merge two maps into a new one.", "'{a: {x: 1}}' '{a: {y: 2}}'", mergeTwo),
		pure("slsutil.merge_all", "Merge a list of maps into a new one.", "'[{a: 1}, {b: 2}]'", mergeAll),
		pure("slsutil.serialize", "Write a value in a format such as YAML or JSON.", "json '{a: 1}'", serialize),
		pure("slsutil.deserialize", "Read a value from a format such as YAML or JSON.", `json '{"a": 1}'`, deserialize),
		pure("slsutil.renderer", "Render a file or a text through a chain of renderers.", "salt://app/map.sls", renderer),
		pure("slsutil.banner", "Return a framed comment that says that a file is managed.", "width=60 commentchar=//", banner),
		pure("slsutil.boolstr", "Choose one of two words by the truth of a value.", "True on off", boolText),
		pure("slsutil.file_exists", "Say whether the state tree has a file.", "app/init.sls", fileExists),
		pure("slsutil.dir_exists", "Say whether the state tree has a folder.", "app/files", folderExists),
		pure("slsutil.path_exists", "Say whether the state tree has a file or folder.", "app/files", pathExists),
		pure("slsutil.findup", "Find a file in a folder of the state tree, or in the nearest one above it.", "app/config map.jinja", findUp),
	}
}

func pure[A, R any](name, doc, example string, run func(*modules.Host, A) (R, error)) *modules.Func {
	return modules.Declare(function.Info{Name: name, Doc: doc, Example: example, Effect: function.Pure}, run)
}

type boolArgs struct {
	Value value.Value `arg:"value,required" doc:"Anything."`
	True  value.Value `arg:"true" default:"true" doc:"The result if it is true."`
	False value.Value `arg:"false" default:"false" doc:"The result if it is false."`
}

func boolText(_ *modules.Host, a boolArgs) (value.Value, error) {
	if value.Truth(a.Value) {
		return a.True, nil
	}
	return a.False, nil
}
