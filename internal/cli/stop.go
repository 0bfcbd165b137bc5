package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"tabrein/internal/broker/client"
	"tabrein/internal/home"
)

func stopCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "stop",
		Short: "End the broker, and close tabrein's own browser",
		Long:  "End the broker, and close tabrein's own browser. Your own Chrome and its tabs stay open.",
		Args:  cobra.NoArgs,
		RunE: inHome(func(cmd *cobra.Command, dir home.Dir, _ []string) error {
			switch err := client.Local(dir).Stop(cmd.Context()); {
			case errors.Is(err, client.ErrNotRunning):
				say(cmd, "The broker was not running.")
			case err != nil:
				return err
			default:
				say(cmd, "The broker has stopped.")
			}
			return nil
		}),
	}
}
