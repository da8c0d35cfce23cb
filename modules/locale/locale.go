// Package locale lists and generates locales, and sets the host's own. It may import modules and the packages below it.
package locale

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"brine/internal/function"
	"brine/internal/textedit"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/file"
)

// Name is a parameter that takes LANGUAGE[_TERRITORY][.CODESET][@MODIFIER], and then perhaps a blank and a character map.
type Name string

// Takes implements function.Binder.
func (*Name) Takes() string { return "locale" }

// Bind implements function.Binder. A shell reads the file that the name goes into.
func (n *Name) Bind(v value.Value) error {
	text := value.Str(v)
	odd := strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.@- ", r)
	})
	if *n = Name(text); odd || text == "" || !unicode.IsLetter(rune(text[0])) {
		return fmt.Errorf("expected a locale such as en_US.UTF-8, but got '%s'", text)
	}
	return nil
}

type parts struct{ base, codeset, modifier, charmap string }

func (n Name) parts() (p parts) {
	p.base, p.charmap, _ = strings.Cut(string(n), " ")
	if at := strings.IndexByte(p.base, '@'); at >= 0 {
		p.base, p.modifier = p.base[:at], p.base[at:]
	}
	p.base, p.codeset, _ = strings.Cut(p.base, ".")
	return p
}

// Key is the same for all spellings of a locale, such as en_US.UTF-8 and en_US.utf8.
func (n Name) Key() string {
	p := n.parts()
	return strings.ToLower(p.base + "." + strings.ReplaceAll(p.codeset, "-", "") + p.modifier)
}

type localeArgs struct {
	Locale Name `arg:"locale,required" doc:"A locale, such as en_US.UTF-8."`
}

// Functions returns the locale functions.
func Functions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "locale.list_avail", Doc: "List the locales that can be used.", Effect: function.Reads},
			func(h *modules.Host, _ modules.NoArgs) ([]string, error) { return list(h) }),
		modules.Declare(function.Info{Name: "locale.avail", Doc: "Say whether a locale can be used.", Example: "en_US.UTF-8", Effect: function.Reads},
			func(h *modules.Host, a localeArgs) (bool, error) { return Available(h, a.Locale) }),
		modules.Declare(function.Info{Name: "locale.get_locale", Doc: "Return the host's locale.", Effect: function.Reads},
			func(h *modules.Host, _ modules.NoArgs) (string, error) {
				content, err := file.Editable(File(h), true)
				return textedit.Assigned(content, "LANG"), err
			}),
		modules.Declare(function.Info{Name: "locale.set_locale", Doc: "Set the host's locale.", Example: "en_US.UTF-8"},
			func(h *modules.Host, a localeArgs) (bool, error) {
				_, err := file.Editor{Path: File(h), Create: true}.Run(h, a.Locale.Choose)
				return true, err
			}),
		modules.Declare(function.Info{Name: "locale.gen_locale", Doc: "Generate a locale.", Example: "en_US.UTF-8", Lacks: []string{"verbose"}}, generate),
	}
}

// File returns the path of the file that names the host's locale.
func File(h *modules.Host) string {
	if h.Grain("os_family") == "Debian" {
		return "/etc/default/locale"
	}
	return "/etc/locale.conf"
}

// Choose is the textedit.Edit that makes File name this locale.
func (n Name) Choose(content string) (string, error) {
	if textedit.Assigned(content, "LANG") == string(n) {
		return content, nil
	}
	return textedit.Assign("LANG", string(n))(content)
}

func list(h *modules.Host) ([]string, error) {
	names, err := h.Exec("locale", "-a")
	return strings.Fields(names), err
}

// Available says whether a locale can be used.
func Available(h *modules.Host, n Name) (bool, error) {
	names, err := list(h)
	return slices.ContainsFunc(names, func(name string) bool { return Name(name).Key() == n.Key() }), err
}
