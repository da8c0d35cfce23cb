// Package procfs reads the tables that the kernel shows below /proc. It imports no other package of Brine.
package procfs

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Rows returns the words of each line of a file that has at least this many.
func Rows(path string, columns int) ([][]string, error) {
	text, err := os.ReadFile(path)
	var rows [][]string
	for line := range strings.Lines(string(text)) {
		if row := strings.Fields(line); len(row) >= columns {
			rows = append(rows, row)
		}
	}
	return rows, err
}

// Table is Rows for a file whose first line is a heading of no fewer words.
func Table(path string, columns int) ([][]string, error) {
	rows, err := Rows(path, columns)
	return rows[min(1, len(rows)):], err
}

// Field is a line of the form "name: text".
type Field struct{ Name, Text string }

// Fields returns the lines of a file such as meminfo, in order.
func Fields(path string) ([]Field, error) {
	text, err := os.ReadFile(path)
	var fields []Field
	for line := range strings.Lines(string(text)) {
		if name, rest, ok := strings.Cut(line, ":"); ok {
			fields = append(fields, Field{strings.TrimSpace(name), strings.TrimSpace(rest)})
		}
	}
	return fields, err
}

// Number reads a decimal that the kernel wrote. Anything else counts as 0.
func Number(word string) int64 {
	n, _ := strconv.ParseInt(word, 10, 64)
	return n
}

// PIDs returns the ids of all processes, in order.
func PIDs() ([]int, error) {
	entries, err := os.ReadDir("/proc")
	var pids []int
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	slices.Sort(pids)
	return pids, err
}

// Of returns the path of a file about a process.
func Of(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// Line returns the words after the first on the line of a file that starts with this word.
func Line(path, first string) ([]string, error) {
	rows, err := Rows(path, 2)
	for _, row := range rows {
		if row[0] == first {
			return row[1:], nil
		}
	}
	return nil, cmp.Or(err, fmt.Errorf("%s has no line for %s", path, first))
}
