package locale

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"brine/internal/textedit"
	"brine/modules"
	"brine/modules/file"
)

// Wishes is the list from which Debian generates all locales anew at each upgrade.
const Wishes = "/etc/locale.gen"

// Recipe is how a locale is generated.
type Recipe struct {
	Wish    textedit.Edit // puts it into Wishes; nil on a host without that file
	Command []string
}

// RecipeFor fails if the host lacks the sources of the locale.
func RecipeFor(n Name) (Recipe, error) {
	if _, err := os.Stat(Wishes); err == nil {
		return listedRecipe(n)
	}
	p := n.parts()
	if _, err := os.Stat("/usr/share/i18n/locales/" + p.base + p.modifier); err != nil {
		return Recipe{}, fmt.Errorf("%w; the packages locales and glibc-locale-source hold the sources", err)
	}
	name, _, _ := strings.Cut(string(n), " ")
	return Recipe{Command: []string{"localedef", "-i", p.base + p.modifier, "-f", cmp.Or(p.charmap, charmapOf(p.codeset)), name}}, nil
}

func charmapOf(codeset string) string {
	if codeset == "" || strings.EqualFold(codeset, "utf8") {
		return "UTF-8"
	}
	return codeset
}

func listedRecipe(n Name) (Recipe, error) {
	const supported = "/usr/share/i18n/SUPPORTED"
	content, err := file.Editable(supported, false)
	if err != nil {
		return Recipe{}, err
	}
	for _, entry := range textedit.SplitLines(content) {
		if Name(entry).Key() == n.Key() {
			return Recipe{textedit.Enable(entry), []string{"locale-gen", "--keep-existing"}}, nil
		}
	}
	return Recipe{}, fmt.Errorf("it is not listed in %s", supported)
}

// Compile runs the command, once the wish is made.
func (r Recipe) Compile(h *modules.Host) error {
	_, err := h.Output(modules.Command{Args: r.Command})
	return err
}

func generate(h *modules.Host, a localeArgs) (bool, error) {
	recipe, err := RecipeFor(a.Locale)
	if err == nil && recipe.Wish != nil {
		_, err = file.Editor{Path: Wishes}.Run(h, recipe.Wish)
	}
	if err != nil {
		return false, fmt.Errorf("Failed to generate locale %s: %w", a.Locale, err)
	}
	return h.Succeeded(recipe.Compile(h))
}
