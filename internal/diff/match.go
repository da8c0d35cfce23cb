package diff

import "slices"

// A span is the lines [a0, a1) of the old text and [b0, b1) of the new one.
type span struct{ a0, a1, b0, b1 int }

// maxSteps bounds the search for common runs, which is cubic at worst. The
// libraries that give Salt's diffs have no such bound, so the search is written here.
const maxSteps = 20_000_000

// A matcher splits two texts at their longest common run, again and again (Ratcliff and Obershelp).
type matcher struct {
	a, b   []string
	places [][]int // for each line of a, where b has it
	runs   []run   // for each line of b, the latest common run that ends there
	row    int     // counts the lines of a that were searched
	steps  int
}

type run struct{ row, length int }

// findEdits returns the spans in which a and b differ, in order.
func findEdits(a, b []string) (edits []span) {
	m := matcher{a: a, b: b, places: placesOf(a, b), runs: make([]run, len(b))}
	for todo := []span{{0, len(a), 0, len(b)}}; len(todo) > 0; {
		s := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if s.a0 == s.a1 && s.b0 == s.b1 {
			continue
		}
		if common := m.longest(s); common.a0 == common.a1 {
			edits = append(edits, s)
		} else {
			todo = append(todo, span{common.a1, s.a1, common.b1, s.b1}, span{s.a0, common.a0, s.b0, common.b0})
		}
	}
	return edits
}

// placesOf leaves out the lines that make up more than a hundredth of a long text: they start no run.
func placesOf(a, b []string) [][]int {
	const long = 200
	inB := map[string][]int{}
	for j, line := range b {
		inB[line] = append(inB[line], j)
	}
	places := make([][]int, len(a))
	for i, line := range a {
		if found := inB[line]; len(b) < long || len(found) <= len(b)/100+1 {
			places[i] = found
		}
	}
	return places
}

// longest returns the first of the longest common runs in s. Once the steps are
// spent it only finds a run at either end of s, which makes for a longer diff that is still right.
func (m *matcher) longest(s span) span {
	best := span{s.a0, s.a0, s.b0, s.b0}
	m.row++
	for i := s.a0; i < s.a1 && m.steps < maxSteps; i++ {
		m.row++
		from, _ := slices.BinarySearch(m.places[i], s.b0)
		to, _ := slices.BinarySearch(m.places[i], s.b1)
		m.steps += 1 + to - from
		// Backwards, so that the run that ends before j is still that of the row above.
		for _, j := range slices.Backward(m.places[i][from:to]) {
			length := 1
			if j > 0 && m.runs[j-1].row == m.row-1 {
				length += m.runs[j-1].length
			}
			m.runs[j] = run{m.row, length}
			if size := best.a1 - best.a0; length > size || length == size && best.a1 == i+1 {
				best = span{i + 1 - length, i + 1, j + 1 - length, j + 1}
			}
		}
	}
	if best = m.widen(best, s); best.a0 == best.a1 && m.steps >= maxSteps {
		return m.widen(span{s.a1, s.a1, s.b1, s.b1}, s)
	}
	return best
}

func (m *matcher) widen(common, within span) span {
	for common.a0 > within.a0 && common.b0 > within.b0 && m.a[common.a0-1] == m.b[common.b0-1] {
		common.a0, common.b0 = common.a0-1, common.b0-1
	}
	for common.a1 < within.a1 && common.b1 < within.b1 && m.a[common.a1] == m.b[common.b1] {
		common.a1, common.b1 = common.a1+1, common.b1+1
	}
	return common
}
