package cmd

import (
	"fmt"

	"brine/internal/function"
	"brine/internal/spell"
	"brine/internal/value"
)

// Variables are the parameters that give a template its variables.
type Variables struct {
	Defaults *value.Map `arg:"defaults" doc:"Variables for the template."`
	Context  *value.Map `arg:"context" doc:"Variables for the template, which win over defaults."`
	Others   *value.Map `arg:"kwargs,keywords" doc:"More variables for the template."`
}

// Merged returns all of the variables.
func (v Variables) Merged() *value.Map {
	merged := value.NewMap(0)
	for _, more := range []*value.Map{v.Others, v.Defaults, v.Context} {
		merged.Update(more)
	}
	return merged
}

// Misspelt returns an error for a keyword that, without a template, can be nothing else.
func (v Variables) Misspelt(template string, functions function.Catalog, name string) error {
	if template != "" || v.Others.Len() == 0 {
		return nil
	}
	signature, err := functions.Signature(name)
	if err != nil {
		return err
	}
	keyword := v.Others.Names()[0]
	return fmt.Errorf("%s has no argument %s%s", name, keyword, spell.Hint(keyword, signature.ParamNames()))
}
