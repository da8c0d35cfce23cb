// Minion runs the jobs of a master on this host, or one job on the spot.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"brine/internal/cli"
	"brine/internal/config"
	"brine/internal/daemon"
	"brine/internal/minion"
)

func main() { os.Exit(cli.Run(command(cli.Name()), os.Args[1:])) }

func command(name string) *cobra.Command {
	if name == "salt-call" {
		return callCommand(name)
	}
	root := &cobra.Command{
		Use:   name,
		Short: "Stay connected to a master, and run its jobs",
		Example: `  minion                           serve with the settings in /etc/salt/minion
  minion -c ~/fleet/etc -l debug   serve from another folder, and say more
  minion call --local test.ping    run one function, with no daemon and no master`,
	}
	daemon.Attach(root, config.Minion, minion.Serve)
	root.AddCommand(callCommand("call"), visitCommand())
	return root
}
