// Package manual_test holds the manual to what it says: its tutorial runs, its other examples are valid, and its links lead somewhere.
package manual_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"brine/internal/fleettest"
)

func TestMain(m *testing.M) { fleettest.Main(m) }

const root = "../.."

var fence = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")

type example struct{ language, text string }

func pages() []string {
	top, _ := filepath.Glob(root + "/*.md")
	manual, _ := filepath.Glob(root + "/docs/*.md")
	return slices.Concat(top, manual)
}

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func examples(t *testing.T, page string) (found []example) {
	for _, match := range fence.FindAllStringSubmatch(read(t, page), -1) {
		found = append(found, example{match[1], match[2]})
	}
	return found
}

func TestLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([\w./-]*)(?:#([^)]*))?\)`)
	for _, page := range pages() {
		for _, match := range link.FindAllStringSubmatch(fence.ReplaceAllString(read(t, page), ""), -1) {
			target, anchor := page, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(anchors(read(t, target)), anchor) {
				t.Errorf("%s: %s leads nowhere", page, match[0])
			}
		}
	}
}

func anchors(page string) (names []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}
