package highstate

import (
	"fmt"
	"os"
	"slices"
	"syscall"

	"brine/internal/account"
	"brine/internal/highstate/engine"
	"brine/modules/fetch"
	"brine/modules/file"
	"brine/states"
)

// observed describes what is at the path of an effect now, as far as the step would destroy it.
// So a log that only gets another mode may go on growing.
func observed(effect states.Effect) string {
	info, err := os.Lstat(effect.Name)
	if err != nil {
		return "absent"
	}
	stat := info.Sys().(*syscall.Stat_t)
	target, _ := os.Readlink(effect.Name) // "" unless it is a link
	text := fmt.Appendln(nil, info.Mode(), stat.Uid, stat.Gid, target)
	switch keeps := effect.File != nil && effect.File.Written == nil && effect.File.Mode.Type() == info.Mode().Type(); {
	case keeps:
	case info.Mode().IsRegular():
		digest, err := fetch.SumFile(fetch.SHA256, effect.Name)
		text = fmt.Appendln(text, digest, err)
	case info.IsDir():
		err := file.Walk(effect.Name, func(node file.Node) error {
			text = fmt.Appendln(text, node.Rel)
			return nil
		})
		text = fmt.Appendln(text, err)
	}
	return string(text)
}

// cancelledOut returns the states whose steps together would leave their paths
// as they are, as when one writes a file and the next edits or removes it.
func cancelledOut(results []*engine.Result) map[*engine.Result]bool {
	last, steps := map[string]states.Effect{}, map[string]int{}
	results = slices.DeleteFunc(slices.Clone(results), func(r *engine.Result) bool { return r.Change == nil || len(r.Change.Effects) == 0 })
	for _, result := range results {
		for _, effect := range result.Change.Effects {
			if effect.Kind == states.Path {
				last[effect.Name] = effect
				steps[effect.Name]++
			}
		}
	}
	stays := map[string]bool{}
	for path, effect := range last {
		stays[path] = steps[path] > 1 && isSoAlready(effect)
	}
	cancelled := map[*engine.Result]bool{}
	for _, result := range results {
		cancelled[result] = !slices.ContainsFunc(result.Change.Effects, func(e states.Effect) bool { return !stays[e.Name] })
	}
	return cancelled
}

func isSoAlready(effect states.Effect) bool {
	info, err := os.Lstat(effect.Name)
	want := effect.File
	if err != nil || want == nil {
		return file.IsAbsent(err) && effect.Action == states.Remove
	}
	stat := info.Sys().(*syscall.Stat_t)
	target, _ := os.Readlink(effect.Name) // "" unless it is a link
	if info.Mode() != want.Mode || target != want.Target || account.UserName(int(stat.Uid)) != want.User || account.GroupName(int(stat.Gid)) != want.Group {
		return false
	}
	return !info.Mode().IsRegular() || hasContent(effect.Name, want)
}

func hasContent(path string, want *states.File) bool {
	if want.Open == nil {
		return false
	}
	content, err := want.Open()
	if err != nil {
		return false
	}
	defer content.Close()
	wanted, wantedErr := fetch.Sum(fetch.SHA256, content)
	actual, err := fetch.SumFile(fetch.SHA256, path)
	return err == nil && wantedErr == nil && actual == wanted
}
