package master

import (
	"slices"
	"strings"
	"sync"
	"time"

	"brine/internal/fileserver"
	"brine/internal/value"
	"brine/pubsub"
)

// pillarSurvey is what the last look through the pillar tree has found.
type pillarSurvey struct {
	sync.Mutex
	began     time.Time
	holdsWork bool
}

func (m *master) takeArrival(mn *minion, arrival pubsub.Arrival) (bool, error) {
	if err := m.announceStart(mn, arrival); err != nil {
		return false, err
	}
	return m.pillarMayHoldWork(), nil
}

// pillarMayHoldWork spares a fleet that has no such keys a render for each minion that connects.
// Minions that ask while a survey is under way share the next one.
func (m *master) pillarMayHoldWork() bool {
	if external, _ := m.config.Get("ext_pillar"); value.Truth(external) {
		return true
	}
	asked := time.Now()
	m.survey.Lock()
	defer m.survey.Unlock()
	if m.survey.began.Before(asked) {
		// A restart brings thousands at once. The pause is short, because a new minion's first jobs wait for it.
		time.Sleep(time.Until(m.survey.began.Add(100 * time.Millisecond)))
		m.survey.began, m.survey.holdsWork = time.Now(), mentions(m.pillarView(), pubsub.StandingKeys)
	}
	return m.survey.holdsWork
}

// mentions says whether any file of a tree holds one of some words, or cannot be read.
func mentions(tree *fileserver.View, words []string) bool {
	envs, err := tree.Envs()
	return err != nil || slices.ContainsFunc(envs, func(env string) bool {
		listing, err := tree.List(fileserver.Ref{Env: env})
		return err != nil || slices.ContainsFunc(listing.Files, func(path string) bool {
			if strings.HasPrefix(path, ".git/") {
				return false
			}
			text, err := tree.Read(fileserver.Ref{Env: env, Path: path})
			return err != nil || slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
		})
	})
}
