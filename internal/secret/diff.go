package secret

import (
	"slices"
	"strings"
)

// hideReplacedLines takes a unified diff whose secrets are masked. What a line
// with a secret replaces is likely the old secret, which nobody knows any more.
func hideReplacedLines(diff string) string {
	lines := strings.SplitAfter(diff, "\n")
	var added []string // what precedes the secret on each added line
	inHunk := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "@@ -") })
	body := lines[inHunk+1:]
	for start := 0; start < len(body); start++ {
		end := start
		for end < len(body) && strings.IndexAny(body[end], `+-\`) == 0 {
			end++
		}
		block := body[start:end]
		if leads := secretLeads(block); len(leads) > 0 {
			added = append(added, leads...)
			hideInBlock(block, leads)
		}
		start = end
	}
	// A line that has moved is removed in another block.
	added = slices.DeleteFunc(added, isBlank)
	for i, line := range body {
		if lead, found := leadOf(line, added); found {
			body[i] = hidden(lead)
		}
	}
	return strings.Join(lines, "")
}

// maxLeads keeps the work linear. Past it, lines are hidden whole.
const maxLeads = 200

func secretLeads(block []string) (leads []string) {
	for _, line := range block {
		if lead, _, found := strings.Cut(line[1:], Mask); found && line[0] == '+' && len(leads) < maxLeads {
			leads = append(leads, lead)
		}
	}
	return leads
}

// hideInBlock hides each removed line, unless an added line without a secret starts with the same word.
func hideInBlock(block, leads []string) {
	plain := map[string]bool{}
	for _, line := range block {
		if line[0] == '+' && !strings.Contains(line, Mask) {
			plain[settingName(line)] = true
		}
	}
	for _, line := range block {
		if line[0] == '+' && strings.Contains(line, Mask) {
			delete(plain, settingName(line))
		}
	}
	for i, line := range block {
		if line[0] == '-' && !isBlank(line[1:]) && !plain[settingName(line)] {
			lead, _ := leadOf(line, leads)
			block[i] = hidden(lead)
		}
	}
}

func settingName(line string) string {
	name := strings.TrimSpace(line[1:])
	if end := strings.IndexAny(name, "=: \t"); end >= 0 {
		return name[:end]
	}
	return name
}

func leadOf(line string, leads []string) (string, bool) {
	if removed, ok := strings.CutPrefix(line, "-"); ok {
		for _, lead := range leads[:min(len(leads), maxLeads)] {
			if strings.HasPrefix(removed, lead) {
				return lead, true
			}
		}
	}
	return "", false
}

func hidden(lead string) string { return "-" + lead + Mask + "\n" }

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
