package pillar_test

import (
	"testing"

	"brine/internal/value"
	"brine/modules"
	"brine/modules/moduletest"
	"brine/modules/pillar"
)

var setup = moduletest.Setup{
	Functions: [][]*modules.Func{pillar.Functions()},
	Pillar:    value.MapOf("oven", value.MapOf("heat", 180, "racks", []int{2}), "role", "web", "empty", nil),
}

func TestGet(t *testing.T) {
	moduletest.Templates(t, setup, [][2]string{
		{`{{ [salt.pillar.get('x'), salt.pillar.get('x', None), salt.pillar.get('empty', 1), salt.pillar.get('oven:racks:0')] }}`, "['', None, None, 2]"},
		{`{% do salt.pillar.get('oven').update(heat=0) %}{{ pillar.oven.heat }}`, "0"},
		{`{% set d = {} %}{% do salt.pillar.get('x', d).update(a=1) %}{% do salt.pillar.get('x', d, merge=True).update(b=2) %}{{ d }}`, "{'a': 1}"},
		{`{% set d = {'racks': [1], 'fan': 1} %}{{ salt.pillar.get('oven', d, merge=True) }} {{ d }}`, "{'racks': [2], 'fan': 1, 'heat': 180} {'racks': [1], 'fan': 1}"},
		{`{{ salt.pillar.get('oven', {'racks': [1]}, True, True).racks }} {{ salt.pillar.get('oven:racks', [1, 2], True) }}`, "[1, 2] [1, 2]"},
		{`{{ salt.pillar.get('role', {}, merge=True) }} {{ salt.pillar.get('role', merge=True) }}`, "web web"},
	})
	strict := setup
	strict.Settings = value.MapOf("pillar_raise_on_missing", true)
	moduletest.Templates(t, strict, [][2]string{
		{`{{ salt.pillar.get('x') }}`, "error: Pillar key not found: x"},
		{`{{ salt.pillar.get('x', '') }}`, ""},
	})
}

func TestOthers(t *testing.T) {
	moduletest.Templates(t, setup, [][2]string{
		{`{{ salt.pillar.item('oven:heat', 'x') }} {{ salt.pillar.data('role') }}`, "{'oven:heat': 180, 'x': ''} {'role': 'web'}"},
		{`{{ salt.pillar.data(pillar={'role': 'db'}).role }} {{ pillar.role }}`, "db web"},
		{`{{ salt.pillar.ls() }} {{ salt['pillar.keys']('oven') }} {{ salt.pillar.raw('x') }}`, "['oven', 'role', 'empty'] ['heat', 'racks'] {}"},
		{`{{ salt['pillar.keys']('role') }}`, "error: is not a dict"},
		{`{{ salt.pillar.obfuscate('oven') }}`, "{'oven': {'heat': '<int>', 'racks': ['<int>']}}"},
		{`{{ salt.pillar.filter_by({'w*': 80}, 'role') }}`, "80"},
	})
}
