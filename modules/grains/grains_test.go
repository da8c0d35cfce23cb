package grains_test

import (
	"testing"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/grains"
	"brine/modules/moduletest"
)

var setup = moduletest.Setup{
	Functions: [][]*modules.Func{grains.Functions()},
	Grains: value.MapOf("os_family", "Debian", "id", "elm", "serialnumber", "12345678", "roles", []string{"web", "db"},
		"site", value.MapOf("room", 1), "racks", []any{value.MapOf("row", "a")}),
}

func TestReading(t *testing.T) {
	moduletest.Templates(t, setup, [][2]string{
		{`{{ [salt.grains.get('site/room', delimiter='/'), salt.grains.get('x'), salt.grains.get('x', None)] }}`, "[1, '', None]"},
		{`{{ salt.grains.item('id', 'serialnumber', 'x', sanitize=True, default=0) }}`, "{'id': 'MINION.DOMAINNAME', 'serialnumber': '123456XX', 'x': 0}"},
		{`{{ salt['grains.items'](sanitize=True).id }} {{ grains.id }}`, "MINION.DOMAINNAME elm"},
		{`{{ salt.grains.ls()[0] }} {{ salt.grains.has_value('site:x') }} {{ salt.grains.equals('site:room', '1') }}`, "id False True"},
	})
}

func TestFilterBy(t *testing.T) {
	moduletest.Templates(t, setup, [][2]string{
		{`{{ salt.grains.filter_by({'Deb*': 1, 'Debian': 2}) }} {{ salt.grains.filter_by({'db': 1, 'web': None}, 'roles') }}`, "1 1"},
		{`{{ salt.grains.filter_by({'*': 1, 'x': 2}, 'missing', default='x') }} {{ salt.grains.filter_by({}) }}`, "2 None"},
		{`{% set t = {'Debian': {'a': 1}} %}{% do salt.grains.filter_by(t, merge={'b': 2}).update(c=3) %}{{ t }}`, "{'Debian': {'a': 1, 'b': 2, 'c': 3}}"},
		{`{% set t = {'b': {'a': 1}, 'Debian': {'a': 2}} %}{{ salt.grains.filter_by(t, base='b', merge={'c': 3}) }} {{ t.b }}`, "{'a': 2, 'c': 3} {'a': 1}"},
		{`{% set t = {'b': {'a': 1}} %}{% do salt.grains.filter_by(t, base='b', merge={'c': 3}) %}{{ t.b }}`, "{'a': 1, 'c': 3}"},
		{`{{ salt.grains.filter_by({}, merge={'a': 1}) }} {{ salt.grains.filter_by({'Debian': 1}, merge='') }}`, "{'a': 1} 1"},
		{`{{ salt.grains.filter_by({'Debian': 1}, merge={'a': 1}) }}`, "error: can merge only into a map"},
		{`{{ salt.grains.filter_by({'Debian': 1, 'b': {}}, base='b') }}`, "error: must both be dictionaries"},
	})
}

func TestSetting(t *testing.T) {
	moduletest.Templates(t, setup, [][2]string{
		{`{{ salt.grains.setval('a', [1]) }} {{ salt.grains.append('a', [2, 3]) }} {{ salt.grains.remove('a', 1) }} {{ grains.a }}`,
			"{'a': [1]} {'a': [1, 2, 3]} {'a': [2, 3]} [2, 3]"},
		{`{{ salt.grains.append('id', 1) }}; {{ salt.grains.append('id', 1, convert=True) }}`, "The key id is not a valid list; {'id': ['elm', 1]}"},
		{`{{ salt.grains.append('roles', 'db') }}; {{ salt.grains.remove('roles', 'x') }}`,
			"The val db was already in the list roles; The val x was not in the list roles"},
		{`{{ salt.grains.append('site:a:b', 1) }}`, "{'site': {'room': 1, 'a': {'b': [1]}}}"},
		{`{{ salt.grains.set('racks:0:row', 'b').changes }} {{ salt.grains.set('roles:db', 1).changes }}`, "{'racks': [{'row': 'b'}]} {'roles': ['web', {'db': 1}]}"},
		{`{{ salt.grains.set('site:room', 1) }}`, "{'comment': 'Grain is already set', 'changes': {}, 'result': True}"},
		{`{{ salt.grains.set('site', 1).result }} {{ salt.grains.set('id', []).result }} {{ salt.grains.set('id:x', 1).result }}`, "False False False"},
		{`{{ salt.grains.set('id:x', 1, force=True).changes }}`, "{'id': {'x': 1}}"},
		{`{{ salt.grains.delval('id').changes }} {{ salt.grains.delkey('site:room').changes }}`, "{'id': None} {'site': {}}"},
		{`{% do salt.grains.delkey('roles', force=True) %}{% do salt.grains.delkey('no:such') %}{{ 'roles' in grains or 'no' in grains }}`, "False"},
	})
}

func TestAJobKeepsWhatAnotherHasSet(t *testing.T) {
	first := moduletest.NewHost(t, setup)
	second := modules.NewHost(*first)
	second.Grains()
	var got value.Value
	for i, h := range []*modules.Host{first, second} {
		var err error
		if got, err = h.Call("grains.append", function.Positional("new", i)); err != nil {
			t.Fatal(err)
		}
	}
	if value.Repr(got) != "{'new': [0, 1]}" {
		t.Error(value.Repr(got))
	}
}

func TestReplay(t *testing.T) {
	trusted := value.MapOf("roles", []string{"web"})
	got, err := grains.Replay(trusted, "grains.append", function.Positional("roles", "db"))
	if err != nil || value.Repr(got) != "{'roles': ['web', 'db']}" || value.Repr(trusted) != "{'roles': ['web']}" {
		t.Error(value.Repr(got), value.Repr(trusted), err)
	}
	if _, err := grains.Replay(trusted, "grains.get", function.Positional("roles")); err == nil || grains.IsSetter("grains.get") {
		t.Error("grains.get counts as a setter")
	}
}
