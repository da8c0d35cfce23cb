package config

import (
	"brine/internal/value"
	"brine/modules"
)

// Text returns what config.option gives for a name such as mysql.host, as text, or "".
func Text(h *modules.Host, name string) (string, error) {
	found, err := option(h, optionArgs{Name: name})
	if !value.Truth(found) {
		return "", err
	}
	return value.Str(found), err
}

// Fill gives an argument that was left empty the Text of a name.
func Fill(h *modules.Host, argument *string, name string) (err error) {
	if *argument == "" {
		*argument, err = Text(h, name)
	}
	return err
}
