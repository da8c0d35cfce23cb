// Package group reads, makes, changes and removes groups, through the host's
// groupadd, groupmod, groupdel and gpasswd. It may import modules and the packages below it.
package group

import (
	"strings"

	"brine/internal/account"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// Named is the parameter that every function on one group has.
type Named struct {
	Name string `arg:"name,required" doc:"The group's name."`
}

type getentArgs struct {
	Refresh bool `arg:"refresh" doc:"Makes no difference: the answer is always fresh."`
}

var lacks = []string{"root"}

// Functions returns the group functions.
func Functions() []*modules.Func {
	return append(changeFunctions(),
		modules.Declare(function.Info{Name: "group.info", Doc: "Describe a group, or return an empty map if there is none.", Example: "adm", Effect: function.Reads, Lacks: lacks},
			func(_ *modules.Host, a Named) (*value.Map, error) { return Info(a.Name) }),
		modules.Declare(function.Info{Name: "group.getent", Doc: "Describe every group.", Effect: function.Reads, Lacks: lacks}, getent),
	)
}

// Info describes a group. The map is empty if there is none.
func Info(name string) (*value.Map, error) {
	g, err := account.GroupByName(name)
	if account.IsNotFound(err) {
		return value.NewMap(0), nil
	}
	return describe(g), err
}

func describe(g account.Group) *value.Map {
	return value.MapOf("name", g.Name, "passwd", g.Password, "gid", g.GID, "members", g.Members)
}

func getent(*modules.Host, getentArgs) (infos []*value.Map, err error) {
	groups, err := account.Groups()
	for _, g := range groups {
		infos = append(infos, describe(g))
	}
	return infos, err
}

// Names are users or groups. They are nil only if the argument was not given.
type Names []string

func (*Names) Takes() string { return "list of names, or names with commas" }

func (n *Names) Bind(v value.Value) error {
	var items []string
	err := function.Convert(&items, v)
	*n = append(Names{}, strings.FieldsFunc(strings.Join(items, ","), func(r rune) bool { return r == ',' })...)
	for i, name := range *n {
		(*n)[i] = strings.TrimSpace(name)
	}
	return err
}
