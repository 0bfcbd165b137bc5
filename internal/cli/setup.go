package cli

import (
	"github.com/spf13/cobra"

	"tabrein/internal/home"
)

func setupCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "setup",
		Short: "Write the home folder and the extension; start nothing",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := home.Open()
			if err != nil {
				return err
			}
			if err := dir.Setup(); err != nil {
				return err
			}
			say(cmd, "tabrein is set up in %s\n", dir)
			sayExtensionSteps(cmd, dir)
			return nil
		},
	}
}

func sayExtensionSteps(cmd *cobra.Command, dir home.Dir) {
	say(cmd, `To let agents work in your own Chrome:
  1. Open chrome://extensions and turn on Developer mode.
  2. Click "Load unpacked" and choose %s
  3. Click tabrein's icon to open its panel, where you approve what agents do.`, dir.Path("extension"))
}
