package cli

import (
	"github.com/spf13/cobra"

	"tabrein/internal/extract"
	"tabrein/internal/files"
	"tabrein/internal/home"
)

func extractCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "extract FILE",
		Short: "Print the text that an agent reads from a document",
		Args:  cobra.ExactArgs(1),
		RunE: inHome(func(cmd *cobra.Command, dir home.Dir, args []string) error {
			data, err := files.ReadPath(args[0])
			if err != nil {
				return err
			}
			result, err := extract.Document(cmd.Context(), args[0], data, dir.Path("cache"))
			if err != nil {
				return err
			}
			say(cmd, "%s", result.Text)
			return nil
		}),
	}
}
