package pkgrepo

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"brine/modules/pkgrepo/aptsource"
)

// ppaOf returns the OWNER/NAME of the archive that is meant, or "". Formulas
// give both a line and a ppa, of which only Ubuntu and its relatives take the ppa.
func (r apt) ppaOf(name string, a Args) string {
	if a.PPA != "" && slices.Contains([]string{"Ubuntu", "Mint", "neon", "Pop"}, r.h.Grain("os")) {
		name = "ppa:" + strings.TrimPrefix(a.PPA, "ppa:")
	}
	ppa, found := strings.CutPrefix(name, "ppa:")
	if !found {
		return ""
	}
	if !strings.Contains(ppa, "/") {
		ppa += "/ppa"
	}
	return ppa
}

func isOfPPA(e aptsource.Entry, ppa string) bool {
	return strings.Contains(e.URI, "://ppa.") && strings.HasSuffix(strings.TrimRight(e.URI, "/"), "/"+ppa+"/ubuntu")
}

// configurePPA leaves the address, the file and the key of a new archive to add-apt-repository.
func (r apt) configurePPA(ppa string, enabled *bool, a Args) (*Edit, error) {
	files, err := r.sourceFiles("")
	if err != nil {
		return nil, err
	}
	edit := &Edit{Unused: slices.Concat(a.Options.Names(), a.given(lineArgs+" copr")), after: r.refresher(a)}
	disable := !*cmp.Or(enabled, new(true))
	old, found := closest(entriesOf(files, func(e aptsource.Entry) bool { return e.Type == "deb" && isOfPPA(e, ppa) }), aptsource.Entry{})
	switch {
	case found:
		wanted := old
		wanted.Disabled = disable
		edit.Old, edit.New = old.describe(), wanted.describe()
		edit.change(old.file, replaceFirst(old.file, old.Entry, []aptsource.Entry{wanted.Entry}))
	case !disable:
		edit.before = func() error {
			if _, err := r.h.Exec("add-apt-repository", "--yes", "--no-update", "ppa:"+ppa); err != nil {
				return fmt.Errorf("Unable to add PPA '%s': %w", ppa, err)
			}
			return nil
		}
	}
	return edit, nil
}
