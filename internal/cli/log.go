package cli

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tabrein/internal/activity"
	"tabrein/internal/home"
)

func logCommand() *cobra.Command {
	var follow, asJSON bool
	cmd := &cobra.Command{
		Use:   "log",
		Short: "Show what agents did, and what was allowed and denied",
		Args:  cobra.NoArgs,
		RunE: inHome(func(cmd *cobra.Command, dir home.Dir, _ []string) error {
			empty := true
			err := activity.Follow(cmd.Context(), dir, follow, func(e activity.Entry) error {
				empty = false
				if !asJSON {
					say(cmd, "%s", logLine(e))
					return nil
				}
				line, err := json.Marshal(e)
				say(cmd, "%s", line)
				return err
			})
			if err == nil && empty && !asJSON && !follow {
				say(cmd, "Nothing has happened yet.")
			}
			return err
		}),
	}
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "keep printing new entries")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object per line")
	return cmd
}

func logLine(e activity.Entry) string {
	parts := []string{e.Time.Local().Format(time.DateTime), string(e.Kind), e.Who, e.Tool, e.Site, e.Text}
	if e.Outcome != "" {
		parts = append(parts, "-> "+e.Outcome)
	}
	// A page's text must not start a line that passes for an entry.
	return strings.ReplaceAll(strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "  "), "\n", " ")
}
