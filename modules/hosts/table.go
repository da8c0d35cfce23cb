package hosts

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"brine/internal/textedit"
	"brine/internal/value"
)

// Table is a hosts file. An edit leaves the other lines as they are.
type Table struct{ document *textedit.Document }

// Editing returns the edit that change makes to a Table.
func Editing(change func(Table) error) textedit.Edit {
	return func(content string) (string, error) {
		t := Table{textedit.Parse(content)}
		err := change(t)
		return t.document.String(), err
	}
}

// record is a line in parts. One that is blank or a comment has no address.
type record struct {
	address string
	names   []string
	lead    string // all before the names
	tail    string // all after them
}

func recordOf(line textedit.Line) record {
	data, _, _ := strings.Cut(line.Text, "#")
	data = strings.TrimRight(data, " \t")
	fields := strings.Fields(data)
	if len(fields) == 0 {
		return record{tail: line.Text}
	}
	r := record{address: fields[0], names: fields[1:], lead: data + gap, tail: line.Text[len(data):]}
	if len(r.names) > 0 {
		_, rest, _ := strings.Cut(data, r.address)
		r.lead = data[:len(data)-len(strings.TrimLeft(rest, " \t"))]
	}
	return r
}

const gap = "\t\t"

func (r record) String() string { return r.lead + strings.Join(r.names, " ") + r.tail }

func (r record) comment() string {
	_, comment, _ := strings.Cut(r.tail, "#")
	return strings.TrimSpace(comment)
}

// recordsOf returns the records of one address.
func (t Table) recordsOf(address string) (records []record) {
	for _, line := range t.document.Lines {
		if r := recordOf(line); r.address == address {
			records = append(records, r)
		}
	}
	return records
}

// Names returns the names of an address.
func (t Table) Names(address string) []string {
	names := []string{}
	for _, r := range t.recordsOf(address) {
		names = append(names, r.names...)
	}
	return names
}

// Addresses returns the addresses of a name.
func (t Table) Addresses(name string) (addresses []string) {
	for _, line := range t.document.Lines {
		if r := recordOf(line); slices.Contains(r.names, name) && !slices.Contains(addresses, r.address) {
			addresses = append(addresses, r.address)
		}
	}
	return addresses
}

// All returns the aliases and the comment of each address, and each line that is a comment.
func (t Table) All() *value.Map {
	all, comments := value.NewMap(0), 0
	for _, line := range t.document.Lines {
		r := recordOf(line)
		if r.address != "" {
			if !all.Has(r.address) {
				all.Set(r.address, value.MapOf("aliases", value.NewList()))
			}
			host := all.At(r.address).(*value.Map)
			host.At("aliases").(*value.List).Append(value.Listed(value.Of(r.names))...)
			if r.comment() != "" {
				host.Set("comment", value.String(r.comment()))
			}
		} else if text := strings.TrimSpace(r.tail); text != "" {
			all.Set(fmt.Sprintf("comment-%d", comments), value.NewList(value.String(text)))
			comments++
		}
	}
	return all
}

// rewrite lets change alter each record of an address, and say whether it did. One left without names goes.
func (t Table) rewrite(address string, change func(r *record, first bool) bool) (found bool) {
	kept := t.document.Lines[:0]
	for _, line := range t.document.Lines {
		if r := recordOf(line); r.address == address && address != "" {
			changed := change(&r, !found)
			if found = true; changed && len(r.names) == 0 {
				continue
			} else if changed {
				line.Text = r.String()
			}
		}
		kept = append(kept, line)
	}
	t.document.Lines = kept
	return found
}

func validate(address string, names ...string) error {
	if _, err := netip.ParseAddr(address); err != nil {
		return fmt.Errorf("Invalid IP Address for %s (%s)", strings.Join(names, " "), address)
	}
	for _, name := range names {
		if name == "" || strings.ContainsAny(name, "# \t\r\n") {
			return fmt.Errorf("%q is not a host name; give each name by itself", name)
		}
	}
	return nil
}

// Add gives an address one more name, and says whether it lacked it.
func (t Table) Add(address, name string) (bool, error) {
	if slices.Contains(t.Names(address), name) {
		return false, nil
	}
	if err := validate(address, name); err != nil {
		return false, err
	}
	if !t.rewrite(address, func(r *record, first bool) bool { r.names = append(r.names, name); return first }) {
		t.document.Append(address + gap + name)
	}
	return true, nil
}

// Remove takes a name from an address, and says whether it had it.
func (t Table) Remove(address, name string) (had bool) {
	t.rewrite(address, func(r *record, _ bool) bool {
		has := slices.Contains(r.names, name)
		r.names, had = slices.DeleteFunc(r.names, func(other string) bool { return other == name }), had || has
		return has
	})
	return had
}

// Set makes these the only names of an address. Without any, the address goes.
func (t Table) Set(address string, names []string) error {
	if err := validate(address, names...); err != nil {
		return err
	}
	found := t.rewrite(address, func(r *record, first bool) bool {
		if r.names = nil; first {
			r.names = names
		}
		return true
	})
	if !found && len(names) > 0 {
		t.document.Append(address + gap + strings.Join(names, " "))
	}
	return nil
}

// SetComment gives the lines of an address a comment, and says whether they had another.
func (t Table) SetComment(address, comment string) (changed bool, err error) {
	if comment = strings.TrimSpace(comment); strings.ContainsAny(comment, "\r\n") {
		return false, fmt.Errorf("the comment for %s must be one line", address)
	}
	t.rewrite(address, func(r *record, first bool) bool {
		if r.comment() == comment || !first && r.comment() == "" || len(r.names) == 0 {
			return false
		}
		r.tail, changed = gap+"# "+comment, true
		return true
	})
	return changed, nil
}
