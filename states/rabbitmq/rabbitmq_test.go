package rabbitmq_test

import (
	"testing"

	"brine/internal/testhost"
	"brine/states/statetest"
)

func TestAgainstTheServer(t *testing.T) {
	testhost.Need(t, "rabbitmq-server")
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, `
			exec >/dev/null 2>&1; echo NODENAME=rabbit@localhost >/etc/rabbitmq/rabbitmq-env.conf; rabbitmq-server -detached
			for try in $(seq 120); do rabbitmqctl await_startup && break; sleep 1; done`)
		statetest.Check(t, statetest.Case{SLS: `
/app: rabbitmq_vhost.present
app: {rabbitmq_user.present: [password: '-pä ss', tags: monitoring, perms: [/app: ['', '.*', '^q']]]}
rabbitmq_auth_backend_cache: rabbitmq_plugin.enabled`})
		testhost.Expect(t, "LC_ALL=C.UTF-8 rabbitmqctl -s authenticate_user -- app '-pä ss' >/dev/null && rabbitmqctl -s list_user_permissions app", "/app\t\t.*\t^q")
		for _, r := range statetest.Apply(t, statetest.Case{SLS: `
app: {rabbitmq_user.present: [password: other]}
guest: rabbitmq_user.absent
/app: rabbitmq_vhost.absent
rabbitmq_auth_backend_cache: rabbitmq_plugin.disabled`}) {
			if r.Failed || !r.Changed() {
				t.Error(r)
			}
		}
		testhost.Expect(t, "rabbitmqctl -s list_users; rabbitmqctl -s list_vhosts; cat /etc/rabbitmq/enabled_plugins", "app\t[monitoring]\n/\n[].")
	})
}
