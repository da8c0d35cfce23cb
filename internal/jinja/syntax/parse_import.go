package syntax

import (
	"slices"
	"strings"
)

// templateTag parses the tags that tie templates together.
func (p *parser) templateTag(tag token) Stmt {
	switch tag.text {
	case "block":
		return p.blockTag(tag)
	case "extends":
		if p.nested {
			fail(tag.Pos, "extends must be at the top level of its template")
		}
		return &Extends{tag.Pos, p.expression()}
	case "include":
		stmt := &Include{Pos: tag.Pos, Template: p.expression()}
		if stmt.IgnoreMissing = p.skip("ignore"); stmt.IgnoreMissing {
			p.expect("missing")
		}
		stmt.WithContext = p.withContext(true)
		return stmt
	case "import":
		return p.importTag(tag, "")
	case "from":
		return p.fromTag(tag)
	}
	if p.DataTags {
		return p.dataTag(tag)
	}
	return nil
}

func (p *parser) dataTag(tag token) Stmt {
	switch tag.text {
	case "import_yaml", "import_json", "import_text":
		return p.importTag(tag, "load"+strings.TrimPrefix(tag.text, "import"))
	case "load_yaml", "load_json", "load_text":
		p.expect("as")
		target := p.target()
		body := &Capture{tag.Pos, p.scope(tag, "endload")}
		return &Set{Pos: tag.Pos, Target: target, Value: &Apply{Pos: tag.Pos, X: body, Name: tag.text}}
	case "profile":
		p.expect("as")
		p.expression()
		body, _ := p.body(tag, "endprofile")
		return &Profile{tag.Pos, body}
	}
	return nil
}

func (p *parser) atContext() bool {
	return (p.token.is("with") || p.token.is("without")) && p.peek().is("context")
}

func (p *parser) withContext(otherwise bool) bool {
	if !p.atContext() {
		return otherwise
	}
	with := p.advance().is("with")
	p.advance()
	return with
}

func (p *parser) importTag(tag token, filter string) Stmt {
	stmt := &Import{Pos: tag.Pos, Template: p.expression(), Filter: filter}
	p.expect("as")
	stmt.As, stmt.WithContext = p.variable(), p.withContext(false)
	return stmt
}

func (p *parser) fromTag(tag token) Stmt {
	stmt := &Import{Pos: tag.Pos, Template: p.expression()}
	p.expect("import")
	for more := true; more && !p.atContext(); more = p.skip(",") {
		if strings.HasPrefix(p.token.text, "_") {
			fail(p.token.Pos, "a name that starts with _ cannot be imported")
		}
		name := p.variable()
		alias := Alias{name, name}
		if p.skip("as") {
			alias.As = p.variable()
		}
		stmt.Names = append(stmt.Names, alias)
	}
	stmt.WithContext = p.withContext(false)
	return stmt
}

func (p *parser) blockTag(tag token) Stmt {
	block := &Block{Pos: tag.Pos, Name: p.name(), Scoped: p.skip("scoped"), Required: p.skip("required")}
	if p.token.is("-") {
		fail(p.token.Pos, "a block's name cannot hold a hyphen; use an underscore")
	}
	if p.blockNames[block.Name] {
		fail(tag.Pos, "the block %s is defined twice", block.Name)
	}
	p.blockNames[block.Name] = true
	p.template.Blocks = append(p.template.Blocks, block)
	defer p.restore(p.enclosure)
	p.inLoop, p.macros = false, nil
	block.Body = p.scope(tag, "endblock")
	if block.Required && slices.ContainsFunc(block.Body, hasContent) {
		fail(tag.Pos, "a required block may hold only comments and white space")
	}
	p.skip(block.Name)
	return block
}

func hasContent(s Stmt) bool {
	t, isText := s.(*Text)
	return !isText || trimLeft(t.Text) != ""
}
