package dns_test

import (
	"testing"

	"brine/internal/testhost"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/dns"
	"brine/modules/grains"
	"brine/modules/moduletest"
)

func TestLookUps(t *testing.T) {
	testhost.Need(t, "dig", "dnsmasq")
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, `dnsmasq -C /dev/null --no-hosts --no-resolv --bind-interfaces --listen-address=127.0.0.2 --local=/test/ \
--host-record=mill.test,192.0.2.7,2001:db8::7 --cname=www.test,mill.test --mx-host=farm.test,mill.test,10 --txt-record=mill.test,hello`)
		moduletest.Templates(t, moduletest.Setup{Functions: [][]*modules.Func{dns.Functions()}}, [][2]string{
			{`{{ salt.dig.A('www.test', '127.0.0.2') }} {{ salt.dig.AAAA('mill.test', '127.0.0.2') }} {{ salt.dig.A('no.test', '127.0.0.2') }}`, "['192.0.2.7'] ['2001:db8::7'] []"},
			{`{{ salt.dig.CNAME('www.test', '127.0.0.2') }} {{ salt.dig.TXT('mill.test', '127.0.0.2') }} {{ salt.dig.PTR('192.0.2.7', '127.0.0.2') }}`, `mill.test. ['"hello"'] ['mill.test.']`},
			{`{{ salt.dig.MX('farm.test', True, '127.0.0.2') }} {{ salt.dig.A('-v', '127.0.0.2') }}`, "[['10', '192.0.2.7']] []"},
			{`{{ salt.dnsutil.A('www.test', '127.0.0.2') }} {{ salt.dnsutil.AAAA('localhost') }}`, "['192.0.2.7'] ['::1']"},
		})
	})
}

func TestSerial(t *testing.T) {
	moduletest.Templates(t, moduletest.Setup{
		Functions: [][]*modules.Func{dns.Functions(), grains.Functions()}, Grains: value.MapOf("dnsserial_a", 2999010199, "dnsserial_b", "2001010107"),
	}, [][2]string{
		{`{{ salt.dnsutil.serial('a') }} {{ salt.dnsutil.serial('a', True) }} {{ salt.dnsutil.serial('a') }}`, "2999010199 2999010200 2999010200"},
		{`{{ salt.dnsutil.serial('b', True) > '2020' }} {{ salt.dnsutil.serial()[8:] }}`, "True 01"},
	})
}
