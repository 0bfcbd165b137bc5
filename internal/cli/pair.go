package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"tabrein/internal/broker/client"
	"tabrein/internal/fault"
	"tabrein/internal/home"
)

func pairCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "pair",
		Short: "Pair the extension from a store, by a code",
		Long: "Pair the extension from a store: press Pair in its panel, and confirm the same code there and here.\n" +
			"The one loaded from the folder that `tabrein setup` names is paired already.",
		Args: cobra.NoArgs,
		RunE: inHome(func(cmd *cobra.Command, dir home.Dir, _ []string) error {
			if err := dir.Setup(); err != nil {
				return err
			}
			c := client.Local(dir)
			defer c.Close()
			if err := c.Start(cmd.Context()); err != nil {
				return err
			}
			return pair(cmd, c)
		}),
	}
}

func pair(cmd *cobra.Command, c *client.Client) error {
	ctx, cancel := context.WithCancel(cmd.Context())
	defer cancel()
	status, err := c.Status(ctx)
	if err != nil {
		return err
	}
	events, done, answers := make(chan json.RawMessage, 2), make(chan error, 1), make(chan string, 1)
	go func() { done <- c.Do(ctx, client.OpPair, nil, func(event json.RawMessage) { events <- event }, nil) }()
	var asking client.Candidate
	for {
		select {
		case event := <-events:
			if err := json.Unmarshal(event, &asking); err != nil {
				return err
			}
			if asking.Code == "" {
				say(cmd, "Open tabrein's panel in Chrome and press Pair. The port is %d.", status.Port)
				continue
			}
			say(cmd, "The extension %s asks to pair. Its code is\n\n    %s\n\nDoes your panel show the same code? [y/N]", asking.ID, asking.Code)
			go func() {
				line, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n') // No answer is a no.
				answers <- strings.ToLower(strings.TrimSpace(line))
			}()
		case answer := <-answers:
			if answer != "y" && answer != "yes" {
				return fault.New(fault.Denied, "the code was not confirmed, so nothing was paired", "Run `tabrein pair` to try again.")
			}
			if err := c.Do(ctx, client.OpConfirmPair, asking, nil, nil); err != nil {
				return err
			}
			say(cmd, "Confirm it in the panel too, if you have not yet.")
		case err := <-done:
			if err == nil {
				say(cmd, "Paired.")
			}
			return err
		}
	}
}
