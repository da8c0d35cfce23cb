package validate

import (
	"errors"
	"slices"
	"strings"

	"brine/internal/fileserver"
	"brine/internal/highstate/graph"
	"brine/internal/source"
	"brine/internal/spell"
	"brine/internal/value"
)

// checkSources looks for the files of the tree that a state names, and says whether all are there.
func (p *pass) checkSources(env string, n *graph.Node) bool {
	keys, found := []string{"source", "sources", "source_hash", "key_url", "requirements"}, true
	if n.Module == "cmd" && strings.HasSuffix(n.Function, "script") && !n.Args.Has("source") {
		keys = append(keys, "name")
	}
	for _, key := range keys {
		urls := urlsOf(n.Args.At(key), n.Module == "pkg")
		missing := slices.DeleteFunc(slices.Clone(urls), func(url string) bool { return !p.lacks(env, url) })
		// Of a list of sources, the first that exists is used.
		if len(missing) == 0 || key == "source" && len(missing) < len(urls) {
			continue
		}
		found = false
		if !isOpen(strings.Join(missing, " ")) {
			ref, _ := fileserver.ParseURL(missing[0], env)
			p.add(source.Errorf(n.Args.Pos(value.String(key)), "%s not found in saltenv '%s'%s", strings.Join(missing, ", "), ref.Env, p.guessFile(ref)), n.Pos)
		}
	}
	return found
}

// urlsOf reads a URL or a list. A map in it leads from a URL to its hash, or from a package to its URL.
func urlsOf(arg value.Value, ofPackages bool) (urls []string) {
	for _, item := range value.Listed(arg) {
		pairs, isMap := item.(*value.Map)
		if !isMap {
			urls = append(urls, value.Str(item))
		}
		for key, v := range pairs.All() {
			if ofPackages {
				key = v
			}
			urls = append(urls, value.Str(key))
		}
	}
	return urls
}

// lacks says whether a URL points into the tree, at neither a file nor a folder.
func (p *pass) lacks(env, url string) bool {
	ref, inTree := fileserver.ParseURL(url, env)
	if !inTree {
		return false
	}
	_, err := p.states.Stat(ref)
	if _, missing := errors.AsType[*fileserver.NotFoundError](err); !missing {
		return false
	}
	listing, err := p.states.List(ref)
	return err == nil && len(listing.Files)+len(listing.Folders) == 0
}

func (p *pass) guessFile(ref fileserver.Ref) string {
	if len(p.findings) > maxHints {
		return ""
	}
	listing, _ := p.states.List(fileserver.Ref{Env: ref.Env}) // then there is no guess
	return spell.Hint(ref.Path, listing.Files)
}
