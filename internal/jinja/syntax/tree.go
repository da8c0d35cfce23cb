package syntax

import "brine/internal/value"

// Pos is a place in a Template's Source.
type Pos struct{ Line, Offset int32 }

// At returns the place of the node that embeds p.
func (p Pos) At() Pos { return p }

// Template is a parsed template. It is never changed.
type Template struct {
	Source string // with LF line ends
	Body   []Stmt
	Blocks []*Block
	// Certain are the filters and tests that no condition guards. They must exist before the template runs.
	Certain []*Apply
}

type (
	// Expr is one of the expression nodes.
	Expr interface{ At() Pos }
	// Stmt is one of the statement nodes.
	Stmt interface{ At() Pos }
)

// Expressions.
type (
	Const struct {
		Pos
		Value value.Value
	}
	Name struct {
		Pos
		Name string
	}
	List struct {
		Pos
		Items []Expr
	}
	Tuple struct {
		Pos
		Items []Expr
	}
	Dict struct {
		Pos
		Keys, Values []Expr
	}
	// Unary is "-", "+" or "not".
	Unary struct {
		Pos
		Op string
		X  Expr
	}
	// Binary is arithmetic, "and" or "or".
	Binary struct {
		Pos
		Op   string
		X, Y Expr
	}
	// Concat is a run of "~".
	Concat struct {
		Pos
		Items []Expr
	}
	// Compare is a chain such as a < b <= c. Each link lacks its X.
	Compare struct {
		Pos
		X     Expr
		Links []Binary
	}
	// Cond is an inline if. Else may be nil.
	Cond struct {
		Pos
		If, Then, Else Expr
	}
	Attr struct {
		Pos
		X    Expr
		Name string
	}
	Index struct {
		Pos
		X, Key Expr
	}
	// Slice has nil for each bound that is left out.
	Slice struct {
		Pos
		X, Start, Stop, Step Expr
	}
	Call struct {
		Pos
		X Expr
		Args
	}
	// Apply is a filter or a test.
	Apply struct {
		Pos
		X    Expr
		Name string
		Test bool
		Args
	}
	// Capture is the output of a block: of set, filter or load_yaml.
	Capture struct {
		Pos
		Body []Stmt
	}
)

// Args are the arguments of a call, filter or test.
type Args struct {
	Positional       []Expr
	Keywords         []Keyword
	Star, DoubleStar Expr
}

// Keyword is name=value: an argument, or a parameter with a default that may be nil.
type Keyword struct {
	Name  string
	Value Expr
}

// Statements. A target is a Name, a Tuple of targets, or an Attr of a namespace.
type (
	Text struct {
		Pos
		Text string
	}
	Print struct {
		Pos
		X Expr
	}
	// FilterBlock prints X, which filters a Capture.
	FilterBlock struct {
		Pos
		X Expr
	}
	Do struct {
		Pos
		X Expr
	}
	If struct {
		Pos
		Branches []Branch
		Else     []Stmt
	}
	For struct {
		Pos
		Target, Items, If Expr
		Body, Else        []Stmt
		Recursive         bool
	}
	// Jump is break or continue.
	Jump struct {
		Pos
		Break bool
	}
	Set struct {
		Pos
		Target, Value Expr
		Block         bool // Value filters a Capture
	}
	With struct {
		Pos
		Targets, Values []Expr
		Body            []Stmt
	}
	// Macro also says which special variables its body reads.
	Macro struct {
		Pos
		Name                    string
		Params                  []Keyword
		Body                    []Stmt
		Caller, Varargs, Kwargs bool
	}
	CallBlock struct {
		Pos
		Call   *Call
		Caller *Macro
	}
	Block struct {
		Pos
		Name             string
		Body             []Stmt
		Scoped, Required bool
	}
	Extends struct {
		Pos
		Template Expr
	}
	Include struct {
		Pos
		Template                   Expr
		IgnoreMissing, WithContext bool
	}
	// Import binds the whole template to As, through Filter if that is set, or else binds Names.
	Import struct {
		Pos
		Template    Expr
		As, Filter  string
		Names       []Alias
		WithContext bool
	}
	Autoescape struct {
		Pos
		On   Expr
		Body []Stmt
	}
	// Profile is a body that runs as if it stood alone.
	Profile struct {
		Pos
		Body []Stmt
	}
)

// Branch is an if or elif.
type Branch struct {
	If   Expr
	Body []Stmt
}

// Alias is "name as other".
type Alias struct{ Name, As string }
