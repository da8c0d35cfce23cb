package ini_test

import (
	"testing"

	"brine/states/statetest"
)

func TestCommentsAndLayoutStay(t *testing.T) {
	statetest.TextCase{
		Before: "top=1\r\n[main]\r\n  ; why\r\n  level=debug\r\n  bare\r\n#port = 1\r\n  stale = a\r\n    b\r\n\r\n[old]\r\nx = 1\r\n\r\n# about last\r\n[last]\r\nz = 1",
		After:  "top=2\r\n[main]\r\n  ; why\r\n  level=info\r\n  bare\r\n  port = 80\r\n\r\n# about last\r\n[last]\r\nlist = a\r\n    b\r\n\r\n[empty]\r\n",
		SLS: `set: {ini.options_present: [name: @, sections: {top: 2, main: {level: info, port: 80}}]}
		strict: {ini.options_present: [name: @, strict: True, sections: {top: 2, last: {list: "a\nb"}}]}
		unset: {ini.options_absent: [name: @, sections: {main: [stale, none]}]}
		drop: {ini.sections_absent: [name: @, sections: [old, none]]}
		add: {ini.sections_present: [name: @, sections: [main, empty]]}`,
	}.Check(t, map[string]string{
		"strict": `{'last': {'list': {'before': None, 'after': 'a\nb'}, 'z': {'before': '1', 'after': None}}}`,
		"unset":  `{'main': {'stale': 'a\n    b'}}`,
		"drop":   `{'old': {'x': '1'}}`,
		"add":    `{'empty': {'before': None, 'after': {}}}`,
	})
}

func TestBlankSeparator(t *testing.T) {
	statetest.TextCase{
		Before: "# Port is the port\nUser\tme\n", After: "# Port is the port\nUser\tyou\nPort 2\n",
		SLS: "x: {ini.options_present: [name: @, separator: ' ', sections: {User: you, Port: 2}]}",
	}.Check(t, nil)
}

func TestAnOptionCannotBecomeSomethingElse(t *testing.T) {
	for _, option := range []string{`'#a': 1`, `'a=b': 1`, `a: "1\n[other]"`, `a: {b: 1}`} {
		statetest.TextCase{Before: "[s]\n", SLS: "x: {ini.options_present: [name: @, sections: {s: {" + option + "}}]}"}.Refuses(t, "cannot be an option")
	}
}
