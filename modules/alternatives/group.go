package alternatives

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"brine/modules/file"
)

// Group is the candidates for one generic name. The zero value is a name that has none.
type Group struct {
	Manual  bool
	Link    string // such as /usr/bin/editor
	Current string // the path that is chosen
	Choices []Choice
}

// Choice is one candidate.
type Choice struct {
	Path     string
	Priority int
}

// Has says whether a path is a candidate.
func (g Group) Has(path string) bool {
	return slices.ContainsFunc(g.Choices, func(c Choice) bool { return c.Path == path })
}

// Best returns the path with the highest priority, or "".
func (g Group) Best() string {
	if len(g.Choices) == 0 {
		return ""
	}
	return slices.MaxFunc(g.Choices, func(a, b Choice) int { return cmp.Compare(a.Priority, b.Priority) }).Path
}

// Switch returns the path of the link that leads to the chosen candidate.
func (n Named) Switch() string { return "/etc/alternatives/" + string(n.Name) }

// databases are the folders of Debian, Red Hat, Fedora's image-based systems and SUSE.
var databases = []string{"/var/lib/dpkg/alternatives/", "/var/lib/alternatives/", "/etc/alternatives.admindir/", "/var/lib/rpm/alternatives/"}

// Read returns the group as the host has it.
func (n Named) Read() (Group, error) {
	current, _ := os.Readlink(n.Switch()) // without the link nothing is chosen
	for _, folder := range databases {
		record, err := os.ReadFile(folder + string(n.Name))
		if file.IsAbsent(err) {
			continue
		} else if err != nil {
			return Group{}, err
		}
		g, ok := parseRecord(string(record))
		if !ok {
			return g, fmt.Errorf("%s%s is damaged: remove it, and install the alternatives again", folder, n.Name)
		}
		g.Current = current
		return g, nil
	}
	return Group{Current: current}, nil
}

// parseRecord reads the mode, the link, two lines for each follower and an empty line;
// and then for each choice its path, its priority and a line for each follower.
func parseRecord(record string) (g Group, ok bool) {
	head, body, _ := strings.Cut(record, "\n\n")
	header := strings.Split(head, "\n")
	if len(header)%2 != 0 {
		return g, false
	}
	g.Manual, g.Link = header[0] == "manual", header[1]
	for lines := range slices.Chunk(strings.Split(body, "\n"), 1+len(header)/2) {
		if len(lines) < 2 || lines[0] == "" {
			break
		}
		// Red Hat writes "@FAMILY@PRIORITY INITSCRIPT".
		number, _, _ := strings.Cut(lines[1][strings.LastIndexByte(lines[1], '@')+1:], " ")
		priority, err := strconv.Atoi(number)
		if err != nil {
			return g, false
		}
		g.Choices = append(g.Choices, Choice{lines[0], priority})
	}
	return g, true
}
