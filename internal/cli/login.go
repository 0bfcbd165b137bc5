package cli

import (
	"github.com/spf13/cobra"

	"tabrein/internal/agent"
	"tabrein/internal/home"
)

func loginCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "login AGENT",
		Short: "Sign in to an agent CLI: claude, codex or cursor",
		Long: `Runs the agent CLI's own sign-in. Claude Code and Codex share the login that you
already have. Cursor needs this once, because tabrein gives it a profile of its own.`,
		Args:      cobra.ExactArgs(1),
		ValidArgs: agentNames(),
		RunE: inHome(func(cmd *cobra.Command, dir home.Dir, args []string) error {
			if err := dir.Setup(); err != nil {
				return err
			}
			return agent.Login(cmd.Context(), dir, args[0], cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr())
		}),
	}
}

func agentNames() (names []string) {
	for _, d := range agent.Drivers() {
		names = append(names, d.Name)
	}
	return names
}
