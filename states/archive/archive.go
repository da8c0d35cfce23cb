// Package archive has the state archive.extracted. It may import states,
// fileplan, modules and the packages below them.
package archive

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"brine/internal/function"
	"brine/modules/archive"
	"brine/modules/fetch"
	"brine/modules/file"
	"brine/states"
	"brine/states/fileplan"
)

// States returns the state functions of this package.
func States() []*states.Func {
	return []*states.Func{extracted()}
}

type extractedArgs struct {
	Name file.Path `arg:"name,required" doc:"The absolute path of the folder."`
	fetch.Args
	Keep             *bool     `arg:"keep" doc:"Another name for keep_source."`
	SourceHashUpdate bool      `arg:"source_hash_update" doc:"Unpack again when the archive's digest has changed. It needs source_hash."`
	SkipListVerify   bool      `arg:"skip_files_list_verify" doc:"Do not look for missing members while source_hash is that of the last unpacking."`
	Format           string    `arg:"archive_format" doc:"tar or zip, if the source's name does not tell."`
	IfMissing        file.Path `arg:"if_missing" doc:"Do nothing if this path exists."`
	EnforceToplevel  bool      `arg:"enforce_toplevel" default:"True" doc:"Refuse an archive that does not hold all in one folder."`
	Overwrite        bool      `arg:"overwrite" doc:"Unpack on every run."`
	Force            bool      `arg:"force" doc:"Remove what is of another kind than its member, such as a file in the place of a folder."`
	Clean            bool      `arg:"clean" doc:"Before unpacking, remove the archive's top-level files and folders."`
	CleanParent      bool      `arg:"clean_parent" doc:"Before unpacking, remove the whole folder."`
	archive.UnpackArgs
	fileplan.Owner
	OwnershipOn file.Path `arg:"enforce_ownership_on" doc:"Give user and group to this path and all below it, instead of to the archive's top-level members."`
	ListOptions string    `arg:"list_options" doc:"Makes no difference: the content tells the compression."`
	UseCmdUnzip bool      `arg:"use_cmd_unzip" doc:"Makes no difference: options and modes are honoured without the program unzip."`
}

func extracted() *states.Func {
	return states.Declare(function.Info{
		Name: "archive.extracted",
		Doc: "Unpack a tar or zip file into a folder, unless all its members are there.\n\n" +
			"A tar file may be compressed with gzip, bzip2, xz, lzma or zstd. No member can be written outside the folder. " +
			"Root takes owners and set-id bits from a tar file, as the program tar does, unless options has --no-same-owner; a file that user or group gives to another loses those bits.",
		Example: "/opt:\n  archive.extracted:\n    - source: https://example.com/app-1.2.tar.gz\n    - source_hash: https://example.com/SHA256SUMS\n    - user: app",
	}, func(c *states.Context, a extractedArgs) (*states.Change, error) {
		if err := a.validate(); err != nil {
			return nil, err
		}
		a.KeepSource = *cmp.Or(a.Keep, &a.KeepSource)
		u := &unpacking{extractedArgs: a, c: c, plan: fileplan.New(c)}
		if a.IfMissing != "" {
			if marker, err := u.plan.Stat(string(a.IfMissing)); marker.Exists || err != nil {
				return states.Unchanged("Path %s exists", a.IfMissing), err
			}
		}
		if a.SourceHashUpdate && a.SourceHash == "" {
			c.Warn("The 'source_hash_update' argument is ignored when 'source_hash' is not also specified.")
		}
		change, err := u.observe()
		if err != nil || change.Apply == nil {
			u.close()
		}
		return change, fileplan.MissingIfUnreachable(err)
	})
}

// shownName is the folder as Salt's comments and changes name it.
func (a extractedArgs) shownName() string { return strings.TrimRight(string(a.Name), "/") + "/" }

func (a extractedArgs) validate() error {
	inside, _ := filepath.Rel(string(a.Name), string(a.OwnershipOn))
	switch {
	case !filepath.IsAbs(string(a.Name)):
		return fmt.Errorf("%s is not an absolute path", a.Name)
	case len(a.Source) == 0:
		return errors.New("archive.extracted needs a source")
	case a.SkipListVerify && a.SkipVerify:
		return errors.New(`Only one of "skip_files_list_verify" and "skip_verify" can be set to True`)
	case a.Clean && a.CleanParent:
		return errors.New("Only one of 'clean' and 'clean_parent' can be set to True")
	case a.CleanParent && filepath.Clean(string(a.Name)) == "/":
		return errors.New("'clean_parent' would remove /")
	case a.IfMissing != "" && !filepath.IsAbs(string(a.IfMissing)):
		return errors.New("Value for 'if_missing' is not an absolute path")
	case a.OwnershipOn != "" && !filepath.IsAbs(string(a.OwnershipOn)):
		return errors.New("Value for 'enforce_ownership_on' is not an absolute path")
	case a.OwnershipOn != "" && !filepath.IsLocal(inside):
		return fmt.Errorf("Value for 'enforce_ownership_on' must be within %s", a.shownName())
	}
	return nil
}
