package file

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/kballard/go-shellquote"

	"brine/modules"
	"brine/modules/file"
	"brine/states"
	"brine/states/fileplan"
)

// rewriteArgs say what happens when a file's content is replaced.
type rewriteArgs struct {
	Backup      string `arg:"backup" doc:"'minion' keeps the replaced content below the minion's cache folder. The default is the setting backup_mode."`
	ShowChanges bool   `arg:"show_changes" alias:"show_diff" default:"True" doc:"If false, the result has no diff."`
}

func (a rewriteArgs) addTo(c *states.Context, want *fileplan.File) {
	want.HideDiff = !a.ShowChanges
	switch mode := cmp.Or(a.Backup, c.Config.Text("backup_mode")); mode {
	case "minion", "both":
		want.Backup = true
	case "", "False":
	default:
		c.Warn(fmt.Sprintf("'backup: %s' makes no backup; write 'backup: minion'", mode))
	}
}

type checkArgs struct {
	CheckCmd []string  `arg:"check_cmd" doc:"A command that gets the path of the new content as its last argument, and must succeed before the file is replaced."`
	TmpDir   file.Path `arg:"tmp_dir" doc:"The folder in which check_cmd finds that content, if not the file's own."`
	TmpExt   string    `arg:"tmp_ext" doc:"The ending of that path."`
}

func (a checkArgs) addTo(c *states.Context, want *fileplan.File) {
	if strings.Join(a.CheckCmd, "") == "" {
		return
	}
	want.CheckSuffix = a.TmpExt
	want.Check = func(staged string) (err error) {
		if a.TmpDir != "" {
			if staged, err = a.copyToTmpDir(staged); err != nil {
				return fmt.Errorf("Unable to check_cmd file: %w", err)
			}
			defer os.Remove(staged)
		}
		for i := 0; i < len(a.CheckCmd) && err == nil; i++ {
			err = runCheck(c, a.CheckCmd[i], staged)
		}
		return err
	}
}

func (a checkArgs) copyToTmpDir(staged string) (string, error) {
	content, err := os.Open(staged)
	if err != nil {
		return "", err
	}
	defer content.Close()
	info, err := content.Stat()
	if err != nil {
		return "", err
	}
	twin, err := os.CreateTemp(string(a.TmpDir), ".brine-*"+a.TmpExt)
	if err != nil {
		return "", err
	}
	// The twin stays private to the file's owner, since tmp_dir may be more open than the file's folder.
	perms := file.PermsOf(info)
	_, err = io.Copy(twin, content)
	if err = errors.Join(err, twin.Chown(*perms.UID, *perms.GID), twin.Close()); err != nil {
		return "", errors.Join(err, os.Remove(twin.Name()))
	}
	return twin.Name(), nil
}

func runCheck(c *states.Context, command, staged string) error {
	words, err := shellquote.Split(command)
	if err != nil {
		return fmt.Errorf("check_cmd: %w", err)
	}
	result, err := c.Run(modules.Command{Args: append(words, staged)})
	if err != nil {
		return fmt.Errorf("check_cmd execution failed\n%w", err)
	}
	if result.Status != 0 {
		return errors.New(strings.TrimSpace("check_cmd execution failed\n" + result.Stdout + result.Stderr))
	}
	return nil
}
