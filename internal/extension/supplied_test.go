package extension_test

import "testing"

func TestSuppliedHelpers(t *testing.T) {
	h := job(t, map[string]string{"_modules/py.py": `
import os, salt.serializers.yaml
from salt.utils import atomicfile, data, dictupdate, files, hashutils, network, path, systemd, user, validate
from salt.utils.versions import Version, warn_until

def do(code: str, folder: str) -> object:
    return eval(code)

def replace(file: str, fails: bool) -> object:
    with files.fopen(file, "w") as old:
        old.write("old")
    os.chmod(file, 0o640)
    try:
        with atomicfile.atomic_open(file) as new:
            new.write(str(1 // (not fails)))
    except ZeroDivisionError:
        pass
    return files.fopen(file).read(), oct(os.stat(file).st_mode), os.listdir(os.path.dirname(file))
`})
	for code, want := range map[string]string{
		`network.ip_addrs(interface="lo", include_loopback=True)[0], network.in_subnet("10.0.0.0/8", ["::1", "10.1.2.3"])`:              "('127.0.0.1', True)",
		`network.in_subnet("10.0.0.0/8", "11.0.0.1"), network.in_subnet("nonsense"), network.is_ipv6_subnet("::/0")`:                    "(False, False, True)",
		`network.cidr_to_ipv4_netmask("20"), network.cidr_to_ipv4_netmask(33), network.get_net_size("255.255.240.0")`:                   "('255.255.240.0', '', 20)",
		`network.host_to_ips("127.0.0.1"), network.sanitize_host("a b;c.d"), validate.net.mac(network.gen_mac())`:                       "(['127.0.0.1'], 'abc.d', True)",
		`[validate.net.ip_addr(a) for a in ("10.0.0.1/8", "10.0.0.1/33", "::1/64", "10.1")], validate.net.netmask("255.0.255.0")`:       "([True, False, True, False], False)",
		`user.get_uid("root"), user.get_gid("no such"), user.get_uid(user.get_user()) == os.geteuid(), type(systemd.booted()).__name__`: "(0, None, True, 'bool')",
		`hashutils.md5_digest("a")[:4], hashutils.get_hash(os.devnull, "md5")[:4], hashutils.base64_b64decode("YQ==")`:                  "('0cc1', 'd41d', 'a')",
		`[str(v) for v in sorted(map(Version, "1.10 1.0.post1 1.0 1.0rc1 1.0.dev2 1.9".split()))], Version("1") == "1.0"`:               "(['1.0.dev2', '1.0rc1', '1.0', '1.0.post1', '1.9', '1.10'], True)",
		`data.exactly_one([0, "a"]), data.compare_lists([1, 2], [2]), data.stringify([1]), warn_until("Argon", "old")`:                  "(True, {'old': [1]}, ['1'], None)",
		`dictupdate.set_dict_key_value({"a": 1}, "a:b", 2), files.normalize_mode(644), files.normalize_mode("0o4755")`:                  "({'a': {'b': 2}}, '0644', '4755')",
		`files.rm_rf(folder), os.path.exists(folder), files.get_umask() == os.umask(0o22), path.expand("/usr/..")`:                      "(None, False, True, '/')",
		`salt.serializers.yaml.serialize({"a": [1]}, default_flow_style=False), salt.serializers.yaml.deserialize("[1]")`:               `('a:\n- 1', [1])`,
		`replace(folder + "/f", False), replace(folder + "/f", True)`:                                                                   "(('1', '0o100640', ['f']), ('old', '0o100640', ['f']))",
	} {
		expect(t, h, want, "py.do", code, t.TempDir())
	}
}
