package catalog_test

import (
	"slices"
	"testing"

	"brine/internal/catalog"
	"brine/internal/function"
)

// Of two parameters with one name, only one would get the argument.
func TestEveryKeywordHasOneMeaning(t *testing.T) {
	for _, all := range []function.Catalog{catalog.States(), catalog.Functions()} {
		for _, name := range all.Names() {
			signature, err := all.Signature(name)
			if err != nil {
				t.Fatal(err)
			}
			seen := slices.Clone(signature.Lacks)
			for _, keyword := range keywordsOf(signature) {
				if slices.Contains(seen, keyword) {
					t.Errorf("%s declares %s twice, or both takes and refuses it", name, keyword)
				}
				seen = append(seen, keyword)
			}
		}
	}
}

func keywordsOf(signature *function.Signature) []string {
	keywords := signature.ParamNames()
	for _, p := range signature.Params() {
		keywords = append(keywords, p.Aliases...)
	}
	return keywords
}
