package host_test

import (
	"testing"

	"brine/states/statetest"
)

func TestOtherLinesStay(t *testing.T) {
	statetest.TextCase{
		Setting: "hosts.file",
		Before:  "# mine\r\n\r\n::1   a  b\r\n192.0.2.1 gw old # door\r\n192.0.2.2 db\r\n192.0.2.3 x\r\n192.0.2.3 y",
		After:   "# mine\r\n\r\n::1   a  b\r\n192.0.2.1 gw db # door\r\n192.0.2.3 z\r\n192.0.2.4\t\tweb\t\t# new\r\n",
		SLS: `db: {host.present: [ip: 192.0.2.1, clean: True]}
		old: {host.absent: [ip: [192.0.2.1, '::1']]}
		192.0.2.3: {host.only: [hostnames: z]}
		web: {host.present: [ip: 192.0.2.4, comment: new]}`,
	}.Check(t, map[string]string{
		"db":        "{'added': {'192.0.2.1': ['db']}, 'removed': {'192.0.2.2': ['db']}}",
		"192.0.2.3": "{'192.0.2.3': {'old': 'x y', 'new': 'z'}}",
	})
}

func TestRefusals(t *testing.T) {
	for comment, args := range map[string]string{
		"Invalid IP Address": "ip: 192.0.2",
		"not a host name":    `ip: 192.0.2.1, name: "a\nb"`,
		"must be one line":   `ip: 192.0.2.1, comment: "a\nb"`,
	} {
		statetest.TextCase{Setting: "hosts.file", SLS: "x: {host.present: [" + args + "]}"}.Refuses(t, comment)
	}
}
