package iptables_test

import (
	"strings"
	"testing"

	"brine/internal/value"
	"brine/states/toolplan/tooltest"
)

func on(t *testing.T, test func(h *tooltest.Host)) {
	t.Helper()
	tooltest.On(t, "iptables", "rm -rf /etc/iptables", func(h *tooltest.Host) {
		h.Grains, h.Folders = value.MapOf("os_family", "Debian"), []string{"/etc/iptables"}
		test(h)
	})
}

const mail = `
mail: iptables.chain_present
smtp: {iptables.append: [chain: mail, jump: ACCEPT, connstate: 'NEW,ESTABLISHED', dport: 25, proto: tcp, comment: "it's $(open)", save: True]}
log: {iptables.insert: [chain: mail, position: -1, log-prefix: 'mail in: ', jump: LOG, source: '!10.0.0.0/8', protocol: tcp, dports: [25, 587], save: True]}
enter: {iptables.insert: [chain: INPUT, position: 1, if: lo, jump: mail, save: True]}
closed: {iptables.set_policy: [chain: FORWARD, policy: DROP, save: True]}`

func TestRulesConvergeAndAreSaved(t *testing.T) {
	on(t, func(h *tooltest.Host) {
		h.Converges(mail, "iptables -F mail; iptables -P FORWARD ACCEPT")
		const want = `-A INPUT -i lo -j mail
-A mail ! -s 10.0.0.0/8 -p tcp -m multiport --dports 25,587 -j LOG --log-prefix "mail in: "
-A mail -p tcp -m state --state NEW,ESTABLISHED -m tcp --dport 25 -m comment --comment "it\'s $(open)" -j ACCEPT`
		h.Same(h.Shell("grep ^-A /etc/iptables/rules.v4"), want)

		h.Shell("rm /etc/iptables/rules.v4; iptables -N DOCKER")
		h.Pillar = value.MapOf("iptables.save_filters", []string{"DOCK.R"})
		h.Converges(mail, "")
		h.Same(h.Shell("grep -e ^-A -e DOCKER /etc/iptables/rules.v4"), want)

		if result := h.DryRun("all: iptables.flush\n" + mail + "\nagain: {iptables.append: [chain: INPUT, jump: mail, if: lo]}"); result.Pending {
			t.Error(result)
		}
		h.Converges("v6: {iptables.append: [family: ipv6, chain: INPUT, source: '::1', jump: ACCEPT, save: True]}", "ip6tables -F")
		h.Same(h.Shell("grep ^-A /etc/iptables/rules.v6"), "-A INPUT -s ::1/128 -j ACCEPT")
	})
}

func TestRemoving(t *testing.T) {
	on(t, func(h *tooltest.Host) {
		h.Shell("iptables -N mail; iptables -A mail -j DROP; iptables -A INPUT -j mail; iptables -A INPUT -j mail")
		h.Fails("mail: iptables.chain_absent", "iptables-restore")
		h.Returns("True", "iptables.check", "chain", "mail", "rule", "-j DROP")
		h.Converges("leave: {iptables.delete: [chain: INPUT, jump: mail]}\nmail: iptables.chain_absent", "")
		h.Shell("iptables -A OUTPUT -j ACCEPT")
		h.Converges("all: iptables.flush", "iptables -A INPUT -j ACCEPT")
	})
}

func TestBadRulesFail(t *testing.T) {
	on(t, func(h *tooltest.Host) {
		for arguments, comment := range map[string]string{
			"chain: ghost, jump: DROP":                 "has no chain ghost",
			"chain: INPUT":                             "the rule is empty",
			"chain: INPUT, jump: DROP, dprot: 22":      "--dprot",
			"chain: INPUT, source: 10.0.0.1 -j ACCEPT": "source: ",
			"chain: INPUT, jump: DROP, family: inet":   "neither ipv4 nor ipv6",
			"chain: INPUT, jump: DROP, save: rules":    "absolute path",
		} {
			h.Fails("x: {iptables.append: ["+arguments+"]}", comment)
		}
		h.Fails("INPUT: iptables.chain_absent", "built in")
		if rules := h.Shell("iptables -S"); strings.Contains(rules, "-A") {
			t.Error(rules)
		}
	})
}

func TestFunctions(t *testing.T) {
	on(t, func(h *tooltest.Host) {
		h.Returns("True", "iptables.new_chain", "chain", "ssh")
		h.Returns("True", "iptables.append", "chain", "ssh", "rule", "-j DROP")
		h.Returns("False", "iptables.append", "chain", "ssh", "rule", "-j DROP")
		h.Returns("''", "iptables.insert", "chain", "ssh", "position", 1, "rule", "-m comment --comment 'a b' -j ACCEPT")
		h.Returns("''", "iptables.delete", "chain", "ssh", "position", 2)
		h.Returns("''", "iptables.set_policy", "chain", "FORWARD", "policy", "DROP")
		h.Returns("'DROP'", "iptables.get_policy", "chain", "FORWARD")
		h.Returns("'Wrote ...", "iptables.save", "filename", "/srv/rules")
		h.Same(h.Shell("grep ^-A /srv/rules"), `-A ssh -m comment --comment "a b" -j ACCEPT`)
		h.Returns("''", "iptables.flush")
		h.Returns("True", "iptables.delete_chain", "chain", "ssh")
		h.Returns("False", "iptables.check_chain", "chain", "ssh")
	})
}
