package main

import (
	"io"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"brine/internal/logging"
	"brine/internal/minion"
)

func visitCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "visit FOLDER",
		Short:  "Serve 'ctl ssh' on standard input and output",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			// A job outlasts its connection. Ignoring the signals instead would pass that on to every program that it runs.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE, syscall.SIGHUP)
			stream := struct {
				io.Reader
				io.WriteCloser
			}{os.Stdin, os.Stdout}
			return minion.Visit(command.Context(), stream, args[0], logging.New(logging.Sink{Writer: os.Stderr, Level: slog.LevelWarn}))
		},
	}
}
