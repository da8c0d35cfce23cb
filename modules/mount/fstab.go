package mount

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/textedit"
	"brine/internal/value"
)

// Options is a parameter that takes mount options.
type Options []string

// Takes implements function.Binder.
func (*Options) Takes() string { return "list of options, or options with commas" }

// Bind implements function.Binder.
func (o *Options) Bind(v value.Value) error {
	var items []string
	err := function.Convert(&items, v)
	*o = splitOptions(strings.Join(items, ","))
	return err
}

func splitOptions(text string) (options Options) {
	for option := range strings.SplitSeq(text, ",") {
		if option = strings.TrimSpace(option); option != "" {
			options = append(options, Unescape(option))
		}
	}
	return options
}

func (o Options) String() string {
	if len(o) == 0 {
		return "defaults"
	}
	return strings.Join(o, ",")
}

// Entry says what to mount where. It is a line of fstab, without the escapes.
type Entry struct {
	Device, Name, Type string
	Options            Options
	Dump, Pass         int
}

// Unescape reads a field of fstab or of /proc/swaps. Users write devices in that way too.
func Unescape(field string) string {
	return strings.NewReplacer(`\040`, " ", `\ `, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`).Replace(field)
}

func escape(text string) string {
	return strings.NewReplacer(" ", `\040`, "\t", `\011`, "\n", `\012`).Replace(text)
}

func parseEntry(line string) (e Entry, ok bool) {
	fields := strings.Fields(line)
	if len(fields) < 3 || fields[0][0] == '#' {
		return e, false
	}
	fields = append(fields, "", "", "")
	e = Entry{Device: Unescape(fields[0]), Name: Unescape(fields[1]), Type: fields[2], Options: splitOptions(fields[3])}
	_, _ = fmt.Sscan(fields[4]+" "+fields[5], &e.Dump, &e.Pass) // they may be left out
	return e, true
}

func (e Entry) line() string {
	return fmt.Sprintf("%s\t\t%s\t%s\t%s\t%d %d", escape(e.Device), escape(e.Name), escape(e.Type), escape(e.Options.String()), e.Dump, e.Pass)
}

// Entries returns those of an fstab's content.
func Entries(content string) (entries []Entry) {
	for _, line := range textedit.SplitLines(content) {
		if e, ok := parseEntry(line); ok {
			entries = append(entries, e)
		}
	}
	return entries
}

var fieldNames = []string{"device", "name", "fstype", "opts", "dump", "pass_num"}

// agrees says whether two entries mean the same in the named fields.
func (e Entry) agrees(other Entry, names []string) bool {
	fields := func(e Entry) []string {
		options := Options(slices.Sorted(slices.Values(e.Options)))
		return []string{e.Device, filepath.Clean(e.Name), e.Type, options.String(), fmt.Sprint(e.Dump), fmt.Sprint(e.Pass)}
	}
	mine, theirs := fields(e), fields(other)
	return !slices.ContainsFunc(names, func(name string) bool {
		at := slices.Index(fieldNames, name)
		return mine[at] != theirs[at]
	})
}

// Matching is the parameter match_on. A function's parameters embed it.
type Matching struct {
	On []string `arg:"match_on" default:"auto" doc:"The fields by which a line is the same entry: device, name, fstype, opts, dump or pass_num. auto is the device, or the name for a virtual or network file system."`
}

// sharedDevices are the types of which one device may be mounted in several places.
var sharedDevices = []string{"none", "tmpfs", "sysfs", "proc", "fusectl", "debugfs", "securityfs", "devtmpfs", "cgroup", "nfs", "nfs4", "glusterfs", "btrfs"}

func (m Matching) fields(e Entry) ([]string, error) {
	if len(m.On) == 0 || slices.Equal(m.On, []string{"auto"}) {
		if slices.Contains(sharedDevices, e.Type) {
			return []string{"name"}, nil
		}
		return []string{"device"}, nil
	}
	for _, name := range m.On {
		if !slices.Contains(fieldNames, name) {
			return nil, fmt.Errorf("Unrecognized key in match_on: '%s'; use %s", name, strings.Join(fieldNames, ", "))
		}
	}
	return m.On, nil
}

// Status is what an Insertion found.
type Status string

// The statuses, in Salt's words.
const (
	New     Status = "new"
	Changed Status = "change"
	Present Status = "present"
)

// Insertion puts an entry into an fstab.
type Insertion struct {
	Entry
	Matching
	Keep bool // leave a line that matches as it is

	Status Status // set by Edit
}

// Edit is a textedit.Edit.
func (in *Insertion) Edit(content string) (string, error) {
	if in.Device == "" || in.Name == "" || in.Type == "" {
		return "", fmt.Errorf("an fstab entry needs a device, a mount point and a type, but has '%s', '%s' and '%s'", in.Device, in.Name, in.Type)
	}
	identity, err := in.fields(in.Entry)
	if err != nil {
		return "", err
	}
	d := textedit.Parse(content)
	in.Status = New
	for i, line := range d.Lines {
		switch old, ok := parseEntry(line.Text); {
		case !ok || !in.agrees(old, identity):
		case !in.Keep && !in.agrees(old, fieldNames):
			in.Status, d.Lines[i].Text = Changed, in.line()
		case in.Status == New:
			in.Status = Present
		}
	}
	if in.Status == New {
		d.Append(in.line())
	}
	return d.String(), nil
}

// Removal returns the edit that takes a mount point out of an fstab: with any device, if that is "".
func Removal(name, device string) textedit.Edit {
	identity := []string{"name", "device"}
	if device == "" {
		identity = identity[:1]
	}
	return func(content string) (string, error) {
		d := textedit.Parse(content)
		d.Lines = slices.DeleteFunc(d.Lines, func(line textedit.Line) bool {
			old, ok := parseEntry(line.Text)
			return ok && old.agrees(Entry{Name: Unescape(name), Device: Unescape(device)}, identity)
		})
		return d.String(), nil
	}
}
