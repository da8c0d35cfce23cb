package file

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"brine/internal/atomicfile"
	"brine/internal/function"
	"brine/internal/safepath"
	"brine/internal/value"
	"brine/modules"
)

// A backup's name ends in a time stamp with an underscore where this layout has its dot.
const stampLayout = "Mon_Jan_02_15:04:05.000000_2006"

func backupPrefix(h *modules.Host, path string) string {
	return h.Config.Path("cachedir", "file_backup", filepath.Clean("/"+path)) + "_"
}

// Backup keeps content as the newest backup of path, in the place where Salt keeps them.
func Backup(h *modules.Host, path string, content io.Reader, perms Perms) error {
	location := backupPrefix(h, path) + strings.Replace(time.Now().Format(stampLayout), ".", "_", 1)
	// The original may have been hidden by its folder's mode.
	if err := os.MkdirAll(filepath.Dir(location), 0o700); err != nil {
		return err
	}
	return atomicfile.Replace(location, content, perms.Options(h))
}

type backup struct {
	Time     string `value:"Backup Time"`
	Size     int64  `value:"Size"`
	Location string `value:"Location"`
}

// backupsOf returns the backups of a file, newest first.
func backupsOf(h *modules.Host, path Path) ([]backup, error) {
	folder, prefix := filepath.Split(backupPrefix(h, string(path)))
	entries, err := os.ReadDir(folder)
	if err != nil && !IsAbsent(err) {
		return nil, err
	}
	var backups []backup
	times := map[backup]time.Time{}
	for _, entry := range entries {
		stamp, ok := strings.CutPrefix(entry.Name(), prefix)
		if !ok || len(stamp) != len(stampLayout) {
			continue
		}
		dot := strings.IndexByte(stampLayout, '.')
		made, parseErr := time.Parse(stampLayout, stamp[:dot]+"."+stamp[dot+1:])
		if info, err := entry.Info(); err == nil && parseErr == nil && info.Mode().IsRegular() {
			found := backup{made.Format("Mon Jan 02 2006 15:04:05.000000"), info.Size(), folder + entry.Name()}
			backups, times[found] = append(backups, found), made
		}
	}
	slices.SortFunc(backups, func(a, b backup) int { return times[b].Compare(times[a]) })
	return backups, nil
}

type listBackupsArgs struct {
	pathArgs
	Limit *int `arg:"limit" doc:"List only this many."`
}

func listBackups() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.list_backups", Aliases: []string{"file.list_backup"}, Effect: function.Reads, Example: "/etc/motd",
		Doc: "List the backups that 'backup: minion' made of a file, by their ids. The newest has the id 0.",
	}, func(h *modules.Host, a listBackupsArgs) (*value.Map, error) {
		backups, err := backupsOf(h, a.Path)
		byID := value.NewMap(len(backups))
		for id, found := range backups {
			if a.Limit == nil || id < *a.Limit {
				byID.SetKey(value.Int(id), value.Of(found))
			}
		}
		return byID, err
	})
}

type backupArgs struct {
	pathArgs
	ID int `arg:"backup_id,required" doc:"The id that file.list_backups gives."`
}

type verdict struct {
	Result  bool   `value:"result"`
	Comment string `value:"comment"`
}

// with gives the location of the chosen backup to do, which returns its comment.
func (a backupArgs) with(h *modules.Host, do func(location string) (string, error)) (verdict, error) {
	backups, err := backupsOf(h, a.Path)
	if err != nil {
		return verdict{}, err
	}
	if a.ID < 0 || a.ID >= len(backups) {
		return verdict{false, fmt.Sprintf("backup_id '%d' does not exist for %s", a.ID, a.Path)}, modules.Exit(1)
	}
	comment, err := do(backups[a.ID].Location)
	return verdict{true, comment}, err
}

func restoreBackup() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.restore_backup", Example: "/etc/motd 0",
		Doc: "Put a backup's content back. What the file holds now becomes the newest backup.",
	}, func(h *modules.Host, a backupArgs) (verdict, error) {
		path := string(a.Path)
		return a.with(h, func(location string) (string, error) {
			err := withFile(path, func(content io.Reader, perms Perms) error { return Backup(h, path, content, perms) })
			if gone := IsAbsent(err); err == nil || gone {
				err = withFile(location, func(content io.Reader, perms Perms) error {
					if !gone {
						perms = Perms{}
					}
					return atomicfile.Replace(path, content, perms.Options(h))
				})
			}
			return fmt.Sprintf("Successfully restored %s to %s", location, path), err
		})
	})
}

func deleteBackup() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.delete_backup", Aliases: []string{"file.remove_backup"}, Example: "/etc/motd 0",
		Doc: "Remove one backup of a file.",
	}, func(h *modules.Host, a backupArgs) (verdict, error) {
		return a.with(h, func(location string) (string, error) { return "Successfully removed " + location, os.Remove(location) })
	})
}

// withFile gives a file's content and Perms to do.
func withFile(path string, do func(io.Reader, Perms) error) error {
	content, err := safepath.OpenFile(path, os.O_RDONLY)
	if err != nil {
		return err
	}
	defer content.Close()
	info, err := content.Stat()
	if err != nil {
		return err
	}
	return do(content, PermsOf(info))
}
