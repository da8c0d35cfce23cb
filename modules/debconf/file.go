package debconf

import (
	"cmp"
	"strings"

	"brine/internal/render"
	"brine/internal/source"
	"brine/internal/textedit"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/fetch"
)

// TemplateArgs say how a file of selections is rendered.
type TemplateArgs struct {
	Template string     `arg:"template" doc:"The engine that renders the file, such as jinja."`
	Context  *value.Map `arg:"context" doc:"Variables for the template."`
	Defaults *value.Map `arg:"defaults" doc:"Variables that context overrides."`
}

// Load reads a file of selections.
func Load(h *modules.Host, file *fetch.File, a TemplateArgs) ([]Answer, error) {
	content, err := file.Text()
	if err == nil && a.Template != "" {
		vars := a.Defaults.Clone()
		vars.Update(a.Context)
		name := cmp.Or(file.Ref.Path, file.URL)
		content, err = h.Renderer().Text(a.Template, render.Template{Text: source.Text{File: name, Content: content}, Env: cmp.Or(file.Ref.Env, h.Saltenv), Vars: vars})
	}
	if err != nil {
		return nil, err
	}
	return parseSelections(source.Text{File: file.URL, Content: content})
}

// parseSelections reads lines of a package, a question, a type and a value. A backslash continues a line.
func parseSelections(text source.Text) (answers []Answer, err error) {
	var whole strings.Builder
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(text.Content, "\ufeff") + "\n\n") {
		number++
		line, continued := strings.CutSuffix(strings.TrimRight(line, "\r\n"), `\`)
		if whole.WriteString(line); continued {
			continue
		}
		rest := strings.TrimSpace(whole.String())
		if whole.Reset(); rest == "" || rest[0] == '#' {
			continue
		}
		var words [3]string
		for i := range words {
			words[i], rest = textedit.CutWord(rest)
		}
		a := Answer{words[0], words[1], words[2], rest}
		if err := a.Check(); err != nil {
			return nil, &source.Error{Pos: text.Pos(number), Err: err}
		}
		answers = append(answers, a)
	}
	return answers, nil
}
