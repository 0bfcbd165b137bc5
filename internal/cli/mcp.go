package cli

import (
	"cmp"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"tabrein/internal/broker"
	"tabrein/internal/broker/client"
	"tabrein/internal/fault"
	"tabrein/internal/home"
)

func mcpCommand() *cobra.Command {
	var set, url, tokenFile string
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve MCP on stdio, for an agent that starts it",
		Long: "Serve MCP on stdio, as one session. It starts a broker if none runs, and keeps its tabs when the broker restarts.\n" +
			"With --url it uses a broker on another machine, through a forwarded port.",
		Example: "  tabrein mcp --tools all\n  TABREIN_TOKEN=... tabrein mcp --url http://127.0.0.1:9000/mcp",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if set != "" && set != "core" && set != "all" {
				return fault.New(fault.InvalidInput, fmt.Sprintf("there is no set of tools named %q", set), "Use --tools core or --tools all.")
			}
			debug.SetGCPercent(300) // or a collection falls between the start and the tool list
			dir, err := home.Open()
			if err != nil && url == "" {
				return err
			}
			c := client.Local(dir)
			if url != "" || tokenFile != "" {
				if c, err = forwarded(url, tokenFile); err != nil {
					return err
				}
			}
			// A bad config comes back as each call's error, where somebody will read it.
			config, _ := dir.Config()
			// A client that has gone must not kill this process before it ends its session.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
			broker.Stdio{
				Broker: c, AllTools: cmp.Or(set, config.Tools) == "all",
				In: cmd.InOrStdin(), Out: cmd.OutOrStdout(), Warn: func(err error) { printError(cmd.ErrOrStderr(), err) },
			}.Serve(cmd.Context())
			return nil
		},
	}
	cmd.Flags().StringVar(&set, "tools", "", "the `set` to list, core or all (default: as in the config)")
	cmd.Flags().StringVar(&url, "url", "", "the `address` of a forwarded broker")
	cmd.Flags().StringVar(&tokenFile, "token-file", "", "a `file` with that broker's token, in place of TABREIN_TOKEN")
	_ = cmd.RegisterFlagCompletionFunc("tools", cobra.FixedCompletions([]string{"core", "all"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func forwarded(url, tokenFile string) (*client.Client, error) {
	if url == "" {
		return nil, fault.New(fault.InvalidInput, "--token-file is only for --url", "Add --url, or leave it out.")
	}
	token := os.Getenv("TABREIN_TOKEN")
	if tokenFile != "" {
		data, err := os.ReadFile(tokenFile)
		if err != nil {
			return nil, fault.New(fault.InvalidInput, err.Error(), "Give --token-file a file that holds the broker's token.")
		}
		token = strings.TrimPrefix(string(data), "\ufeff")
	}
	if token = strings.TrimSpace(token); token == "" {
		return nil, fault.New(fault.InvalidInput, "--url needs that broker's token", "Set TABREIN_TOKEN, or give --token-file.")
	}
	return client.Forwarded(url, token)
}
