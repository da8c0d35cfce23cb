package turn

import (
	"os"
	"strconv"
	"strings"
)

const ticketVariable = "BRINE_STATE_RUN"

// isNested says whether this process descends from a command of the run that holds the lock.
// It also asks its ancestors, because sudo and env -i drop the environment on the way.
func isNested(file *os.File) bool {
	for process := "self"; process != "" && process != "0"; process = procField(process, "status", "\n", "PPid:") {
		ticket, err := strconv.ParseInt(procField(process, "environ", "\x00", ticketVariable+"="), 10, 64)
		if err == nil && ticket > turnByte && isLocked(file, ticket) {
			return true
		}
	}
	return false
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
