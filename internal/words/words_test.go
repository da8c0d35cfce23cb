package words_test

import (
	"testing"

	"pgregory.net/rapid"

	"brine/internal/function"
	"brine/internal/value"
	"brine/internal/words"
)

func signature[A any]() *function.Signature {
	return &function.Declare(function.Info{Name: "f"}, func(struct{}, A) (bool, error) { return true, nil }).Signature
}

var (
	anything = signature[struct {
		Args     []value.Value `arg:"args,variadic"`
		Keywords *value.Map    `arg:"kwargs,keywords"`
	}]()
	command = signature[struct {
		Command string `arg:"cmd,required"`
		Dir     string `arg:"cwd"`
	}]()
	apply = signature[struct {
		Names []string `arg:"mods"`
		Test  bool     `arg:"test"`
	}]()
	write = signature[struct {
		Path  string   `arg:"path,required"`
		Lines []string `arg:"args,variadic"`
	}]()
)

func TestParse(t *testing.T) {
	for _, c := range []struct {
		signature *function.Signature
		words     []string
		want      string
	}{
		{anything, []string{"7", "0644", "yes", "None", "'7'", "1_000", "a: b", "#tag", "[a, 2]", "[open"}, "[7, 644, True, None, '7', '1_000', 'a: b', '#tag', ['a', 2], '[open'] {}"},
		{anything, []string{"n=3", "empty=", "a==b", "x y=z"}, "['a==b', 'x y=z'] {'n': 3, 'empty': ''}"},
		{command, []string{"true", "cwd=007"}, "['true'] {'cwd': '007'}"},
		{command, []string{"A=1 env"}, "['A=1 env'] {}"},
		{command, []string{"YWI="}, "['YWI='] {}"},
		{command, []string{"cwdd=/tmp", "ls"}, "['ls'] {'cwdd': '/tmp'}"},
		{command, []string{"'007'", "None"}, "['007', None] {}"},
		{command, []string{"'a' | tr 'a'"}, `["'a' | tr 'a'"] {}`},
		{apply, []string{"tset=True"}, "[] {'tset': True}"},
		{apply, []string{"[a, b]", "test=True"}, "[['a', 'b']] {'test': True}"},
		{write, []string{"/f", "16:10", "port=80", "[section]"}, "['/f', '16:10', 'port=80', '[section]'] {}"},
	} {
		args := words.Parse(c.signature, c.words, nil)
		if got := value.Repr(value.NewList(args.Positional...)) + " " + value.Repr(args.Keywords); got != c.want {
			t.Errorf("%q gave %s, want %s", c.words, got, c.want)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.StringMatching(`[0-9a-b#:=_.~\[\]{} \n-]{0,12}`).Draw(t, "word")
		if args := words.Parse(write, []string{"/f", word}, nil); len(args.Positional) != 2 || args.Positional[1] != value.String(word) {
			t.Fatalf("%q became %v", word, args)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("a=[1, {b: c}]", "'x'")
	f.Fuzz(func(t *testing.T, first, second string) {
		for _, s := range []*function.Signature{anything, command, apply, write} {
			if args := words.Parse(s, []string{first, second}, nil); len(args.Positional)+args.Keywords.Len() == 0 {
				t.Error("both words are lost")
			}
		}
	})
}
