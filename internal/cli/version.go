package cli

import (
	"github.com/spf13/cobra"

	"tabrein/internal/version"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		Run:   func(cmd *cobra.Command, _ []string) { say(cmd, "tabrein %s", version.Number) },
	}
}
