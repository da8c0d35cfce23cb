package render

import (
	"strings"

	"brine/internal/jinja"
	"brine/internal/source"
)

func (s *scope) jinja() (source.Text, error) {
	env, err := s.environment()
	if err != nil {
		return source.Text{}, err
	}
	text, err := env.Render(s.Ctx, jinja.Input{
		Template: jinja.Template{Text: s.Template.Text},
		Globals:  s,
		Loader:   &loader{scope: s, lastDir: folderOf(s.File)},
		Host:     s,
		Origins:  s.inChain,
	})
	// Jinja drops a template's last line end, and Salt puts one back, even after -%}.
	if strings.HasSuffix(s.Content, "\n") {
		text.Content += "\n"
	}
	return text, err
}
