package adopt

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"brine/internal/source"
	"brine/internal/value"
	"brine/internal/yaml"
	"brine/modules/sysctl"
)

// Draft is an import as files of the tree.
type Draft struct {
	Files []File // the SLS comes last, so that no job sees it without its sources
	// Secrets say what the operator has to put into pillar.
	Secrets []string

	from *Import
	sls  strings.Builder
	ids  map[string]int
}

// File is a new file, by its path below a root of the tree.
type File struct {
	Path    string
	Content []byte
}

func (i *Import) stem() string { return strings.ReplaceAll(i.SLS, ".", "/") }

// Draft writes states for a description that Read has passed.
func (i *Import) Draft(description Description) *Draft {
	d := &Draft{from: i, ids: map[string]int{}}
	fmt.Fprintf(&d.sls, "# Imported from %s.\n", scalar(value.String(i.Minion)))
	for _, item := range description.Items {
		d.state(item)
	}
	d.Files = append(d.Files, File{i.stem() + ".sls", []byte(d.sls.String())})
	return d
}

func (d *Draft) state(item Item) {
	id := d.idOf(item)
	fmt.Fprintf(&d.sls, "\n%s:\n  %s:\n", scalar(value.String(id)), item.Function)
	if item.Function == "cron.file" {
		d.arg("name", d.source("/crontabs/"+escape(value.Str(item.Args.At("user"))), item.Content))
	} else if id != item.Name {
		d.arg("name", item.Name)
	}
	if item.Function == "file.managed" && item.Withheld == "" {
		d.arg("source", d.source(item.Name, item.Content))
	}
	for key, v := range item.Args.All() {
		d.arg(value.Str(key), v)
	}
	switch {
	case item.Withheld != "":
		d.secret(item)
	case item.Function == "sysctl.present" && !item.Args.Has("config"):
		d.leaveUnrecorded(item)
	}
	if d.from.kind.name == "file" && d.ids[path.Dir(item.Name)] == 0 {
		d.arg("makedirs", true)
	}
}

// idOf gives IDs that the imports of other kinds do not use.
func (d *Draft) idOf(item Item) string {
	const longest = 200 // YAML limits a key's length
	id := d.from.kind.name + "-" + item.Name
	switch kind := d.from.kind.name; {
	case kind == "file":
		id = item.Name
	case kind == "user" && item.Function == "group.present":
		id += "-group"
	case item.Function == "cron.present":
		id = "cron-" + value.Str(item.Args.At("user")) + "-job"
	case item.Function == "cron.env_present":
		id = "cron-" + value.Str(item.Args.At("user")) + "-" + item.Name
	}
	if len(id) > longest {
		id = strings.ToValidUTF8(id[:longest], "")
	}
	if d.ids[id]++; d.ids[id] > 1 {
		id += "-" + strconv.Itoa(d.ids[id])
	}
	return id
}

func (d *Draft) arg(key string, x any) {
	items, isList := value.Items(value.Of(x))
	if !isList {
		fmt.Fprintf(&d.sls, "    - %s: %s\n", key, scalar(value.Of(x)))
		return
	}
	fmt.Fprintf(&d.sls, "    - %s:\n", key)
	for _, item := range items {
		fmt.Fprintf(&d.sls, "      - %s\n", scalar(item))
	}
}

// source adds a file beside the SLS, and returns its URL. No template renders it.
func (d *Draft) source(hostPath string, content []byte) string {
	treePath := d.from.stem() + "/files"
	for name := range strings.SplitSeq(hostPath[1:], "/") {
		treePath += "/" + escape(name)
	}
	d.Files = append(d.Files, File{treePath, content})
	return "salt://" + treePath
}

var notable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\pL\pN ._@+,=~-]|^\.git|\.sls$|^\.\.?$`) })

// escape keeps a name from meaning anything to a URL, to git, or to a glob over SLS files.
func escape(name string) string {
	return notable().ReplaceAllStringFunc(name, func(found string) string {
		if found[0] == '.' {
			return "%2E" + found[1:]
		}
		return fmt.Sprintf("%%%X", found)
	})
}

// secret refers to pillar. Until the value is there, the state leaves the secret as it is on the host.
func (d *Draft) secret(item Item) {
	section, what := "secret_files", fmt.Sprintf("the content of %s, which holds %s", item.Name, item.Withheld)
	if item.Function == "user.present" {
		section, what = "passwords", fmt.Sprintf("the password hash of %s, from /etc/shadow", item.Name)
	}
	key := "imported:" + section + ":" + strings.ReplaceAll(escape(item.Name), "%2F", "/")
	d.Secrets = append(d.Secrets, key+": "+what)
	lookUp := "salt['pillar.get']('" + key + "')"
	fmt.Fprintf(&d.sls, "    {%%- if %s %%}\n", lookUp)
	if item.Function == "user.present" {
		fmt.Fprintf(&d.sls, "    - password: {{ %s | json }}\n", lookUp)
	} else {
		d.arg("contents_pillar", key)
		d.arg("show_changes", false)
		d.sls.WriteString("    {%- else %}\n")
		d.arg("create", false)
	}
	d.sls.WriteString("    {%- endif %}\n")
}

// leaveUnrecorded keeps sysctl.present from writing down a value that no file records, as long as the kernel has it.
func (d *Draft) leaveUnrecorded(item Item) {
	file, _ := sysctl.Named{Name: item.Name}.Path() // a name without a path fails the state
	words := strings.Fields(value.Str(item.Args.At("value")))
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
	}
	fmt.Fprintf(&d.sls, "    # Remove this condition to record the value for the next boot.\n    - unless:\n      - fun: file.search\n        path: %s\n        pattern: %s\n",
		scalar(value.String(file)), scalar(value.String("^"+strings.Join(words, `\s+`)+"$")))
}

var (
	jinjaOpening = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{+[{%#]`) })
	plainText    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN/_]([\pL\pN/_ .:@+=%-]*[\pL\pN/_])?$`) })
)

// scalar spells a value so that it comes through both Jinja and YAML as it is.
func scalar(v value.Value) string {
	text, isText := v.(value.String)
	if v == nil {
		return "null"
	} else if !isText {
		return value.Str(v)
	}
	if plainText().MatchString(string(text)) && !slices.Contains([]string{"y", "n"}, strings.ToLower(string(text))) && (text[0] < '0' || text[0] > '9') {
		if read, err := yaml.Load(source.Text{Content: string(text)}); err == nil && read == v {
			return string(text)
		}
	}
	return jinjaOpening().ReplaceAllStringFunc(strconv.Quote(string(text)), func(found string) string {
		return strings.ReplaceAll(found, "{", `\x7b`)
	})
}
