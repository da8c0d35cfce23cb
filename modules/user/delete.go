package user

import (
	"errors"
	"io/fs"
	"os"

	"brine/internal/account"
	"brine/internal/function"
	"brine/modules"
)

type deleteArgs struct {
	Named
	Remove bool `arg:"remove" doc:"Also remove the home folder and the mail spool."`
	Force  bool `arg:"force" doc:"Remove the user even while they are logged in."`
}

func deleteFunction() *modules.Func {
	return modules.Declare(function.Info{Name: "user.delete", Doc: "Remove a user.", Example: "lena remove=True", Lacks: lacks},
		func(h *modules.Host, a deleteArgs) (bool, error) {
			return h.Succeeded(Delete(h, a.Name, a.Remove, a.Force))
		})
}

// Delete removes a user and, with purge, their home folder and mail spool.
func Delete(h *modules.Host, name string, purge, force bool) error {
	before, lookupErr := account.UserByName(name)
	var args []string
	if purge {
		args = append(args, "--remove")
	}
	if force {
		args = append(args, "--force")
	}
	_, err := h.Exec("userdel", append(args, "--", name)...)
	if err == nil || lookupErr != nil {
		return err
	}
	// Some versions of userdel fail because there was no mail spool to remove.
	_, lookupErr = account.UserByName(name)
	if _, statErr := os.Lstat(before.Home); account.IsNotFound(lookupErr) && errors.Is(statErr, fs.ErrNotExist) {
		return nil
	}
	return err
}
