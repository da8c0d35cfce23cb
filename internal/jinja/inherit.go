package jinja

import (
	"maps"
	"slices"

	"brine/internal/function"
	"brine/internal/jinja/python"
	"brine/internal/jinja/syntax"
	"brine/internal/value"
)

// instance is one run of a template and of those that it extends.
type instance struct {
	top      *scope
	imported map[string]bool          // names of top that are not exported
	blocks   map[string][]placedBlock // the child's first
	parent   *unit                    // set by extends
}

type placedBlock struct {
	*syntax.Block
	unit *unit
}

// run renders a template that sees the variables of around.
func (r *render) run(u *unit, around *scope) *instance {
	in := &instance{}
	in.top = &scope{parent: around, setting: setting{unit: u, instance: in, autoescape: r.options.Autoescape}}
	in.top.context = in.top
	in.addBlocks(u)
	r.runTop(in.top)
	return in
}

// runTop runs a template's top level, and then its parent's, which shares its variables.
func (r *render) runTop(top *scope) {
	in, muted := top.instance, r.out.muted
	r.place, r.out.muted = place{scope: top}, false
	r.execAll(top.unit.tree.Body)
	if parent := in.parent; parent != nil {
		r.push(parent.File)
		// The child's macros keep the scope that names the child's file.
		next := top.child()
		next.unit, next.context = parent, next
		in.top, in.parent = next, nil
		r.runTop(next)
		r.pop()
	}
	r.out.muted = muted
}

func (in *instance) addBlocks(u *unit) {
	for _, block := range u.tree.Blocks {
		if in.blocks == nil {
			in.blocks = map[string][]placedBlock{}
		}
		in.blocks[block.Name] = append(in.blocks[block.Name], placedBlock{block, u})
	}
}

func (r *render) execExtends(s *syntax.Extends) {
	in := r.scope.instance
	if in.parent != nil {
		python.Fail("a template can extend only one other")
	}
	in.parent = python.Must(r.load(r.evalAt(s.Template)))
	in.addBlocks(in.parent)
	r.out.muted = true
}

func (r *render) execBlock(s *syntax.Block) {
	if r.out.muted {
		return
	}
	ref := &blockRef{r, r.scope.setting, r.scope.instance.blocks[s.Name]}
	if s.Required && len(ref.versions) == 1 {
		python.Fail("the block %s is required, and no template that extends this one defines it", s.Name)
	}
	if s.Scoped {
		ref.context = r.scope
	}
	ref.run()
}

// blockRef is a block as self.name or super gives it.
type blockRef struct {
	r *render
	setting
	versions []placedBlock // this one, and those that it overrides
}

func (*blockRef) TypeName() string { return "BlockReference" }

func (b *blockRef) super() value.Value {
	if len(b.versions) == 1 {
		return b.r.Undefined("no parent template has a block named " + b.versions[0].Name)
	}
	return &blockRef{b.r, b.setting, b.versions[1:]}
}

func (b *blockRef) Attr(name string) (value.Value, bool, error) {
	return b.super(), name == "super", nil
}

func (b *blockRef) run() {
	r, block := b.r, b.versions[0]
	inner := &scope{parent: b.context, setting: b.setting}
	inner.unit, inner.autoescape = block.unit, r.options.Autoescape
	inner.set("super", b.super())
	r.push("block " + block.Name)
	r.place = place{inner, block.Pos}
	r.execAll(block.Body)
	r.pop()
}

func (b *blockRef) Invoke(_ *python.Runtime, args function.Args) value.Value {
	python.Bind("a block", "", args)
	return b.r.captureValue(b.run)
}

// templateSelf is the variable self, whose attributes are the blocks.
type templateSelf struct {
	r *render
	setting
}

func (*templateSelf) TypeName() string  { return "TemplateReference" }
func (t *templateSelf) Names() []string { return slices.Collect(maps.Keys(t.instance.blocks)) }

func (t *templateSelf) Attr(name string) (value.Value, bool, error) {
	versions, ok := t.instance.blocks[name]
	return &blockRef{t.r, t.setting, versions}, ok, nil
}
