package pkg

import (
	"errors"
	"fmt"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/pkg"
)

// verification is the parameter pkg_verify.
type verification struct {
	wanted bool
	pkg.VerifyArgs
}

func (*verification) Takes() string { return "bool, or a list of maps" }

func (v *verification) Bind(given value.Value) error {
	items, isList := value.Items(given)
	if !isList {
		return function.Convert(&v.wanted, given)
	}
	v.wanted = true
	for _, item := range items {
		options, isMap := item.(*value.Map)
		if !isMap {
			return errors.New("expected items such as ignore_types: [config]")
		}
		for _, name := range options.Names() {
			if err := v.set(name, options.At(name)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (v *verification) set(name string, option value.Value) error {
	switch name {
	case "ignore_types":
		return function.Convert(&v.IgnoreTypes, option)
	case "verify_options":
		return function.Convert(&v.Options, option)
	}
	return fmt.Errorf("%s is neither ignore_types nor verify_options", name)
}

// findAltered notes the files of an installed target that differ from its package.
func (in *installation) findAltered(t pkg.Target) error {
	if !in.args.Verify.wanted || in.database.Version(t.Name) == "" {
		return nil
	}
	files, err := in.Verify([]string{t.Name}, in.args.Verify.VerifyArgs)
	if delete(in.altered, t.Name); files.Len() > 0 {
		in.altered[t.Name] = files.Names()
	}
	return err
}
