package top

import (
	"cmp"
	"errors"
	"io/fs"
	"strings"

	"brine/internal/fileserver"
	"brine/internal/function"
	"brine/internal/render"
	"brine/internal/source"
	"brine/internal/value"
	"brine/targeting"
)

// FileError is a fault in one top file.
type FileError struct {
	File string
	Err  error
}

func (e *FileError) Error() string { return e.Err.Error() }
func (e *FileError) Unwrap() error { return e.Err }

// A section is the rules that one top file has for one environment.
type section struct {
	env   string
	from  string // the environment that the file lies in
	rules []rule
}

// A rule is a target with what it gives.
type rule struct {
	target        string
	pos           source.Pos
	matcher       string
	order         int
	ignoreMissing bool
	entries       []entry
}

// An entry is a name, a name in another environment, or a subfilter's rules.
type entry struct {
	Item
	env       string
	subfilter []rule
}

func (rule rule) kind() string { return cmp.Or(rule.matcher, targeting.Compound) }

// reader reads the top files of a tree.
type reader struct {
	*render.Renderer
	// optionalIncludes skips an included top file that is missing, as Salt does for states.
	optionalIncludes bool
}

func (r reader) topFile(env string) fileserver.Ref {
	path := strings.TrimPrefix(r.Config.Text("state_top"), "salt://")
	return fileserver.Ref{Env: env, Path: strings.TrimPrefix(path, "/")}
}

// read returns the sections of each environment's top file, and of the files that it includes.
func (r reader) read(envs []string) ([]section, error) {
	var refs []fileserver.Ref
	for _, env := range envs {
		refs = append(refs, r.topFile(env))
	}
	if err := r.Files.Prefetch(refs...); err != nil {
		return nil, err
	}
	var all []section
	for _, ref := range refs {
		if _, err := r.Files.Stat(ref); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		sections, includes, err := r.readFile(ref)
		if err != nil {
			return nil, err
		}
		included, err := r.readIncludes(ref, includes)
		if err != nil {
			return nil, err
		}
		all = append(append(all, sections...), included...)
	}
	return all, nil
}

// readIncludes goes one level deep, as Salt does.
func (r reader) readIncludes(from fileserver.Ref, globs []string) ([]section, error) {
	var all []section
	for _, glob := range globs {
		names, err := Expand(r.Files, from.Env, glob)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			sls, err := Find(r.Files, from.Env, name)
			if errors.Is(err, fs.ErrNotExist) && r.optionalIncludes {
				continue
			} else if err != nil {
				return nil, &FileError{from.Path, &source.Error{Pos: source.Pos{File: from.Path}, Err: err}}
			}
			sections, _, err := r.readFile(sls.Ref)
			if err != nil {
				return nil, err
			}
			all = append(all, sections...)
		}
	}
	return all, nil
}

func (r reader) readFile(ref fileserver.Ref) (sections []section, includes []string, err error) {
	data, err := SLS{Ref: ref}.Render(r.Renderer, nil)
	if err == nil {
		sections, includes, err = parseFile(ref, data)
	}
	if err != nil {
		return nil, nil, &FileError{ref.Path, err}
	}
	return sections, includes, nil
}

func parseFile(ref fileserver.Ref, data value.Value) (sections []section, includes []string, err error) {
	file, ok := data.(*value.Map)
	if !ok && value.Truth(data) {
		return nil, nil, source.Errorf(source.Pos{File: ref.Path, Line: 1}, "a top file must map environments to targets, but this is a %s", data.TypeName())
	}
	for key, body := range file.All() {
		if key == value.String("include") {
			if err := function.Convert(&includes, body); err != nil {
				return nil, nil, source.Errorf(file.Pos(key), "include: %w", err)
			}
			continue
		}
		rules, err := parseRules(key, body, file.Pos(key))
		if err != nil {
			return nil, nil, err
		}
		sections = append(sections, section{env: value.Str(key), from: ref.Env, rules: rules})
	}
	return sections, includes, nil
}

func parseRules(name, body value.Value, pos source.Pos) ([]rule, error) {
	targets, ok := body.(*value.Map)
	if _, isList := value.Items(body); isList {
		return nil, source.Errorf(pos, "'%s' stands where an environment belongs; a top file has three levels, as in base: {'*': [common]}", value.Str(name))
	} else if !ok {
		return nil, source.Errorf(pos, "'%s' must map targets to lists of SLS names, as in '*': [common]", value.Str(name))
	}
	rules := make([]rule, 0, targets.Len())
	for target, given := range targets.All() {
		rule := rule{target: value.Str(target), pos: targets.Pos(target)}
		if err := rule.parse(given); err != nil {
			return nil, err
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

func (rule *rule) parse(given value.Value) error {
	if name, ok := given.(value.String); ok {
		given = value.NewList(name)
	}
	list, ok := given.(*value.List)
	if !ok {
		return source.Errorf(rule.pos, "Malformed topfile: the target '%s' needs a list of SLS names", rule.target)
	}
	for i, item := range list.Items {
		pos := cmp.Or(list.Pos(i), rule.pos)
		switch item := item.(type) {
		case *value.Map:
			for key, v := range item.All() {
				if err := rule.parseOption(key, v, pos); err != nil {
					return err
				}
			}
		case value.String:
			// Taken for a name, it would leave the target of another kind, which matches no minion.
			if strings.HasPrefix(string(item), "match:") {
				return source.Errorf(pos, "%s is no SLS name; put a plain space after its \":\"", value.Repr(item))
			}
			rule.entries = append(rule.entries, entry{Item: Item{Name: string(item), Pos: pos}})
		case nil: // a dash that a template left without a name
		default:
			return source.Errorf(pos, "expected an SLS name, but got a value of type %s; quote it", item.TypeName())
		}
	}
	return nil
}

func (rule *rule) parseOption(key, v value.Value, pos source.Pos) (err error) {
	switch name := value.Str(key); name {
	case "match":
		err = function.Convert(&rule.matcher, v)
	case "order":
		err = function.Convert(&rule.order, v)
	case "ignore_missing":
		err = function.Convert(&rule.ignoreMissing, v)
	case "subfilter":
		rules, err := parseRules(key, v, pos)
		rule.entries = append(rule.entries, entry{subfilter: rules})
		return err
	default:
		other := entry{Item: Item{Pos: pos}, env: name}
		err = function.Convert(&other.Name, v)
		rule.entries = append(rule.entries, other)
	}
	if err != nil {
		return source.Errorf(pos, "%s: %w", value.Str(key), err)
	}
	return nil
}
