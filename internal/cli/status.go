package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"tabrein/internal/broker/client"
	"tabrein/internal/home"
	"tabrein/internal/version"
)

func statusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the broker, its browsers and its sessions",
		Long:  "Show the broker, its browsers and its sessions. It starts nothing, and exits 1 if no broker runs.",
		Args:  cobra.NoArgs,
		RunE: inHome(func(cmd *cobra.Command, dir home.Dir, _ []string) error {
			status, err := client.Local(dir).Status(cmd.Context())
			if errors.Is(err, client.ErrNotRunning) {
				config, bad := dir.Config()
				if bad != nil {
					return bad
				}
				status = client.Status{
					Version: version.Number, Port: config.Port, Mode: config.Mode,
					Browsers: []client.BrowserStatus{}, Sessions: []client.SessionStatus{},
				}
			} else if err != nil {
				return err
			}
			if asJSON {
				return errors.Join(sayJSON(cmd, status), err)
			}
			if status.Running {
				sayStatus(cmd, status)
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func sayStatus(cmd *cobra.Command, status client.Status) {
	say(cmd, "tabrein %s on port %d, in %s mode%s", status.Version, status.Port, status.Mode,
		when(status.Stopped, "; agents are stopped until you resume them in the panel"))
	sayIfStale(cmd, status)
	say(cmd, "Browsers:%s", when(len(status.Browsers) == 0, " none"))
	for _, b := range status.Browsers {
		say(cmd, "  %s (%s%s%s)", b.Name, b.Kind, when(b.Headless, ", headless"), when(b.Chosen, ", chosen for new tabs"))
	}
	say(cmd, "Sessions:%s", when(len(status.Sessions) == 0, " none"))
	for _, s := range status.Sessions {
		say(cmd, "  %s (%s%s)", s.Name, s.ID, when(s.Busy, ", busy"))
		for _, tab := range s.Tabs {
			say(cmd, "    %s %s", tab.ID, tab.Site)
		}
	}
}

func sayIfStale(cmd *cobra.Command, status client.Status) {
	if status.Stale {
		say(cmd, "%s has changed since the broker started. Run `tabrein stop` for the change to take effect.", home.ConfigFile)
	}
}
