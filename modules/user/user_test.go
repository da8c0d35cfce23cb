package user_test

import (
	"strings"
	"testing"

	"brine/internal/function"
	"brine/internal/testhost"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/group"
	"brine/modules/moduletest"
	"brine/modules/shadow"
	"brine/modules/user"
)

func TestAnAccountsLife(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		h := moduletest.NewHost(t, moduletest.Setup{Functions: [][]*modules.Func{user.Functions(), group.Functions(), shadow.Functions()}})
		for line := range strings.Lines(`group.add crew 7500 => True
group.add crew => False
user.add greta 7501 crew audio /home/greta /bin/sh => True
user.add --help => False
user.chgroups greta video True => True
user.list_groups greta => ['audio', 'crew', 'video']
user.chfullname greta Greta => True
user.chroomnumber greta 12 => True
user.chhome greta /home/lena True => True
user.rename greta lena => True
group.deluser video lena => True
group.deluser video lena => True
user.info lena => {'gid': 7500, 'groups': ['audio', 'crew'], 'home': '/home/lena', 'name': 'lena', 'passwd': 'x', 'shell': '/bin/sh', 'uid': 7501, 'fullname': 'Greta', 'roomnumber': '12', 'workphone': '', 'homephone': '', 'other': ''}
group.members crew lena,bin => True
group.info crew => {'name': 'crew', 'passwd': 'x', 'gid': 7500, 'members': ['lena', 'bin']}
shadow.set_password lena hash => True
shadow.lock_password lena => True
shadow.set_date lena 1970-01-11 => True
shadow.set_mindays lena 1 => True
shadow.set_maxdays lena 2 => True
shadow.set_warndays lena 3 => True
shadow.info lena => {'name': 'lena', 'passwd': '!hash', 'lstchg': 10, 'min': 1, 'max': 2, 'warn': 3, 'inact': -1, 'expire': -1}
user.delete lena True => True
user.info lena => {}`) {
			call, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
			words := strings.Fields(call)
			got, err := h.Call(words[0], function.Args{Positional: value.Listed(value.Of(words[1:]))})
			if value.Repr(got) != want || (err != nil) != (want == "False") {
				t.Errorf("%s: got %s, %v", call, value.Repr(got), err)
			}
		}
		testhost.Expect(t, "ls /home | grep -c -e greta -e lena || true", "0")
	})
}
