package config_test

import (
	"testing"

	"brine/internal/value"
	"brine/modules"
	"brine/modules/config"
	"brine/modules/moduletest"
)

func TestConfig(t *testing.T) {
	moduletest.Templates(t, moduletest.Setup{
		Functions: [][]*modules.Func{config.Functions()},
		Settings:  value.MapOf("oven", value.MapOf("heat", 1), "db.host", "here", "days", []int{1}),
		Grains:    value.MapOf("oven", value.MapOf("heat", 2, "door", 2), "os", "Debian"),
		Pillar:    value.MapOf("oven", value.MapOf("heat", 3, "fan", 3), "db.port", 5, "days", []int{3}, "app", value.NewMap(0)),
	}, [][2]string{
		{`{{ salt.config.get('oven') }} {{ salt.config.get('oven:door') }} {{ salt.config.get('oven:fan') }}`, "{'heat': 1} 2 3"},
		{`{{ salt.config.get('oven:heat', omit_opts=True, omit_grains=True) }} {{ salt.config.get('x', None) }}`, "3 None"},
		{`{{ salt.config.get('grains:os') }} {{ salt.config.get('pillar:oven:heat') }} {{ salt.config.get('hosts.file') }}`, "Debian 3 /etc/hosts"},
		{`{{ salt.config.get('oven', merge='recurse') }} {{ pillar.oven }}`, "{'heat': 1, 'fan': 3, 'door': 2} {'heat': 3, 'fan': 3}"},
		{`{{ salt.config.get('oven', merge='overwrite') }}`, "{'heat': 1}"},
		{`{% do salt.config.get('app').update(a=1) %}{% do salt.config.get('oven').clear() %}{{ pillar.app }} {{ salt.config.get('oven') }}`, "{'a': 1} {}"},
		{`{{ [salt.config.option('db.port'), salt.config.option('oven:heat'), salt.config.option('os', omit_all=True)] }}`, "[5, '', '']"},
		{`{{ salt.config.option('db.*', wildcard=True) }} {{ salt.config.dot_vals('db') }}`, "{'db.port': 5, 'db.host': 'here'} {'db.host': 'here'}"},
		{`{{ salt.config.merge('oven') }} {{ salt.config.merge('days') }} {{ salt.config.merge('x', 0) }}`, "{'heat': 1, 'fan': 3} [1, 3] 0"},
		{`{{ salt['config.items']().grains.os }} {{ salt.config.manage_mode(644) }} {{ salt.config.valid_fileproto('/a') }}`, "Debian 0644 False"},
	})
}
