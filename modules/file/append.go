package file

import (
	"errors"
	"fmt"
	"os"

	"brine/internal/function"
	"brine/internal/safepath"
	"brine/internal/textedit"
	"brine/modules"
)

func appendFunc() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.append", Doc: "Add lines at the end of a file.", Example: "/etc/motd 'Be careful'",
	}, func(_ *modules.Host, a writeArgs) (string, error) {
		// The file is not replaced, since it may be a log that others write to.
		target, err := safepath.OpenFile(string(a.Path), os.O_RDWR|os.O_APPEND)
		if err != nil {
			return "", err
		}
		tail, err := tailOf(target)
		if err == nil {
			_, err = target.WriteString(textedit.Append(tail, a.Lines)[len(tail):])
		}
		return fmt.Sprintf(`Wrote %d lines to "%s"`, len(a.Lines), a.Path), errors.Join(err, target.Close())
	})
}

// tailOf returns enough of a file's end to tell how its lines end.
func tailOf(f *os.File) (string, error) {
	info, err := f.Stat()
	if err != nil {
		return "", err
	}
	tail := make([]byte, min(info.Size(), 64<<10))
	_, err = f.ReadAt(tail, info.Size()-int64(len(tail)))
	return string(tail), err
}

func prepend() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.prepend", Doc: "Add lines at the start of a file, and make it if it is missing.", Example: "/etc/motd 'Welcome'",
	}, func(h *modules.Host, a writeArgs) (string, error) {
		_, err := Editor{Path: string(a.Path), Create: true}.Run(h, func(content string) (string, error) {
			return textedit.Prepend(content, a.Lines), nil
		})
		return fmt.Sprintf(`Prepended %d lines to "%s"`, len(a.Lines), a.Path), err
	})
}
