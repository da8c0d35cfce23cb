// Package hosts reads and edits the hosts file. It may import modules,
// modules/file and the packages below them.
package hosts

import (
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/textedit"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/file"
)

// Functions returns the execution functions of this package.
func Functions() []*modules.Func {
	return []*modules.Func{listHosts(), getIP(), getAlias(), hasPair(), addHost(), setHost(), rmHost(), setComment()}
}

// Path returns the path of the hosts file, which is the option hosts.file.
func Path(h *modules.Host) (string, error) {
	path, err := h.Call("config.option", function.Positional("hosts.file"))
	return value.Str(path), err
}

func read[R any](h *modules.Host, look func(Table) R) (result R, err error) {
	path, err := Path(h)
	if err != nil {
		return result, err
	}
	content, err := file.Editable(path, true)
	return look(Table{textedit.Parse(content)}), err
}

func edit(h *modules.Host, change func(Table) error) (bool, error) {
	path, err := Path(h)
	if err == nil {
		_, err = file.Editor{Path: path, Create: true}.Run(h, Editing(change))
	}
	return err == nil, err
}

type addressArgs struct {
	Address string `arg:"ip,required" doc:"The IP address."`
}

type nameArgs struct {
	Name string `arg:"host,required" doc:"The host name."`
}

type pairArgs struct {
	addressArgs
	Names []string `arg:"alias,required" doc:"The host name, or several."`
}

func (a pairArgs) names() []string { return strings.Fields(strings.Join(a.Names, " ")) }

func listHosts() *modules.Func {
	return modules.Declare(function.Info{
		Name: "hosts.list_hosts", Effect: function.Reads, Doc: "Return the aliases and the comment of each address in the hosts file.",
	}, func(h *modules.Host, _ modules.NoArgs) (*value.Map, error) { return read(h, Table.All) })
}

func getIP() *modules.Func {
	return modules.Declare(function.Info{
		Name: "hosts.get_ip", Effect: function.Reads, Doc: "Return the first address of a name in the hosts file, or ''.", Example: "localhost",
	}, func(h *modules.Host, a nameArgs) (string, error) {
		return read(h, func(t Table) string { return append(t.Addresses(a.Name), "")[0] })
	})
}

func getAlias() *modules.Func {
	return modules.Declare(function.Info{
		Name: "hosts.get_alias", Effect: function.Reads, Doc: "Return the names of an address in the hosts file.", Example: "127.0.0.1",
	}, func(h *modules.Host, a addressArgs) ([]string, error) {
		return read(h, func(t Table) []string { return t.Names(a.Address) })
	})
}

func hasPair() *modules.Func {
	return modules.Declare(function.Info{
		Name: "hosts.has_pair", Effect: function.Reads, Doc: "Say whether the hosts file gives an address a name.", Example: "127.0.0.1 localhost",
	}, func(h *modules.Host, a pairArgs) (bool, error) {
		return read(h, func(t Table) bool {
			names := t.Names(a.Address)
			return len(a.names()) > 0 && !slices.ContainsFunc(a.names(), func(name string) bool { return !slices.Contains(names, name) })
		})
	})
}

func addHost() *modules.Func {
	return modules.Declare(function.Info{
		Name: "hosts.add_host", Doc: "Give an address one more name in the hosts file.", Example: "192.0.2.5 web",
	}, func(h *modules.Host, a pairArgs) (bool, error) {
		return edit(h, func(t Table) error {
			for _, name := range a.names() {
				if _, err := t.Add(a.Address, name); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

func rmHost() *modules.Func {
	return modules.Declare(function.Info{
		Name: "hosts.rm_host", Doc: "Take a name from an address in the hosts file.", Example: "192.0.2.5 web",
	}, func(h *modules.Host, a pairArgs) (bool, error) {
		return edit(h, func(t Table) error {
			for _, name := range a.names() {
				t.Remove(a.Address, name)
			}
			return nil
		})
	})
}

type setHostArgs struct {
	pairArgs
	Comment string `arg:"comment" doc:"A comment for the line."`
}

func setHost() *modules.Func {
	return modules.Declare(function.Info{
		Name: "hosts.set_host", Doc: "Set all names of an address in the hosts file. With '', the address goes.", Example: "192.0.2.5 'web www'",
	}, func(h *modules.Host, a setHostArgs) (bool, error) {
		return edit(h, func(t Table) error {
			err := t.Set(a.Address, a.names())
			if err == nil && a.Comment != "" {
				_, err = t.SetComment(a.Address, a.Comment)
			}
			return err
		})
	})
}

type commentArgs struct {
	addressArgs
	Comment string `arg:"comment,required" doc:"The comment."`
}

func setComment() *modules.Func {
	return modules.Declare(function.Info{
		Name: "hosts.set_comment", Doc: "Set the comment of an address, and say whether the hosts file has that address.", Example: "192.0.2.5 'the web server'",
	}, func(h *modules.Host, a commentArgs) (found bool, err error) {
		_, err = edit(h, func(t Table) error {
			found = t.recordsOf(a.Address) != nil
			_, err := t.SetComment(a.Address, a.Comment)
			return err
		})
		return found, err
	})
}
