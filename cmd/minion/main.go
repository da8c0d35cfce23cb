// Minion runs the jobs of a master on this host, or one job on the spot.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"brine/internal/cli"
)

func main() { os.Exit(cli.Run(command(cli.Name()), os.Args[1:])) }

func command(name string) *cobra.Command {
	return callCommand(name)
}
