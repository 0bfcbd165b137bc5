package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"tabrein/internal/doctor"
	"tabrein/internal/home"
)

func doctorCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the set-up, and name the cause and fix of each failure",
		Long: "Check the home, config, port, broker, browser, extension, a real page, the agent CLIs and the clients.\n" +
			"It repairs nothing, and exits 1 if a check fails.",
		Args: cobra.NoArgs,
		RunE: inHome(func(cmd *cobra.Command, dir home.Dir, _ []string) error {
			results := doctor.Run(cmd.Context(), dir)
			if err := cmd.Context().Err(); err != nil {
				return errReported // what was cut short would read as broken
			}
			ok := !slices.ContainsFunc(results, func(r doctor.Result) bool { return !r.OK })
			var err error
			if asJSON {
				err = sayJSON(cmd, map[string]any{"ok": ok, "checks": results})
			} else {
				sayChecks(cmd, results, ok)
			}
			if err == nil && !ok {
				return errReported
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func sayChecks(cmd *cobra.Command, results []doctor.Result, ok bool) {
	width := 0
	for _, r := range results {
		width = max(width, len(r.Name))
	}
	for _, r := range results {
		switch {
		case r.Unused:
			say(cmd, "-     %-*s  %s", width, r.Name, r.Detail)
		case r.OK:
			say(cmd, "ok    %-*s  %s", width, r.Name, r.Detail)
		default:
			say(cmd, "FAIL  %-*s  %s.\n      %-*s  %s", width, r.Name, r.Cause, width, "", r.Fix)
		}
	}
	if ok {
		say(cmd, "\nNo check failed.")
	} else {
		say(cmd, "\nMend what failed, from the top, and run this again: later checks need the earlier ones.")
	}
}
