package value

import "fmt"

// Limits of one value. A template can make a list that holds itself, or that
// doubles sixty times, so every recursive pass over a value keeps to them.
const (
	MaxDepth = 500
	MaxItems = 20_000_000
	MaxText  = 256 << 20
)

// LimitError says that a value is too deep or too large to work with.
type LimitError struct{ reason string }

func (e *LimitError) Error() string { return e.reason }

// Walk bounds one recursive pass over a value. Past a limit it panics with a
// *LimitError, which Catch turns into the error of a render or a function call.
type Walk struct{ depth, items int }

// Enter steps into a list or map of n items.
func (w *Walk) Enter(n int) {
	if w.depth++; w.depth > MaxDepth {
		panic(&LimitError{fmt.Sprintf("a value contains itself, or is nested more than %d deep", MaxDepth)})
	}
	if w.items += n; w.items > MaxItems {
		panic(&LimitError{fmt.Sprintf("a value has more than %d items", MaxItems)})
	}
}

// Leave steps out again.
func (w *Walk) Leave() { w.depth-- }

// CheckText panics as Walk does if a text of n bytes would be too long.
func CheckText(n int) {
	if n > MaxText {
		panic(&LimitError{fmt.Sprintf("a text is longer than %d MiB", MaxText>>20)})
	}
}

// Catch, when deferred, stores in *err a limit that was passed. Other panics go on.
func Catch(err *error) {
	switch caught := recover().(type) {
	case nil:
	case *LimitError:
		*err = caught
	default:
		panic(caught)
	}
}
