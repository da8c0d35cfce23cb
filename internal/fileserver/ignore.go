package fileserver

import "brine/internal/config"

func ignoreRules(*config.Config) (func(string) bool, error) {
	return func(string) bool { return false }, nil
}
