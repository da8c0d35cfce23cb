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
