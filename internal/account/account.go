// Package account finds users and groups, without cgo. It reads the local
// files, and asks getent about what only another name service, such as LDAP,
// knows. Its answers are never stale. It imports no other package of Brine.
package account

import (
	"errors"
	"fmt"
	"strconv"
)

// NotFoundError says that a user or group does not exist.
type NotFoundError struct {
	Kind string // "user" or "group"
	Name string // or the id
}

func (e *NotFoundError) Error() string {
	return fmt.Sprintf("the %s '%s' does not exist", e.Kind, e.Name)
}

// IsNotFound says whether err is a *NotFoundError, rather than a failed look-up.
func IsNotFound(err error) bool {
	_, is := errors.AsType[*NotFoundError](err)
	return is
}

// parseID reads a uid or gid. The largest 32-bit number is not one: to the kernel it means "leave unchanged".
func parseID(text string) (int, bool) {
	id, err := strconv.ParseUint(text, 10, 32)
	return int(id), err == nil && id != 1<<32-1
}
