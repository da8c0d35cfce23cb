package yaml

import (
	"errors"
	"io"
	"strings"

	syntax "go.yaml.in/yaml/v4"

	"brine/internal/source"
)

// The library is held at v4.0.0-rc.6, the last release that reads what libyaml
// reads. Later ones refuse a line in brackets that is indented less than its
// key, as the yaml filter writes them, and add a line end to some block texts.
// This one lacks the escape \/ and the directive %YAML 1.2, which parse respells.
const escapedSlash, respelledSlash = `\/`, `\U0000002F`

// parse returns the top node, or nil if there is none.
func parse(text source.Text) (*syntax.Node, error) {
	content := text.Content
	if rest, ok := strings.CutPrefix(content, "%YAML 1.2"); ok {
		content = "%YAML 1.1" + rest
	}
	respell := strings.Contains(content, escapedSlash) && !strings.Contains(content, respelledSlash)
	if respell {
		content = strings.NewReplacer(`\\`, `\\`, escapedSlash, respelledSlash).Replace(content)
	}
	root, err := onlyDocument(content)
	if err != nil {
		return nil, explain(text, err)
	}
	if root != nil && respell {
		restoreSlashes(root)
	}
	return root, nil
}

func onlyDocument(content string) (*syntax.Node, error) {
	loader, err := syntax.NewLoader(strings.NewReader(content))
	if err != nil {
		return nil, err
	}
	var first, second syntax.Node
	if err := loader.Load(&first); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := loader.Load(&second); err == nil {
		return nil, &syntax.LoadError{
			Message: "a second YAML document starts here; a file holds one, so remove the ---",
			Mark:    syntax.Mark{Line: second.Line, Column: second.Column},
		}
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return first.Content[0], nil
}

// restoreSlashes undoes the respelling outside double quotes, where \/ is no escape.
func restoreSlashes(node *syntax.Node) {
	if node.Style&syntax.DoubleQuotedStyle == 0 {
		node.Value = strings.ReplaceAll(node.Value, respelledSlash, escapedSlash)
	}
	for _, child := range node.Content {
		restoreSlashes(child)
	}
}
