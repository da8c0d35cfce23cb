package chance

// twister is the Mersenne Twister MT19937 of Matsumoto and Nishimura.
type twister struct {
	state [stateWords]uint32
	next  int
}

const (
	stateWords = 624
	middleWord = 397
)

// newTwister seeds a generator from a key of any length.
func newTwister(key []uint32) *twister {
	t := &twister{next: stateWords}
	s := &t.state
	spread := func(i int) uint32 { return s[i-1] ^ s[i-1]>>30 }
	s[0] = 19650218
	for i := 1; i < stateWords; i++ {
		s[i] = 1812433253*spread(i) + uint32(i)
	}
	at := 1
	advance := func() {
		if at++; at == stateWords {
			s[0], at = s[stateWords-1], 1
		}
	}
	for round := range max(stateWords, len(key)) {
		word := round % len(key)
		s[at] = (s[at] ^ spread(at)*1664525) + key[word] + uint32(word)
		advance()
	}
	for range stateWords - 1 {
		s[at] = (s[at] ^ spread(at)*1566083941) - uint32(at)
		advance()
	}
	s[0] = 1 << 31
	return t
}

func (t *twister) word() uint32 {
	if t.next == stateWords {
		s := &t.state
		for i := range s {
			mixed := s[i]&(1<<31) | s[(i+1)%stateWords]&(1<<31-1)
			s[i] = s[(i+middleWord)%stateWords] ^ mixed>>1 ^ (mixed&1)*0x9908b0df
		}
		t.next = 0
	}
	w := t.state[t.next]
	t.next++
	w ^= w >> 11
	w ^= w << 7 & 0x9d2c5680
	w ^= w << 15 & 0xefc60000
	return w ^ w>>18
}

// bits returns a number of 1 to 64 bits, the low word first.
func (t *twister) bits(n int) uint64 {
	if n <= 32 {
		return uint64(t.word() >> (32 - n))
	}
	low := uint64(t.word())
	return low | t.bits(n-32)<<32
}
