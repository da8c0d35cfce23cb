package main

import (
	"github.com/spf13/cobra"

	"brine/internal/cli"
	"brine/internal/demo"
)

func demoCommand() *cobra.Command {
	var keep bool
	var fleetDir string
	command := &cobra.Command{
		Use:   "demo",
		Short: "Try Brine on a small fleet in a temporary folder, with no root and no settings",
		Example: `  ctl demo          watch, and leave nothing behind
  ctl demo --keep   leave the fleet running, to play with`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, stop := cli.UntilSignal(command.Context())
			defer stop()
			if fleetDir != "" {
				return demo.ServeFleet(ctx, fleetDir)
			}
			return demo.Run(ctx, keep)
		},
	}
	command.Flags().BoolVar(&keep, "keep", false, "leave the fleet running")
	command.Flags().StringVar(&fleetDir, demo.FleetFlag, "", "be the fleet in this folder")
	command.Flags().Lookup(demo.FleetFlag).Hidden = true
	return command
}
