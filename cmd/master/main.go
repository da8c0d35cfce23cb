// Master publishes jobs to minions, collects their results, and serves keys, files and pillar.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"brine/internal/cli"
	"brine/internal/config"
	"brine/internal/daemon"
	"brine/internal/master"
)

func main() {
	root := &cobra.Command{
		Use:   cli.Name(),
		Short: "Publish jobs on port 4505; take results and serve keys, files and pillar on 4506",
		Example: `  master                           serve with the settings in /etc/salt/master
  master -c ~/fleet/etc -l info    serve from another folder, and say who connects`,
	}
	daemon.Attach(root, config.Master, master.Serve)
	os.Exit(cli.Run(root, os.Args[1:]))
}
