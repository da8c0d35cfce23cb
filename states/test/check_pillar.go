package test

import (
	"errors"
	"fmt"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/states"
)

type checkPillarArgs struct {
	nameArg
	Present    []string `arg:"present" doc:"Keys that must have a value, such as db:user."`
	Boolean    []string `arg:"boolean" doc:"Keys that must be True or False."`
	Integer    []string `arg:"integer" doc:"Keys that must be whole numbers."`
	String     []string `arg:"string" doc:"Keys that must be text."`
	Listing    []string `arg:"listing" doc:"Keys that must be lists."`
	Dictionary []string `arg:"dictionary" doc:"Keys that must be maps."`
	Verbose    bool     `arg:"verbose" doc:"Also list the keys that pass."`
}

func checkPillarState() *states.Func {
	return states.Declare(function.Info{
		Name: "test.check_pillar", Doc: "Fail unless the pillar has some keys, with values of the right types.",
		Example: "pillar-is-whole:\n  test.check_pillar:\n    - present: db:user\n    - integer: db:port\n    - failhard: True",
	}, checkPillar)
}

func checkPillar(c *states.Context, a checkPillarArgs) (*states.Change, error) {
	pillar, err := c.Pillar()
	if err != nil {
		return nil, err
	}
	var failed, passed strings.Builder
	for _, check := range []struct {
		keys            []string
		typeName, shown string
	}{
		{a.Present, "", "None"}, {a.Boolean, "bool", "<class 'bool'>"}, {a.Integer, "int", "<class 'int'>"},
		{a.String, "str", "(<class 'str'>,)"}, {a.Listing, "list", "<class 'list'>"}, {a.Dictionary, "dict", "<class 'dict'>"},
	} {
		for _, key := range check.keys {
			switch v, _ := value.Traverse(pillar, key, ":"); {
			case v == nil:
				fmt.Fprintf(&failed, "Pillar key \"%s\" is missing.\n", key)
			case check.typeName != "" && v.TypeName() != check.typeName:
				fmt.Fprintf(&failed, "Pillar key \"%s\" is not %s.\n", key, check.shown)
			default:
				fmt.Fprintf(&passed, "- %s (%s)\n", key, check.shown)
			}
		}
	}
	if failed.Len()+passed.Len() == 0 {
		return nil, errors.New("test.check_pillar needs keys to check: present, boolean, integer, string, listing or dictionary")
	}
	comment := failed.String()
	if a.Verbose && passed.Len() > 0 {
		comment += "Those keys passed the check:\n" + passed.String()
	}
	change, err := pretend(failed.Len() == 0, nil, comment, "")
	change.OnWatch = reaction(c, failed.Len() == 0, "")
	return change, err
}
