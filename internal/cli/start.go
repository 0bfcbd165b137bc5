package cli

import (
	"os"

	"github.com/spf13/cobra"

	"tabrein/internal/broker/client"
	"tabrein/internal/home"
)

func startCommand() *cobra.Command {
	var folder string
	cmd := &cobra.Command{
		Use:   "start",
		Short: "Start the broker in the background, and open nothing",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if folder != "" {
				if err := os.Setenv("TABREIN_HOME", folder); err != nil {
					return err
				}
			}
			dir, err := home.Open()
			if err != nil {
				return err
			}
			c := client.Local(dir)
			defer c.Close()
			if err := c.Start(cmd.Context()); err != nil {
				return err
			}
			status, err := c.Status(cmd.Context())
			if err == nil {
				say(cmd, "tabrein %s is running on port %d.", status.Version, status.Port)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&folder, "home", "", "the home folder, for a start-up entry that cannot set TABREIN_HOME")
	return cmd
}
