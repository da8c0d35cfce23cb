package aptsource

import (
	"slices"
	"strings"

	"brine/modules/pkg/deb822"
)

// optionFields pairs each option of a line with its field in a paragraph.
var optionFields = [...]struct{ option, field string }{
	{"arch", "Architectures"}, {"arch+", "Architectures-Add"}, {"arch-", "Architectures-Remove"},
	{"lang", "Languages"}, {"lang+", "Languages-Add"}, {"lang-", "Languages-Remove"},
	{"target", "Targets"}, {"target+", "Targets-Add"}, {"target-", "Targets-Remove"},
	{"pdiffs", "PDiffs"}, {"by-hash", "By-Hash"}, {"trusted", "Trusted"}, {"signed-by", "Signed-By"},
	{"allow-insecure", "Allow-Insecure"}, {"allow-weak", "Allow-Weak"},
	{"allow-downgrade-to-insecure", "Allow-Downgrade-To-Insecure"}, {"check-valid-until", "Check-Valid-Until"},
	{"valid-until-min", "Valid-Until-Min"}, {"valid-until-max", "Valid-Until-Max"}, {"check-date", "Check-Date"},
	{"date-max-future", "Date-Max-Future"}, {"inrelease-path", "InRelease-Path"}, {"snapshot", "Snapshot"},
}

// stanzaEntries returns an entry for each type, URI and suite of a paragraph.
func stanzaEntries(stanza deb822.Paragraph) []Entry {
	shared := Entry{Components: strings.Fields(stanza.Get("Components")), Disabled: isDisabled(stanza)}
	for _, names := range optionFields {
		if value := optionOf(stanza, names.field); value != "" {
			shared.Options = append(shared.Options, Option{names.option, value})
		}
	}
	var entries []Entry
	for shared.Type = range strings.FieldsSeq(stanza.Get("Types")) {
		for shared.URI = range strings.FieldsSeq(stanza.Get("URIs")) {
			for shared.Suite = range strings.FieldsSeq(stanza.Get("Suites")) {
				entries = append(entries, shared)
			}
		}
	}
	return entries
}

func isDisabled(stanza deb822.Paragraph) bool {
	return slices.Contains([]string{"no", "false", "off", "0", "disable", "without"}, strings.ToLower(stanza.Get("Enabled")))
}

func optionOf(stanza deb822.Paragraph, field string) string {
	return strings.Join(strings.Fields(stanza.Get(field)), ",")
}

// editStanza gives each entry that changes a paragraph of its own, and keeps the others together where it can.
func editStanza(stanza deb822.Paragraph, replace func(Entry) []Entry) deb822.Paragraph {
	var kept, changed []Entry
	entries := stanzaEntries(stanza)
	for _, old := range entries {
		if replacements := replace(old); isOnly(replacements, old) {
			kept = append(kept, old)
		} else {
			changed = append(changed, replacements...)
		}
	}
	if len(kept) == len(entries) {
		return stanza
	}
	text, pattern := deb822.Paragraph(""), stanza
	for _, e := range slices.Concat(joinEntries(kept), changed) {
		text, pattern = text.Closed()+stanzaWith(pattern, e), stanza.WithoutComments()
	}
	if text == "" {
		return stanza.Comments().Closed()
	}
	return text
}

// joinEntries joins the entries of one paragraph into a few whose type, URI and suite are lists.
func joinEntries(entries []Entry) []Entry {
	for _, part := range []func(*Entry) *string{
		func(e *Entry) *string { return &e.Suite },
		func(e *Entry) *string { return &e.URI },
		func(e *Entry) *string { return &e.Type },
	} {
		var joined []Entry
		places := map[string]int{} // by all but this part
		for _, e := range entries {
			rest := e
			*part(&rest) = ""
			if i, found := places[rest.String()]; found {
				*part(&joined[i]) += " " + *part(&e)
			} else {
				places[rest.String()] = len(joined)
				joined = append(joined, e)
			}
		}
		entries = joined
	}
	return entries
}

// stanzaWith makes a paragraph describe e. Fields that apt does not know stay.
func stanzaWith(stanza deb822.Paragraph, e Entry) deb822.Paragraph {
	stanza = stanza.With("Types", e.Type).With("URIs", e.URI).With("Suites", e.Suite).With("Components", strings.Join(e.Components, " "))
	for _, names := range optionFields {
		// A key that is embedded in Signed-By must keep its lines.
		if value := e.Option(names.option); value != optionOf(stanza, names.field) {
			stanza = stanza.With(names.field, strings.ReplaceAll(value, ",", " "))
		}
	}
	switch {
	case e.Disabled == isDisabled(stanza):
		return stanza
	case e.Disabled:
		return stanza.With("Enabled", "no")
	}
	return stanza.With("Enabled", "yes")
}
