package turn

import (
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const ticketVariable = "BRINE_STATE_RUN"

// isNested says whether this process descends from a command of the run that holds the lock.
// It also asks its ancestors, because sudo and env -i drop the environment on the way.
func isNested(file *os.File) bool {
	for process := strconv.Itoa(os.Getpid()); process != "" && process != "0"; process = procField(process, "status", "\n", "PPid:") {
		ticket, err := strconv.ParseInt(procField(process, "environ", "\x00", ticketVariable+"="), 10, 64)
		if err == nil && ticket > turnByte && isLocked(file, ticket) {
			return true
		}
		if pid, err := strconv.ParseInt(process, 10, 64); err == nil && isLocked(file, pid) {
			return true
		}
	}
	return false
}

// vouchFor marks a process as a command of the run that holds the lock. If that fails, its ticket remains.
func vouchFor(file *os.File, pid int) (end func()) {
	_ = lock(file, unix.F_OFD_SETLK, int64(pid))
	return func() { _ = setLock(file, unix.F_OFD_SETLK, unix.F_UNLCK, int64(pid)) }
}

// procField returns what follows a prefix in one of the entries of a process's file, or "".
func procField(process, name, separator, prefix string) string {
	content, _ := os.ReadFile("/proc/" + process + "/" + name) // the process may be gone, or another user's
	for entry := range strings.SplitSeq(string(content), separator) {
		if field, found := strings.CutPrefix(entry, prefix); found {
			return strings.TrimSpace(field)
		}
	}
	return ""
}
