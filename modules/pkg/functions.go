package pkg

import (
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// Functions returns the execution functions of this package.
func Functions() []*modules.Func {
	return []*modules.Func{
		installFunc(), removeFunc(), purgeFunc(), autoremoveFunc(), upgradeFunc(), refreshDBFunc(), holdFunc(), unholdFunc(), listHoldsFunc(),
		listPkgsFunc(), versionFunc(), versionCmpFunc(), normalizeNameFunc(), latestVersionFunc(), upgradeAvailableFunc(), listUpgradesFunc(),
		listRepoPkgsFunc(), ownerFunc(), fileListFunc(), fileDictFunc(), infoInstalledFunc(), verifyFunc(),
	}
}

// withOptions is parameters that embed Options.
type withOptions interface{ managerOptions() Options }

func (o Options) managerOptions() Options { return o }

// declare declares a function that works with the package manager, under its Options if it has them.
func declare[A, R any](info function.Info, run func(*Manager, A) (R, error)) *modules.Func {
	return modules.Declare(info, func(h *modules.Host, a A) (result R, err error) {
		options := Options{Normalize: true}
		if given, ok := any(a).(withOptions); ok {
			options = given.managerOptions()
		}
		m, err := Open(h, options)
		if err != nil {
			return result, err
		}
		return run(m, a)
	})
}

// loneOrAll is the result of a function that answers for each of its arguments: a map, unless there is only one.
func loneOrAll(answers *value.Map) value.Value {
	switch answers.Len() {
	case 0:
		return value.String("")
	case 1:
		return answers.At(answers.Names()[0])
	}
	return answers
}

// inspecting declares a function that only looks at the installed packages.
func inspecting[A, R any](info function.Info, run func(*Manager, *Database, A) (R, error)) *modules.Func {
	info.Effect = function.Reads
	return declare(info, func(m *Manager, a A) (result R, err error) {
		database, err := m.Database()
		if err != nil {
			return result, err
		}
		return run(m, database, a)
	})
}
