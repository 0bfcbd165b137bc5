package cli

import (
	"encoding/json"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"tabrein/internal/broker"
	"tabrein/internal/broker/client"
	"tabrein/internal/fault"
	"tabrein/internal/home"
	"tabrein/internal/version"
)

func serveCommand() *cobra.Command {
	var background bool
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the broker in the foreground",
		Long:  "Run the broker in the foreground. In a terminal, it asks for approvals there when no panel can.",
		Args:  cobra.NoArgs,
		RunE: inHome(func(cmd *cobra.Command, dir home.Dir, _ []string) error {
			ready := false
			options := broker.Options{Dir: dir, Ready: func(port int) {
				if ready = true; !background {
					say(cmd, "tabrein %s serves MCP at http://127.0.0.1:%d/mcp", version.Number, port)
				}
			}}
			if canAsk() {
				options.Terminal = os.Stdin
				neverSuspendOnRead()
			}
			err := broker.Serve(cmd.Context(), options)
			switch {
			case errors.Is(err, broker.ErrStopped), errors.Is(err, broker.ErrReplaced):
				if !background {
					say(cmd, "The broker was %v.", err)
				}
				return nil
			case background && !ready:
				_ = json.NewEncoder(cmd.OutOrStdout()).Encode(fault.From(err))
				return errReported
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&background, client.BackgroundFlag, false, "")
	cmd.Flags().Lookup(client.BackgroundFlag).Hidden = true
	return cmd
}
