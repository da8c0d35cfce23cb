package git

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"brine/internal/argv"
	"brine/internal/pattern"
	"brine/internal/value"
	"brine/modules/git"
)

// updateSteps bring a clone with a work tree up to date.
func (l *latest) updateSteps() ([]step, error) {
	now, err := l.look()
	if err != nil {
		return nil, err
	}
	steps, err := l.remoteSteps()
	if l.want.id == "" && now.head != "" {
		return nil, errors.New("Remote repository is empty, cannot update from a non-empty to an empty repository")
	}
	if err != nil || l.want.id == "" {
		return steps, err
	}
	id, err := l.repo.Commit(l.want.id)
	if err != nil {
		return nil, err
	}
	tags, err := l.staleTagSteps(now.local, id)
	if err != nil {
		return nil, err
	}
	steps = append(steps, tags...)
	if fetch, needed := l.neededFetch(now, id); needed {
		steps = append(steps, fetch)
	}
	moves, err := l.moveSteps(now, id)
	return append(steps, moves...), err
}

// neededFetch returns the step that fetches the commit, whose id is "" if the clone lacks it, and new tags.
func (l *latest) neededFetch(now checkout, id string) (step, bool) {
	tracking := "refs/remotes/" + l.remote + "/"
	var refspecs argv.List
	refspecs.AddIf(l.Depth == 0, "refs/heads/"+l.RefspecBranch+":"+tracking+l.RefspecBranch)
	refspecs.AddIf(l.followsTags(), "+refs/tags/"+l.RefspecTag+":refs/tags/"+l.RefspecTag)
	refspecs.AddIf(l.want.isBranch(), l.want.ref+":"+tracking+l.Rev)
	refspecs.AddIf(l.want.isTag(), "+"+l.want.ref+":"+l.want.ref)
	refspecs.AddIf(l.want.ref == "HEAD", "HEAD")

	fetch := l.fetchStep(l.ForceFetch, refspecs...)
	fetch.changes = value.NewMap(0)
	if added := l.tagsOnlyIn(l.refs, now.local); len(added) > 0 {
		fetch.changes.Set("new_tags", value.Of(added))
	}
	if !l.UpdateHead && id == "" {
		fetch.changes.Set("fetched", value.String(l.want.id))
	}
	fetch.then = func() ([]step, error) {
		id, err := l.fetched()
		if err != nil {
			return nil, err
		}
		return l.moveSteps(now, id)
	}
	behind := l.want.isBranch() && now.local[tracking+l.Rev] != id || l.want.isTag() && now.local[l.want.ref] != l.refs[l.want.ref]
	return fetch, id == "" || fetch.changes.Len() > 0 || behind && l.UpdateHead && now.head != id
}

// followsTags is false for a shallow clone, which all tags would make a deep one.
func (l *latest) followsTags() bool { return l.FetchTags && l.Depth == 0 }

func (l *latest) tagsOnlyIn(these, those git.Refs) []string {
	var names []string
	for _, ref := range slices.Sorted(maps.Keys(these)) {
		name, isTag := strings.CutPrefix(ref, "refs/tags/")
		if isTag && l.followsTags() && those[ref] == "" && !strings.HasSuffix(ref, "^{}") && pattern.Match(l.RefspecTag, name) {
			names = append(names, name)
		}
	}
	return names
}

// staleTagSteps delete the tags that the remote lacks. They fail if the wanted tag was moved to an older commit.
func (l *latest) staleTagSteps(local git.Refs, id string) ([]step, error) {
	if mine := cmp.Or(local[l.want.ref+"^{}"], local[l.want.ref]); l.want.isTag() && id != "" && mine != "" && mine != id && !l.ForceReset.allowed {
		return nil, fmt.Errorf("'%s' is a tag, but the remote SHA1 for this tag (%s) doesn't match the local SHA1 (%s). Set 'force_reset' to True to force this update.",
			l.Rev, short(id), short(mine))
	}
	if !l.SyncTags {
		return nil, nil
	}
	var stale []string
	for _, name := range l.tagsOnlyIn(local, l.refs) {
		marksWork, err := l.repo.HasOwnCommits("refs/tags/"+name, "--remotes")
		if err != nil {
			return nil, err
		}
		if !marksWork || l.ForceReset.always {
			stale = append(stale, name)
		}
	}
	if len(stale) == 0 {
		return nil, nil
	}
	removal := " removed from the local checkout: " + strings.Join(stale, ", ")
	return []step{{
		would: "The following tags would be" + removal, did: "The following tags were" + removal,
		changes: value.MapOf("deleted_tags", stale), run: l.do(append([]string{"tag", "--delete", "--"}, stale...)...),
	}}, nil
}

// bareSteps bring the branches and tags of a bare clone, or all refs of a mirror, up to date.
func (l *latest) bareSteps() ([]step, error) {
	steps, err := l.remoteSteps()
	if err != nil {
		return nil, err
	}
	local, err := l.repo.LocalRefs()
	globs := argv.List{"refs/heads/" + l.RefspecBranch}
	globs.AddIf(l.FetchTags, "refs/tags/"+l.RefspecTag)
	if l.Mirror {
		globs = argv.List{"refs/*"}
	}
	var refspecs []string
	behind := value.NewMap(0)
	for _, glob := range globs {
		refspecs = append(refspecs, glob+":"+glob)
		for _, ref := range slices.Sorted(maps.Keys(l.refs)) {
			if pattern.Match(glob, ref) && local[ref] != l.refs[ref] && !strings.HasSuffix(ref, "^{}") {
				behind.Update(moved(ref, local[ref], l.refs[ref]))
			}
		}
	}
	if err != nil || behind.Len() == 0 {
		return steps, err
	}
	branch, err := l.repo.Branch()
	fetch := l.fetchStep(l.ForceFetch, refspecs...)
	fetch.changes = value.MapOf("refs", behind)
	if head, moves := behind.Get("refs/heads/" + branch); moves {
		fetch.changes.Set("revision", value.Copy(head))
	}
	fetch.would = fmt.Sprintf("Bare repository at %s would be fetched", l.repo.Dir)
	fetch.did = fmt.Sprintf("Bare repository at %s was fetched, resulting in updated refs", l.repo.Dir)
	return append(steps, fetch), err
}
