package pkg

import (
	"os"
	"slices"
	"time"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/file"
)

// Refresh fetches the lists of packages, unless the job has done so and no
// repository has changed since. It says whether it did.
func (m *Manager) Refresh() (bool, error) {
	m.job.refreshing.Lock()
	defer m.job.refreshing.Unlock()
	first := m.job.sourceStamp == ""
	if m.job.sourceStamp == stampOf(m.backend.sourceFiles()) || first && m.listsAreYoung() {
		return false, nil
	}
	_, err := m.fetchLists()
	return true, err
}

// RefreshNow fetches the lists in any case.
func (m *Manager) RefreshNow() (value.Value, error) {
	m.job.refreshing.Lock()
	defer m.job.refreshing.Unlock()
	return m.fetchLists()
}

func (m *Manager) fetchLists() (value.Value, error) {
	stamp := stampOf(m.backend.sourceFiles())
	result, err := m.backend.refresh()
	if err == nil {
		m.job.sourceStamp = stamp
	}
	return result, err
}

func (m *Manager) refreshIf(wanted bool) (err error) {
	if wanted {
		_, err = m.Refresh()
	}
	return err
}

// listsAreYoung says whether cache_valid_time covers the lists, which it never does for a source that is newer than they are.
func (m *Manager) listsAreYoung() bool {
	lists, err := os.Stat(aptLists)
	if m.Family != Apt || err != nil || time.Since(lists.ModTime()) >= time.Duration(m.options.CacheValidTime)*time.Second {
		return false
	}
	// Emptying the folder makes it young too.
	return len(file.Glob(aptLists+"/*_Packages*")) > 0 && !slices.ContainsFunc(m.backend.sourceFiles(), func(path string) bool {
		source, err := os.Stat(path)
		return err == nil && source.ModTime().After(lists.ModTime())
	})
}

type refreshArgs struct {
	FailHard bool `arg:"failhard" doc:"apt: fail if any source cannot be fetched."`
	Options
}

func refreshDBFunc() *modules.Func {
	return declare(function.Info{
		Name: "pkg.refresh_db",
		Doc:  "Fetches the lists of packages.\nFor apt, it gives True for each list that is new, None for one that is unchanged and False for one that failed. For dnf, it gives True if there are upgrades, else None.",
	}, func(m *Manager, a refreshArgs) (value.Value, error) {
		if m.listsAreYoung() {
			return value.NewMap(0), nil
		}
		m.options.failHard = a.FailHard
		return m.RefreshNow()
	})
}
