package adopt

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"brine/internal/json"
	"brine/internal/value"
)

// Import is what an operator has asked for.
type Import struct {
	Minion string
	Names  []string
	SLS    string
	kind   kind
}

// New checks an operator's request. Without an SLS, it makes one up from the first name.
func New(minion, kindName string, names []string, sls string) (*Import, error) {
	k, err := kindOf(kindName)
	if err != nil {
		return nil, err
	}
	if sls == "" {
		sls = "imported." + k.name + "_" + strings.Trim(regexp.MustCompile(`[^A-Za-z0-9-]+`).ReplaceAllString(names[0], "_"), "_")
	}
	if !regexp.MustCompile(`^[\pL\pN_-]+(\.[\pL\pN_-]+)*$`).MatchString(sls) || strings.HasSuffix(sls, ".sls") || sls == "top" {
		return nil, fmt.Errorf("%q is not the name of a new SLS, such as adopted.app", sls)
	}
	return &Import{minion, names, sls, k}, nil
}

// Words returns the arguments of Function.
func (i *Import) Words() ([]string, error) {
	names, err := json.Dump(value.Of(i.Names), json.Style{})
	return []string{"kind=" + i.kind.name, "names=" + names}, err
}

// Read takes from a minion's answer only states that are about what was asked for, and that run nothing.
func (i *Import) Read(answer value.Value) (d Description, err error) {
	if err := value.Into(answer, &d); err != nil || len(d.Items) == 0 || len(d.Items) > maxItems {
		return d, fmt.Errorf("the answer of %s is no description of states", i.Minion)
	}
	for _, item := range d.Items {
		if !slices.Contains(i.kind.functions, item.Function) || !i.covers(item) {
			return d, fmt.Errorf("%s has answered with %s %q, which was not asked for", i.Minion, item.Function, item.Name)
		}
		if err := item.check(); err != nil {
			return d, fmt.Errorf("%s %q: %w", item.Function, item.Name, err)
		}
	}
	return d, nil
}

func (i *Import) covers(item Item) bool {
	switch i.kind.name {
	case "cron":
		return slices.Contains(i.Names, value.Str(item.Args.At("user")))
	case "file":
		return filepath.IsAbs(item.Name) && item.Name == filepath.Clean(item.Name) && slices.ContainsFunc(i.Names, func(name string) bool {
			rel, err := filepath.Rel(name, item.Name)
			return err == nil && filepath.IsLocal(rel)
		})
	}
	return slices.Contains(i.Names, item.Name)
}

// plainArgs are all that a description has. None of them runs a command or reads a file.
var plainArgs = []string{
	"user", "group", "mode", "target", "contents_newline", "enable", "uid", "gid", "home", "shell", "groups", "members", "createhome",
	"fullname", "roomnumber", "workphone", "homephone", "other", "value", "config",
	"identifier", "special", "minute", "hour", "daymonth", "month", "dayweek", "comment", "commented",
}

func (item Item) check() error {
	if !slices.Contains([]string{"", privateKey, passwordHash, pillarSecret}, item.Withheld) {
		return fmt.Errorf("%q is no kind of secret", item.Withheld)
	}
	values := []value.Value{value.String(item.Name)}
	for key, v := range item.Args.All() {
		if !slices.Contains(plainArgs, value.Str(key)) {
			return fmt.Errorf("an import has no argument %q", value.Str(key))
		}
		values = append(values, value.Listed(v)...)
	}
	for _, v := range values {
		switch v := v.(type) {
		case value.Bool, value.Int:
		case value.String:
			if !utf8.ValidString(string(v)) || strings.HasPrefix(string(v), "__slot__") {
				return fmt.Errorf("an SLS file cannot hold %q as text", v)
			}
		default:
			return fmt.Errorf("an import has no value of type %s", value.TypeName(v))
		}
	}
	return nil
}
