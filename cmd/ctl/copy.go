package main

import (
	"github.com/spf13/cobra"

	"brine/internal/cli"
	"brine/internal/ctl"
)

func copyCommand(name string) *cobra.Command {
	var target targetFlags
	command := &cobra.Command{
		Use:   name + " TARGET SOURCE... DEST",
		Short: "Copy files and folders to minions",
		Example: `  salt-cp 'web*' motd /etc/motd
  salt-cp -G os:Debian site/ /srv/www/`,
		Args: cobra.MinimumNArgs(3),
	}
	attach(command, func(in invocation) error {
		request, err := target.request(in.config, in.args[0])
		if err != nil {
			return err
		}
		client, err := ctl.Connect(in.config)
		if err != nil {
			return err
		}
		defer client.Close()
		ctx, stop := cli.UntilSignal(in.ctx)
		defer stop()
		last := len(in.args) - 1
		return client.Copy(ctx, request, in.args[1:last], in.args[last], in.display)
	})
	// In salt-cp, -C is this flag and not --compound.
	command.Flags().BoolP("chunked", "C", false, "makes no difference: any file and any folder can be copied")
	command.Flags().BoolP("no-compression", "n", false, "makes no difference: files are sent as they are")
	target.add(command)
	return command
}
