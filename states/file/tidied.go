package file

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"brine/internal/function"
	"brine/internal/pattern"
	"brine/internal/textedit"
	"brine/modules/file"
	"brine/states"
	"brine/states/fileplan"
)

type tidiedArgs struct {
	nameArgs
	Age      int      `arg:"age" doc:"Remove what is at least so many days old."`
	Size     int64    `arg:"size" doc:"Remove what has at least so many bytes."`
	Operator string   `arg:"age_size_logical_operator" default:"OR" doc:"If age and size are both given: OR, or AND to need both."`
	Only     string   `arg:"age_size_only" doc:"age or size, to pass over the other."`
	Time     string   `arg:"time_comparison" default:"atime" doc:"The time that counts: atime, mtime or ctime."`
	Matches  []string `arg:"matches" doc:"Regular expressions, of which one must match the start of the name. The default is every name."`
	Exclude  []string `arg:"exclude" doc:"Regular expressions for names to keep."`
	FullPath bool     `arg:"full_path_match" doc:"Match the whole path instead of the name."`
	Folders  bool     `arg:"rmdirs" doc:"Also remove folders that match, if nothing in them is kept."`
	Links    bool     `arg:"rmlinks" default:"True" doc:"Also remove links."`
}

func tidied() *states.Func {
	return states.Declare(function.Info{
		Name: "file.tidied", Lacks: []string{"followlinks"},
		Doc:     "Remove old or large files below a folder.\n\nWith neither age nor size, all that matches goes. A limit that is not given selects nothing by itself.",
		Example: "/var/log/app:\n  file.tidied:\n    - matches: ['.*\\.log$']\n    - age: 30\n    - time_comparison: mtime",
	}, func(c *states.Context, a tidiedArgs) (*states.Change, error) {
		if err := a.normalize(); err != nil {
			return nil, err
		}
		plan := fileplan.New(c)
		top, err := plan.Stat(a.name())
		if err != nil || !top.IsFolder() {
			return nil, cmp.Or(err, states.Missing("%s does not exist or is not a directory.", a.Name))
		}
		plan.Confine(top.Path)
		doomed, err := a.find(plan, top)
		if err != nil || len(doomed) == 0 {
			return states.Unchanged("Nothing to remove from directory %s", a.Name), err
		}
		for _, entry := range doomed {
			plan.Remove(entry)
			plan.ReportItem("removed", entry.Path)
		}
		return plan.Change(a.name()+" is set for tidy", fmt.Sprintf("Removed %d files or directories from directory %s", len(doomed), a.Name)), nil
	})
}

func (a *tidiedArgs) normalize() error {
	a.Operator, a.Only, a.Time = strings.ToUpper(a.Operator), strings.ToLower(a.Only), strings.ToLower(a.Time)
	switch {
	case a.Operator != "OR" && a.Operator != "AND":
		return errors.New("age_size_logical_operator must be OR or AND")
	case !slices.Contains([]string{"atime", "mtime", "ctime"}, a.Time):
		return errors.New("time_comparison must be atime, mtime or ctime")
	case a.Only == "age":
		a.Size = 0
	case a.Only == "size":
		a.Age = 0
	case a.Only != "":
		return errors.New("age_size_only must be age or size")
	}
	for _, expr := range slices.Concat(a.Matches, a.Exclude) {
		if _, err := pattern.Compile(expr, 0); err != nil {
			return err
		}
	}
	return nil
}

// find returns what is to go, each folder after its entries.
func (a tidiedArgs) find(plan *fileplan.Plan, top fileplan.Entry) (doomed []fileplan.Entry, err error) {
	holdsKept := map[string]bool{}
	err = plan.Walk(top, func(entry fileplan.Entry, node file.Node) error {
		selected, err := a.selects(entry, node)
		if selected {
			doomed = append(doomed, entry)
			return err
		}
		for path := filepath.Dir(entry.Path); !holdsKept[path]; path = filepath.Dir(path) {
			holdsKept[path] = true
		}
		return err
	})
	slices.Reverse(doomed)
	return slices.DeleteFunc(doomed, func(entry fileplan.Entry) bool { return holdsKept[entry.Path] }), err
}

func (a tidiedArgs) selects(entry fileplan.Entry, node file.Node) (bool, error) {
	if entry.IsFolder() && !a.Folders || entry.IsLink() && !a.Links || !a.isDue(node) {
		return false, nil
	}
	name := node.Name()
	if a.FullPath {
		name = entry.Path
	}
	if excluded, err := startsWithAny(a.Exclude, name); excluded || err != nil || a.Matches == nil {
		return !excluded, err
	}
	return startsWithAny(a.Matches, name)
}

func startsWithAny(exprs []string, name string) (found bool, err error) {
	for i := 0; i < len(exprs) && !found && err == nil; i++ {
		found, err = textedit.Occurs(`\A(?:`+exprs[i]+`)`, 0, name)
	}
	return found, err
}

func (a tidiedArgs) isDue(info fs.FileInfo) bool {
	stat := info.Sys().(*syscall.Stat_t)
	stamp := map[string]syscall.Timespec{"atime": stat.Atim, "mtime": stat.Mtim, "ctime": stat.Ctim}[a.Time]
	// Days count by the calendar: last night's file is one day old.
	year, month, day := time.Now().Date()
	old := a.Age == 0 || time.Unix(stamp.Unix()).Before(time.Date(year, month, day-a.Age+1, 0, 0, 0, 0, time.Local))
	large := a.Size == 0 || info.Mode().IsRegular() && info.Size() >= a.Size
	if a.Operator == "OR" && a.Age != 0 && a.Size != 0 {
		return old || large
	}
	return old && large
}
