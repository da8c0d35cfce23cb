package pattern

// MatchEither says whether expr matches the whole of text as a glob or as a
// regular expression, which is how Salt's access lists read their entries.
func MatchEither(expr, text string) bool { return Match(expr, text) || MatchWhole(expr, text) }

// Either returns MatchEither for one expr and many texts.
func Either(expr string) func(text string) bool {
	glob := CompileGlob(expr)
	re, err := Compile(expr, 0)
	return func(text string) bool {
		if matches := glob.Match(text); matches || err != nil {
			return matches
		}
		found, _ := re.FullMatch(text)
		return found != nil
	}
}

// MatchWhole says whether a regular expression matches the whole of text. A broken one matches nothing.
func MatchWhole(expr, text string) bool {
	re, err := Compile(expr, 0)
	if err != nil {
		return false
	}
	found, _ := re.FullMatch(text)
	return found != nil
}
