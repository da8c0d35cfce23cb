package mine_test

import (
	"testing"

	"brine/internal/value"
	"brine/modules"
	"brine/modules/config"
	"brine/modules/mine"
	"brine/modules/moduletest"
	"brine/modules/test"
)

func TestWithoutAMaster(t *testing.T) {
	setup := moduletest.Setup{
		Functions: [][]*modules.Func{mine.Functions(), config.Functions(), test.Functions()},
		Settings:  value.MapOf(mine.Setting, value.MapOf("test.ping", nil)),
		Pillar:    value.MapOf(mine.Setting, value.MapOf("word", value.MapOf("mine_function", "test.echo", "text", "hi"))),
	}
	const update = "{% do salt.mine.update() %}"
	moduletest.Templates(t, setup, [][2]string{
		{"{{ salt.mine.get('*', 'word') }}", "{}"},
		{update + "{{ salt.mine.get('*', 'word') }} {{ salt.mine.get('other', 'word') }}", "{'solo': 'hi'} {}"},
		{update + "{{ salt.mine.get(['solo'], ['test.ping', 'absent']) }}", "{'test.ping': {'solo': True}}"},
		{update + "{% do salt.mine.delete('word') %}{{ salt.mine.get('*', 'word,test.ping') | list }}", "['test.ping']"},
		{update + "{% do salt.mine.flush() %}{{ salt.mine.get('*', 'test.ping') }}", "{}"},
		{update + "{% do salt.mine.update(True, ['test.true']) %}{{ salt.mine.get('*', 'word,test.true') | list }}", "['test.true']"},
		{"{% do salt.mine.send('test.echo', 'x') %}{{ salt.mine.get('*', 'test.echo') }}", "{'solo': 'x'}"},
		{"{{ salt.mine.valid().word }}", "{'test.echo': [{'text': 'hi'}]}"},
		{"{{ salt.mine.send('test.pnig') }}", "error: Did you mean test.ping"},
	})
}
