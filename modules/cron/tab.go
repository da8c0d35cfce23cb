package cron

import (
	"slices"
	"strings"

	"brine/internal/textedit"
)

const (
	marker          = "# Lines below here are managed by Salt, do not edit"
	identifierLabel = "SALT_CRON_IDENTIFIER:"
	disabledPrefix  = "#DISABLED#"
)

// Tab is a crontab: lines written by hand, then a marker, then what is managed.
type Tab struct {
	Pre  []string
	Env  []Variable
	Jobs []Job
	Rest []string // lines below the marker that belong to no job
}

// Variable is a line that sets the jobs' environment.
type Variable struct {
	Name  string `value:"name"`
	Value string `value:"value"`
}

// Job is a command with its schedule.
type Job struct {
	Special    string // such as @reboot, in place of Times
	Times      Times
	Command    string
	Comment    *string
	Identifier string
	Disabled   bool
}

// Parse reads a crontab. String gives back every line that is not empty.
func Parse(content string) *Tab {
	t := &Tab{}
	managed := false
	var comments []string // the lines since the last job
	for line := range strings.Lines(content) {
		line = strings.TrimSuffix(line, "\n")
		text := strings.TrimSpace(line)
		job, isJob := parseJob(text)
		name, setting, isVariable := strings.Cut(text, "=")
		switch {
		case text == marker:
			managed = true
		case !managed:
			t.Pre = append(t.Pre, line)
		case text == "":
		case isJob:
			job.readComments(comments)
			t.Jobs, comments = append(t.Jobs, job), nil
		case text[0] == '#':
			comments = append(comments, text)
		case isVariable && len(strings.Fields(name)) == 1:
			t.Env = append(t.Env, Variable{strings.TrimSpace(name), strings.TrimSpace(setting)})
		default:
			t.Rest = append(t.Rest, text)
		}
	}
	t.Rest = append(t.Rest, comments...)
	return t
}

func parseJob(line string) (job Job, ok bool) {
	line, job.Disabled = strings.CutPrefix(line, disabledPrefix)
	if line == "" || !strings.Contains("@*~-0123456789", line[:1]) {
		return job, false
	}
	if line[0] == '@' {
		job.Special, line = textedit.CutWord(line)
	} else {
		for i := range job.Times {
			job.Times[i], line = textedit.CutWord(line)
		}
	}
	job.Command = line
	return job, line != ""
}

func (j *Job) readComments(lines []string) {
	if lines == nil {
		return
	}
	for i, line := range lines {
		text, identifier, labelled := strings.Cut(line[1:], identifierLabel)
		if labelled {
			j.Identifier = strings.TrimSpace(identifier)
		}
		lines[i] = strings.TrimPrefix(text, " ")
	}
	j.Comment = new(tidyComment(strings.Join(lines, "\n")))
}

// tidyComment returns a comment as it reads back from a crontab.
func tidyComment(comment string) string {
	lines := strings.Split(strings.TrimSpace(comment), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return strings.Join(lines, "\n")
}

func (t *Tab) String() string {
	lines := append(slices.Clone(t.Pre), marker)
	for _, v := range t.Env {
		lines = append(lines, v.Name+"="+v.Value)
	}
	for _, special := range []bool{false, true} {
		for _, job := range t.Jobs {
			if special == (job.Special != "") {
				lines = append(lines, job.String())
			}
		}
	}
	return strings.Join(append(lines, t.Rest...), "\n") + "\n"
}

func (j Job) String() string {
	var heading string
	if j.Comment != nil && *j.Comment != "" {
		heading = " " + strings.ReplaceAll(*j.Comment, "\n", "\n# ")
	}
	if j.Identifier != "" {
		heading += " " + identifierLabel + j.Identifier
	}
	if heading != "" {
		heading = "#" + heading + "\n"
	}
	if j.Disabled {
		heading += disabledPrefix
	}
	if j.Special != "" {
		return heading + j.Special + " " + j.Command
	}
	return heading + strings.Join(j.Times[:], " ") + " " + j.Command
}
