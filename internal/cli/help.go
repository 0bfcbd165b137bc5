package cli

import (
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"tabrein/internal/fault"
	"tabrein/internal/guide"
)

// helpCommand stands for both cobra's help and the help tool. It needs no broker.
func helpCommand() *cobra.Command {
	var asJSON bool
	var topic string
	topics := strings.Join(guide.Topics, ", ")
	cmd := &cobra.Command{
		Use:   "help [COMMAND | TOPIC]",
		Short: "Explain a command, or print a guide: " + topics,
		Long:  "Explain a command, or print a guide: " + topics + ".\n`tabrein help skill` prints the core guide as an Agent Skill.",
		ValidArgsFunction: func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
			words := append([]string{"skill"}, guide.Topics...)
			for _, c := range cmd.Root().Commands() {
				if c.IsAvailableCommand() {
					words = append(words, c.Name())
				}
			}
			return words, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, words []string) error {
			if topic != "" {
				words = []string{topic}
			}
			asked := strings.Join(words, " ")
			text, found := guide.Text(asked)
			if asked == "skill" {
				text, found = guide.Skill(), true
			}
			if found && asJSON {
				return sayJSON(cmd, &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}})
			} else if found {
				say(cmd, "%s", strings.TrimSuffix(text, "\n"))
				return nil
			}
			about, rest, err := cmd.Root().Find(words)
			if err != nil || len(rest) > 0 {
				return fault.New(fault.InvalidInput, fmt.Sprintf("there is no command or guide named %q", asked),
					"The guides are "+topics+"; `tabrein help` lists the commands.")
			}
			about.InitDefaultHelpFlag()
			return about.Help()
		},
	}
	cmd.Flags().StringVar(&topic, "topic", "", "the `guide` to print")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a guide as an MCP result")
	// A script may pass the same flags to every tool.
	cmd.Flags().String("session", "", "")
	cmd.Flags().Lookup("session").Hidden = true
	return cmd
}
