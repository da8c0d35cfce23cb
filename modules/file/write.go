package file

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"brine/internal/atomicfile"
	"brine/internal/function"
	"brine/internal/safepath"
	"brine/internal/value"
	"brine/modules"
)

// Times is the parameters atime and mtime. A function's parameters embed it.
type Times struct {
	Accessed *float64 `arg:"atime" doc:"The time of the last access, in seconds since 1970. The default is the present."`
	Modified *float64 `arg:"mtime" doc:"The time of the last change, likewise."`
}

// Set gives a file the times.
func (t Times) Set(path string) error {
	orNow := func(seconds *float64) time.Time {
		if seconds == nil {
			return time.Now()
		}
		return time.UnixMicro(int64(*seconds * 1e6))
	}
	return safepath.AtDestination(path, func(dir *os.Root, name string) error {
		return dir.Chtimes(name, orNow(t.Accessed), orNow(t.Modified))
	})
}

type touchArgs struct {
	Name Path `arg:"name,required" doc:"The file or folder."`
	Times
}

func touch() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.touch", Doc: "Set a file's times, and make it if it is missing.", Example: "/var/lib/app/ready",
	}, func(h *modules.Host, a touchArgs) (bool, error) {
		if path := string(a.Name); !exists(path) {
			if err := atomicfile.Replace(path, strings.NewReader(""), Perms{}.Options(h)); err != nil {
				return false, err
			}
		}
		return true, a.Set(string(a.Name))
	})
}

type writeArgs struct {
	pathArgs
	Lines []string `arg:"args,variadic" doc:"The lines."`
}

func write() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.write", Doc: "Replace a file's content by some lines.", Example: "/etc/motd 'Welcome' 'Be careful'",
	}, func(h *modules.Host, a writeArgs) (string, error) {
		path, text := string(a.Path), strings.Join(append(a.Lines, ""), "\n")
		done := fmt.Sprintf(`Wrote %d lines to "%s"`, len(a.Lines), path)
		if isKernelFile(path) {
			return done, inPlace(path, func(f *os.File) error {
				_, err := f.WriteString(text)
				return err
			})
		}
		return done, atomicfile.Replace(path, strings.NewReader(text), Perms{}.Options(h))
	})
}

// isKernelFile says whether path is a device or a setting of the kernel, which can be written but not replaced.
func isKernelFile(path string) bool {
	info, err := os.Stat(path)
	path = RealPath(path)
	return err == nil && (info.Mode()&os.ModeDevice != 0 || strings.HasPrefix(path, "/proc/") || strings.HasPrefix(path, "/sys/"))
}

type truncateArgs struct {
	pathArgs
	Length int64 `arg:"length,required" doc:"The new size in bytes."`
}

func truncate() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.truncate", Doc: "Cut or pad a file to a size.", Example: "/var/log/app.log 0",
	}, func(_ *modules.Host, a truncateArgs) (value.Value, error) {
		return nil, inPlace(string(a.Path), func(f *os.File) error { return f.Truncate(a.Length) })
	})
}

// inPlace changes a file without replacing it.
func inPlace(path string, change func(*os.File) error) error {
	f, err := safepath.OpenFile(path, os.O_WRONLY)
	if err != nil {
		return err
	}
	return errors.Join(change(f), f.Close())
}
