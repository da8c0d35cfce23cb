//go:build !race

package install_test

import (
	"testing"

	"brine/internal/testhost"
)

func TestHelpUnderTheInstalledNames(t *testing.T) {
	needPackages(t, "dpkg", "man", "fish", "zsh")
	testhost.Run(t, func(t *testing.T) {
		leaveCheckout(t)
		// Slim images tell dpkg to leave man pages out.
		testhost.Shell(t, `dpkg --path-include='*' -i "$BRINE_TEST_BIN"/1/*.deb`)
		const complete = `bash -c '. /usr/share/bash-completion/bash_completion; __load_completion $0
COMP_LINE="$0 $1" COMP_WORDS=($0 $1) COMP_CWORD=1; COMP_POINT=${#COMP_LINE}; __start_$0 $0; echo $COMPREPLY' `
		for script, want := range map[string]string{
			"brine key --help":                         "brine key -f web1",
			"brine plan --help":                        "brine plan '*'",
			"brine-minion call --help":                 "brine-minion call state.apply",
			"brine ssh plan --help":                    "brine ssh plan '*'",
			"salt-call --help":                         "salt-call state.apply",
			"brine-master --nope 2>&1 || true":         "See 'brine-master --help'",
			"man brine-key":                            "brine key -a web1",
			"man salt-key":                             "salt-key -a web1",
			"man brine-minion":                         "brine-minion -c",
			complete + "brine vali":                    "validate",
			complete + "salt-call test.pi":             "test.ping",
			`fish -c 'complete -C "salt-run jobs.lo"'`: "jobs.lookup_jid",
			`zsh -c 'autoload compinit; compinit -uD; echo $_comps[brine] $_comps[salt]'`: "_brine _salt",
		} {
			prints(t, script, want)
		}
	})
}
